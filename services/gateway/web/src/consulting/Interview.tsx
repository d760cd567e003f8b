import { MootError } from "@moot/client";
import { Pencil } from "lucide-react";
import { type SubmitEvent, useRef, useState } from "react";
import { useProblemWords } from "../text/problems";
import { useLanguage } from "../text/words";
import type { ThreadStore } from "../thread/store";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { answer, isEmpty, type Sitting } from "./answers";
import { fieldName, valueName } from "./facts";
import { Outcome } from "./Outcome";
import { Question, readAnswer } from "./Question";
import { fieldSchemas, nextFields, OPENING } from "./questions";
import { Verdicts } from "./Verdicts";
import { useConsultingWords } from "./words";

interface Props {
  thread: ThreadStore;
  sitting: Sitting;
  onChange: (sitting: Sitting) => void;
}

export function Interview({ thread, sitting: { profile, suggestions, assessment }, onChange }: Props) {
  const words = useConsultingWords();
  const problems = useProblemWords();
  const language = useLanguage();
  const [skipped, setSkipped] = useState<string[]>([]);
  const [focus, setFocus] = useState<{ scheme?: string; field?: string }>({});
  const { attempt, busy, error } = useAttempt();
  const heading = useRef<HTMLHeadingElement>(null);
  const schemas = fieldSchemas(thread.getState().team);
  const offered = (fields: string[]) => fields.filter((field) => Object.hasOwn(schemas, field));
  const toConfirm = offered(Object.keys(suggestions));
  const [fields, title, hint] = step();

  // The gateway's sentence is for developers, but it names the fields that it refuses.
  const named = error instanceof MootError && error.code === "invalid_input" ? error.message.split(/\W+/) : [];
  const refused = offered([...new Set(named)]).map((field) => fieldName(field, language));
  const refusal = refused.length > 0 ? problems.field(refused.join(" / "), problems.check) : undefined;

  function step(): [fields: string[], title: string, hint?: string] {
    if (focus.field) return [[focus.field], words.change(fieldName(focus.field, language)), words.changeHint];
    if (toConfirm.length > 0) return [toConfirm, words.confirm, words.confirmHint];
    if (!assessment && !isEmpty(profile)) return [[], words.welcomeBack];
    const next = assessment ? nextFields(assessment, skipped, focus.scheme) : offered(OPENING);
    return next.length > 0 ? [next, words.questions, words.questionsHint] : [[], words.done];
  }

  function hintFor(field: string) {
    const said = suggestions[field]?.said;
    return [said && words.said(said), !assessment && field.endsWith("_hkd") && words.inHkd].filter(Boolean).join(" ");
  }

  function turnTo(next: typeof focus) {
    setFocus(next);
    heading.current?.focus();
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const entered = new FormData(event.currentTarget);
    const answers = Object.fromEntries(
      fields.map((field) => [field, readAnswer(String(entered.get(field) ?? ""), field, schemas[field] ?? {})]),
    );
    void attempt(async () => {
      if (
        !assessment ||
        fields.some((field) => (answers[field] ?? profile[field] ?? suggestions[field]) !== undefined)
      ) {
        const made = await answer(thread, answers, profile, language);
        const left = Object.entries(suggestions).filter(([field]) => !fields.includes(field));
        onChange({ profile: made.profile, suggestions: Object.fromEntries(left), assessment: made });
      }
      // Another university is another question, even if the last one was skipped.
      const still = skipped.filter((field) => !fields.some((name) => field === `${name}_listed`));
      setSkipped([...still, ...fields.filter((field) => answers[field] === undefined && !suggestions[field])]);
      turnTo({ scheme: focus.scheme });
    });
  }

  return (
    <div className="interview">
      <div className="stack">
        <form className="stack" onSubmit={submit}>
          <div>
            <h3 ref={heading} tabIndex={-1}>
              {title}
            </h3>
            {hint && <p className="muted small">{hint}</p>}
          </div>
          {fields.map((field) => (
            <Question
              key={field}
              field={field}
              label={
                assessment?.questions.find((question) => question.field === field)?.text ??
                assessment?.labels[field] ??
                fieldName(field, language)
              }
              hint={hintFor(field)}
              schema={schemas[field] ?? {}}
              value={suggestions[field]?.value ?? profile[field]}
            />
          ))}
          <Problem error={refusal ?? error} />
          {(fields.length > 0 || !assessment) && (
            <button type="submit" className="button primary" data-effect disabled={busy}>
              {fields.length > 0 ? words.next : words.seeResults}
            </button>
          )}
          {skipped.length > 0 && fields.length === 0 && (
            <button type="button" className="button" onClick={() => setSkipped([])}>
              {words.askSkipped}
            </button>
          )}
        </form>
        <div role="status" className="spoken">
          {assessment && <Outcome output={assessment} />}
        </div>
        {!isEmpty(profile) && (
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
      {assessment ? (
        <Verdicts
          assessment={assessment}
          onSettle={(scheme) => {
            const open = assessment.results.find((result) => result.scheme === scheme)?.missing_fields;
            setSkipped(skipped.filter((field) => !open?.includes(field)));
            turnTo({ scheme });
          }}
        />
      ) : (
        <section className="stack verdicts">
          <h3>{words.results}</h3>
          <p className="muted small">{words.noResults}</p>
        </section>
      )}
    </div>
  );
}
