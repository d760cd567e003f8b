import type { Channels } from "@moot/client";
import { Act } from "../Act";
import { moot, useApi } from "../session";
import { useClientWords, wordFor } from "./words";

export function RefusedNotifications() {
  const words = useClientWords();
  const { data, mutate } = useApi<Channels>("/v1/notifications", undefined, 15_000);
  if (!data?.refused?.length) return null;
  const causes = new Set(data.refused.map((each) => `${wordFor(words.channels, each.channel)}: ${each.reason}`));
  return (
    <div role="status" className="callout warn row apart">
      <div className="wrapping">
        <strong>{words.refused(data.refused.length)}</strong>
        {[...causes].slice(0, 3).map((cause) => (
          <p key={cause}>{cause}</p>
        ))}
      </div>
      <Act does={() => moot.http.request("POST", "/v1/notifications/retry").then(() => mutate())}>
        {words.sendAgain}
      </Act>
    </div>
  );
}
