import { Plus, X } from "lucide-react";
import { useId } from "react";
import { plainValue } from "../../text/format";
import { useWords } from "../../text/words";
import { IconButton } from "../../ui/IconButton";
import { asList, asRecord, type Entered, type Field, isBlank, isNeeded } from "./fields";

interface Props {
  field: Field;
  entered: Entered;
  onChange: (entered: Entered) => void;
  /** It is part of something optional that has been left empty. */
  spare?: boolean;
}

export function FieldInput(props: Props) {
  const words = useWords();
  const id = useId();
  const { field } = props;
  const note = !isNeeded(field) && <span className="muted"> {words.optional}</span>;
  const hint = field.hint && <p className="muted small">{field.hint}</p>;
  if (field.kind === "object" || field.kind === "list" || field.kind === "choices") {
    return (
      <fieldset className="question-group stack">
        <legend>
          {field.title}
          {note}
        </legend>
        {hint}
        <Parts {...props} />
      </fieldset>
    );
  }
  return (
    <div className="question-field">
      <label htmlFor={id}>
        {field.title}
        {field.kind === "json" && " (JSON)"}
        {note}
      </label>
      {hint}
      <Control {...props} id={id} />
    </div>
  );
}

export function Parts({ field, entered, onChange, spare }: Props) {
  const words = useWords();
  const [list, record] = [asList(entered), asRecord(entered)];
  switch (field.kind) {
    case "object":
      return Object.entries(field.fields).map(([name, each]) => (
        <FieldInput
          key={name}
          field={each}
          entered={record[name]}
          onChange={(value) => onChange({ ...record, [name]: value })}
          spare={(spare || !isNeeded(field)) && isBlank(entered)}
        />
      ));
    case "choices":
      return field.options.map((option, index) => (
        <label key={index} className="row">
          <input
            type="checkbox"
            checked={list.includes(`${index}`)}
            onChange={({ target }) =>
              onChange(target.checked ? [...list, `${index}`] : list.filter((each) => each !== `${index}`))
            }
          />
          {plainValue(option, words)}
        </label>
      ));
    case "list":
      return (
        <>
          {list.map((each, index) => {
            const title = `${field.title} ${index + 1}`;
            return (
              <div key={index} className="question-item">
                <FieldInput
                  field={{ ...field.item, title }}
                  entered={each}
                  onChange={(value) => onChange(list.with(index, value))}
                  spare
                />
                <IconButton icon={X} label={words.remove(title)} onClick={() => onChange(list.toSpliced(index, 1))} />
              </div>
            );
          })}
          <button type="button" className="button" onClick={() => onChange([...list, undefined])}>
            <Plus /> {words.add}
          </button>
        </>
      );
    default:
      return null;
  }
}

function Control({ field, entered, onChange, spare, id }: Props & { id: string }) {
  const words = useWords();
  const shared = {
    id,
    className: "field",
    "data-title": field.title,
    required: isNeeded(field) && !spare,
    value: typeof entered === "string" ? entered : "",
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const fallback = field.fallback === undefined ? "" : plainValue(field.fallback, words);
  switch (field.kind) {
    case "choice":
      return (
        <select {...shared}>
          <option value="">{fallback && words.byDefault(fallback)}</option>
          {field.options.map((option, index) => (
            <option key={index} value={index}>
              {plainValue(option, words)}
            </option>
          ))}
        </select>
      );
    case "json":
      return <textarea {...shared} rows={3} spellCheck={false} placeholder={JSON.stringify(field.fallback)} />;
    case "number": {
      const { whole, min, max } = field;
      return <input {...shared} type="number" step={whole ? 1 : "any"} min={min} max={max} placeholder={fallback} />;
    }
    default: {
      const lengths = "shortest" in field && { "data-shortest": field.shortest, "data-longest": field.longest };
      return <input {...shared} {...lengths} type={field.kind} placeholder={fallback} />;
    }
  }
}
