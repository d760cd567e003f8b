import type { ConversationSummary } from "@moot/client";
import { useEffect, useState } from "react";
import useSWR from "swr";
import { useStore } from "zustand";
import type { ThreadStore } from "../thread/store";
import { useInSight } from "./host";
import { moot } from "./visit";

const PAGE = 50;
const MOST = 500;
const EVERY_MS = 30_000;

export interface ConversationList {
  conversations?: ConversationSummary[];
  /** Those in which staff have written something that the visitor has not had before their eyes. */
  unread: ConversationSummary[];
  error: unknown;
  showOlder?: () => void;
  refresh: () => Promise<unknown>;
}

/** The visitor's conversations. It tells the gateway when they have seen staff's reply in the open one. */
export function useConversations(thread: ThreadStore): ConversationList {
  const [limit, setLimit] = useState(PAGE);
  const inSight = useInSight();
  const open = useStore(thread, ({ conversation }) => conversation);
  // A conversation gets its title from its first message, a moment after that is stored.
  const spoken = useStore(thread, ({ view }) => view.entries.some((entry) => entry.type === "user_message"));
  const answered = useStore(thread, ({ view }) =>
    view.entries.some((entry) => entry.type === "answer" && entry.content),
  );
  const reply = useStore(thread, ({ view }) => view.entries.findLast(({ type }) => type === "human_message")?.seq);
  const { data, error, mutate } = useSWR(
    ["conversations", limit, open?.id, spoken, answered, reply],
    () => moot.conversations({ limit }),
    { keepPreviousData: true, revalidateOnMount: true, refreshInterval: EVERY_MS, dedupingInterval: 0 },
  );

  useEffect(() => {
    if (!inSight || !open || !reply) return;
    const options = { json: { seq: reply }, repeatable: true };
    // If it fails, the mark stays, and the next visit tries again.
    open.http.request("POST", `${open.path}/seen`, options).then(
      () => mutate(),
      () => undefined,
    );
  }, [inSight, open, reply, mutate]);

  const conversations = data?.conversations;
  return {
    conversations,
    unread: conversations?.filter((each) => each.unread && !(inSight && each.conversationId === open?.id)) ?? [],
    error,
    showOlder: data?.next && limit < MOST ? () => setLimit(limit + PAGE) : undefined,
    refresh: mutate,
  };
}
