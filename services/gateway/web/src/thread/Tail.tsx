import { MootError, runningAnswer } from "@moot/client";
import { useStore } from "zustand";
import { useWords } from "../text/words";
import { Problem, useExplain } from "../ui/Problem";
import { useDraft } from "./drafts";
import type { ThreadStore } from "./store";
import { UserMessage } from "./UserMessage";

/** What follows the log's entries: the messages on their way, and a sign that an answer is coming. */
export function Tail({ thread }: { thread: ThreadStore }) {
  const words = useWords();
  const { view, draftKey, failures, loading, error, resend, takeBack, recover } = useStore(thread);
  const { outbox } = useDraft(draftKey);
  const explain = useExplain();
  const answer = runningAnswer(view);
  const waitsForPerson = view.entries.some(
    (entry) => entry.type === "approval_requested" && entry.turnId === answer?.turnId && !entry.verdict,
  );
  const gone = error instanceof MootError && [404, 410].includes(error.status ?? 0);
  const thinking = answer ? !answer.content && !waitsForPerson : view.unanswered.length > 0 && view.handover === "none";
  const queued = answer?.queued?.[0]?.message;
  return (
    <>
      {(loading || thinking) && !queued && <p className="thinking">{loading ? words.loading : words.thinking}</p>}
      {/* Always there, because a screen reader may pass over a live region that arrives with its text. */}
      <p role="status" className={queued ? "thinking" : "spoken"}>
        {queued}
      </p>
      {outbox.map((message) => (
        <UserMessage
          key={message.messageId}
          content={message.content}
          attachments={message.files}
          pending={!message.failed}
        >
          {message.failed && (
            <p role="alert" className="row small bad">
              {words.notSent} {explain(failures[message.messageId])}
              <button type="button" className="link-button" data-effect onClick={() => resend(message)}>
                {words.retry}
              </button>
              <button type="button" className="link-button" onClick={() => takeBack(message)}>
                {words.edit}
              </button>
            </p>
          )}
        </UserMessage>
      ))}
      <Problem error={gone ? words.gone : error} />
      {Boolean(error) && !gone && (
        <p>
          <button type="button" className="link-button" onClick={recover}>
            {words.retry}
          </button>
        </p>
      )}
    </>
  );
}
