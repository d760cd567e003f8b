import { type ComponentProps, type ReactNode, type SubmitEvent, useState } from "react";
import { Problem } from "../../ui/Problem";
import { useAttempt } from "../../ui/useAttempt";
import { useAllowed } from "../Act";
import { useClientWords } from "./words";

export interface Field {
  label: string;
  /** As stored. */
  value?: string | null;
  /** Labels, by value. */
  options?: Record<string, string>;
  input?: ComponentProps<"input">;
}

interface Props {
  title: string;
  fields: Record<string, Field>;
  save: (changes: Record<string, string>) => Promise<unknown>;
  children?: ReactNode;
}

/** Sends only the fields that were edited. The others go on showing what colleagues store. */
export function Fields({ title, fields, save, children }: Props) {
  const words = useClientWords();
  const { attempt, busy, error } = useAttempt();
  const [edits, setEdits] = useState<Record<string, { typed: string; over: string }>>({});
  const [saved, setSaved] = useState(false);
  const changes = Object.entries(edits).filter(([name, { typed }]) => typed !== (fields[name]?.value ?? ""));
  const allowed = useAllowed(busy || changes.length === 0);
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    const sent = edits;
    void attempt(async () => {
      await save(Object.fromEntries(changes.map(([name, { typed }]) => [name, typed])));
      // What was typed during the request stays.
      setEdits((now) => Object.fromEntries(Object.entries(now).filter(([name, edit]) => edit !== sent[name])));
      setSaved(true);
    });
  }
  return (
    <form className="card stack" aria-label={title} onSubmit={onSubmit}>
      <h2>{title}</h2>
      <div className="client-fields">
        {Object.entries(fields).map(([name, { label, value, options, input }]) => {
          const [stored, edit] = [value ?? "", edits[name]];
          const control = {
            className: "field",
            "aria-label": label,
            value: edit?.typed ?? stored,
            onChange: ({ target }: { target: { value: string } }) =>
              setEdits({ ...edits, [name]: { typed: target.value, over: edit?.over ?? stored } }),
          };
          return (
            // biome-ignore lint/a11y/noLabelWithoutControl: it holds one of two
            <label key={name} className="labelled">
              {label}
              {options ? (
                <select {...control}>
                  {Object.entries(options).map(([option, text]) => (
                    <option key={option} value={option}>
                      {text}
                    </option>
                  ))}
                </select>
              ) : (
                <input autoComplete="off" {...input} {...control} />
              )}
              {edit && !busy && ![edit.over, edit.typed].includes(stored) && (
                <span className="warn">{words.changedMeanwhile(options?.[stored] ?? stored)}</span>
              )}
            </label>
          );
        })}
      </div>
      <div className="row">
        <button type="submit" className="button primary" {...allowed} data-effect>
          {words.save}
        </button>
        <span role="status" className="good small">
          {saved && changes.length === 0 && words.saved}
        </span>
      </div>
      <Problem error={error} />
      {children}
    </form>
  );
}
