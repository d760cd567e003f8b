import { Pencil } from "lucide-react";
import { type SubmitEvent, useEffect, useRef, useState } from "react";
import { useLanguage, useWords } from "../text/words";
import type { ThreadStore } from "../thread/store";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import type { Assessment } from "./assessment";
import { assess, firstAssessment } from "./begin";
import { fieldName, valueName } from "./facts";
import { Outcome } from "./Outcome";
import { Question, readAnswer } from "./Question";
import { fieldSchemas, nextFields } from "./questions";
import { Verdicts } from "./Verdicts";
import { useConsultingWords } from "./words";

export function Form({ thread, onClose }: { thread: ThreadStore; onClose: () => void }) {
  const words = useConsultingWords();
  const { loading, retry } = useWords();
  const language = useLanguage();
  const [assessment, setAssessment] = useState<Assessment>();
  const { attempt, error } = useAttempt();
  const begin = () => void attempt(async () => setAssessment(await firstAssessment(thread, language)));
  useEffect(begin, []);
  return (
    <Dialog title={words.form} shape="wide" onClose={onClose}>
      {assessment ? (
        <Interview thread={thread} assessment={assessment} onAssessed={setAssessment} />
      ) : (
        <div className="row">
          {error ? <Problem error={error} /> : <p className="muted">{loading}</p>}
          {Boolean(error) && (
            <button type="button" className="button" onClick={begin}>
              {retry}
            </button>
          )}
        </div>
      )}
    </Dialog>
  );
}

interface Props {
  thread: ThreadStore;
  assessment: Assessment;
  onAssessed: (assessment: Assessment) => void;
}

function Interview({ thread, assessment, onAssessed }: Props) {
  const words = useConsultingWords();
  const language = useLanguage();
  const [skipped, setSkipped] = useState<string[]>([]);
  const [focus, setFocus] = useState<{ scheme?: string; field?: string }>({});
  const { attempt, busy, error } = useAttempt();
  const heading = useRef<HTMLHeadingElement>(null);
  const { profile, labels, questions, results } = assessment;
  const schemas = fieldSchemas(thread.getState().team);
  const fields = focus.field ? [focus.field] : nextFields(assessment, skipped, focus.scheme);
  const labelOf = (field: string) =>
    questions.find((question) => question.field === field)?.text ?? labels[field] ?? fieldName(field, language);

  function turnTo(next: typeof focus) {
    setFocus(next);
    heading.current?.focus();
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const entered = new FormData(event.currentTarget);
    const answers = Object.fromEntries(
      fields.map((field) => [field, readAnswer(String(entered.get(field) ?? ""), schemas[field] ?? {})]),
    );
    void attempt(async () => {
      const changed = fields.some((field) => answers[field] !== profile[field]);
      if (changed) onAssessed(await assess(thread, { ...profile, ...answers }, language));
      setSkipped([...skipped, ...fields.filter((field) => answers[field] === undefined)]);
      turnTo({ scheme: focus.scheme });
    });
  }

  return (
    <div className="interview">
      <div className="stack">
        <form className="stack" onSubmit={submit}>
          <div>
            <h3 ref={heading} tabIndex={-1}>
              {fields.length > 0 ? words.questions : words.done}
            </h3>
            {fields.length > 0 && <p className="muted small">{words.questionsHint}</p>}
          </div>
          {fields.map((field) => (
            <Question
              key={field}
              field={field}
              label={labelOf(field)}
              schema={schemas[field] ?? {}}
              value={profile[field]}
            />
          ))}
          <Problem error={error} />
          {fields.length > 0 && (
            <button type="submit" className="button primary" disabled={busy}>
              {words.next}
            </button>
          )}
          {skipped.length > 0 && fields.length === 0 && (
            <button type="button" className="button" onClick={() => setSkipped([])}>
              {words.askSkipped}
            </button>
          )}
        </form>
        <div role="status" className="spoken">
          <Outcome output={assessment} />
        </div>
        {Object.keys(profile).length > 0 && (
          <details className="answers">
            <summary>
              {words.answers} <span className="tag">{Object.keys(profile).length}</span>
            </summary>
            <dl className="pairs">
              {Object.entries(profile).map(([field, value]) => (
                <div key={field}>
                  <dt>{fieldName(field, language)}</dt>
                  <dd>
                    {valueName(field, value, language)}
                    <IconButton
                      icon={Pencil}
                      label={words.change(fieldName(field, language))}
                      onClick={() => turnTo({ field })}
                    />
                  </dd>
                </div>
              ))}
            </dl>
          </details>
        )}
      </div>
      <Verdicts
        assessment={assessment}
        onSettle={(scheme) => {
          const open = results.find((result) => result.scheme === scheme)?.missing_fields;
          setSkipped(skipped.filter((field) => !open?.includes(field)));
          turnTo({ scheme });
        }}
      />
    </div>
  );
}
