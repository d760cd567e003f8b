import type { Conversation, View } from "@moot/client";
import { ShieldCheck } from "lucide-react";
import { useLanguage, useWords } from "../text/words";
import { Markdown } from "../ui/Markdown";
import type { Visit } from "./visit";
import { useVisitor } from "./visitor";

const versionOf = ({ site, userId }: Visit) => JSON.stringify([userId, site.notice]);

/** It is asked again of another user of this browser, and when the firm has changed it. */
export function useAccepted(visit: Visit): boolean {
  return useVisitor(({ accepted }) => accepted?.of === versionOf(visit));
}

/** A visitor accepts once, and each conversation's log records it before anything that they write. */
export function recordAcceptance() {
  let recorded: string | undefined;
  return async (conversation: Conversation, view: View) => {
    const text = useVisitor.getState().accepted?.text;
    if (text && text !== (recorded ?? view.notice)) await conversation.acceptNotice(text);
    recorded = text;
  };
}

export function Notice({ visit }: { visit: Visit }) {
  const { site } = visit;
  const words = useWords();
  const language = useLanguage();
  // The firm's words in another language bind it better than ours in the visitor's.
  const text = site.notice?.[language] ?? Object.values(site.notice ?? {})[0] ?? words.notice;
  return (
    <section className="card stack notice" aria-label={words.noticeTitle}>
      <h2 className="row">
        <ShieldCheck /> {words.noticeTitle}
      </h2>
      <Markdown>{text}</Markdown>
      <button
        type="button"
        className="button primary"
        data-effect
        onClick={() => useVisitor.setState({ accepted: { of: versionOf(visit), text } })}
      >
        {words.accept}
      </button>
    </section>
  );
}
