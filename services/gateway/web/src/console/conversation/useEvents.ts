import type { Conversation, MootEvent } from "@moot/client";
import { useEffect, useState } from "react";

/** The whole log, kept up to date while it is `connected`. */
export function useEvents(conversation: Conversation) {
  const [state, setState] = useState<{ events: MootEvent[]; error?: unknown }>({ events: [] });
  const [connected, onConnection] = useState(false);
  useEffect(() => {
    const left = new AbortController();
    const { signal } = left;
    (async () => {
      let events = await conversation.storedEvents({ signal });
      setState({ events });
      for await (const batch of conversation.batches({ after: events.at(-1)?.seq, signal, onConnection })) {
        events = events.concat(batch);
        setState({ events });
      }
    })().catch((error) => signal.aborted || setState(({ events }) => ({ events, error })));
    return () => left.abort();
  }, [conversation]);
  return { ...state, connected: connected && !state.error };
}
