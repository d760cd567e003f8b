import type { Inbox, OpenHandover } from "@moot/client";
import useSWR, { type SWRConfiguration } from "swr";
import { moot, useMe } from "./session";

const EVERY_MS = 3000;

/** Also in a hidden tab, whose title is all that staff see, and at the same pace after an error. */
const WATCHING: SWRConfiguration = {
  refreshInterval: EVERY_MS,
  refreshWhenHidden: true,
  revalidateOnReconnect: false,
  onErrorRetry: (_error, _key, _config, revalidate) => void setTimeout(revalidate, EVERY_MS),
};

const read = () => moot.http.request<Inbox>("GET", "/v1/inbox", { repeatable: false });

/** The shell `watches` it for every screen. */
export function useInbox(watches = false) {
  const role = useMe()?.role;
  return useSWR<Inbox>((role === "staff" || role === "admin") && "/v1/inbox", read, {
    dedupingInterval: 500,
    ...(watches ? WATCHING : {}),
  });
}

export function needsSomebody({ takenBy, unanswered }: OpenHandover): boolean {
  return !takenBy || Boolean(unanswered);
}

/** How many cards need somebody to act. */
export function countWaiting({ approvals, handovers, unresolved = [], more = 0 }: Inbox): number {
  const unanswered = handovers.filter(needsSomebody);
  const cards = new Set(unresolved.map(({ conversationId, kind }) => conversationId + kind));
  return approvals.length + unanswered.length + cards.size + more;
}
