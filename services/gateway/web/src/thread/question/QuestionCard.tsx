import type { Question } from "@moot/client";
import { type SubmitEvent, useRef } from "react";
import { moment, plainValue } from "../../text/format";
import { useProblemWords } from "../../text/problems";
import { useLanguage, useWords } from "../../text/words";
import { Problem } from "../../ui/Problem";
import { useAttempt } from "../../ui/useAttempt";
import { changeDraft, useDraft } from "../drafts";
import { useReading } from "../reading";
import { FieldInput, Parts } from "./FieldInput";
import { firstFault, refusalOf } from "./faults";
import { answerOf, type Entered, formOf, isNeeded } from "./fields";
import "./question.css";

/** The question's own words are in the answer above it. One with no schema is answered in the composer. */
export function QuestionCard({ question }: { question: Question }) {
  const words = useWords();
  const { outcome, answerSchema } = question;
  if (outcome === "answered") return null;
  if (outcome) return <p className="aside">{outcome === "time" ? words.questionExpired : words.questionCancelled}</p>;
  return answerSchema ? <QuestionForm question={question} /> : null;
}

function useDraftEntries(key: string): [Entered, (entered: Entered) => void] {
  const { content } = useDraft(key);
  return [
    content ? JSON.parse(content) : undefined,
    (entered) =>
      changeDraft(key, { content: entered === undefined ? "" : JSON.stringify(entered, (_, value) => value ?? "") }),
  ];
}

function QuestionForm({ question }: { question: Question }) {
  const words = useWords();
  const language = useLanguage();
  const { conversation, approves } = useReading();
  const { attempt, busy, error } = useAttempt();
  const problems = useProblemWords();
  const draftKey = `${conversation?.id}.question.${question.waitId}`;
  const [entered, setEntered] = useDraftEntries(draftKey);
  // It stays set once the answer is stored, since the form is still there until the log says so.
  const sent = useRef(false);
  const field = formOf(question.answerSchema ?? {}, words.yourAnswer);

  function send(answer: unknown) {
    if (sent.current) return;
    sent.current = true;
    void attempt(async () => {
      try {
        await conversation?.reply(question.waitId, answer);
        setEntered(undefined);
      } catch (cause) {
        sent.current = false;
        throw refusalOf(cause, field, problems);
      }
    });
  }

  function onSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const [control, fault] = firstFault(event.currentTarget, problems) ?? [];
    if (!control) return send(answerOf(field, entered));
    control.focus();
    void attempt(() => Promise.reject(fault));
  }

  const Fields = field.kind === "object" ? Parts : FieldInput;
  return (
    <form className="card entry-card" aria-label={question.question} noValidate onSubmit={onSubmit}>
      <fieldset className="question stack" disabled={busy || sent.current || !approves.includes("user")}>
        {field.kind === "choice" && isNeeded(field) ? (
          <div className="row">
            {field.options.map((option, index) => (
              <button key={index} type="button" className="button" data-effect onClick={() => send(option)}>
                {plainValue(option, words)}
              </button>
            ))}
          </div>
        ) : (
          <>
            <Fields field={field} entered={entered} onChange={setEntered} />
            <button type="submit" className="button primary" data-effect>
              {words.sendAnswer}
            </button>
          </>
        )}
        <Problem error={error} />
        {question.until && <p className="muted small">{words.until(moment(question.until, language))}</p>}
      </fieldset>
    </form>
  );
}
