import type { Conversation, MootEvent } from "@moot/client";
import { useEffect, useState } from "react";

/** The whole log, kept up to date. */
export function useEvents(conversation: Conversation) {
  const [state, setState] = useState<{ events: MootEvent[]; error?: unknown }>({ events: [] });
  useEffect(() => {
    const left = new AbortController();
    const { signal } = left;
    (async () => {
      let events = await conversation.storedEvents({ signal });
      setState({ events });
      for await (const batch of conversation.batches({ after: events.at(-1)?.seq, signal })) {
        events = events.concat(batch);
        setState({ events });
      }
    })().catch((error) => signal.aborted || setState(({ events }) => ({ events, error })));
    return () => left.abort();
  }, [conversation]);
  return state;
}
