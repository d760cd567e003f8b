import { useId } from "react";
import { useLanguage } from "../text/words";
import { nationalities, valueName } from "./facts";
import { type FieldSchema, wholeNumber } from "./questions";
import { useConsultingWords } from "./words";

interface Props {
  field: string;
  label: string;
  schema: FieldSchema;
  value?: unknown;
}

export function Question({ field, label, schema, value }: Props) {
  const words = useConsultingWords();
  const language = useLanguage();
  const id = useId();
  const given = value === undefined ? "" : String(value);
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  if (choices) {
    return (
      <fieldset className="question">
        <legend>{label}</legend>
        <div className="row">
          {choices.map((choice) => (
            <label key={choice} className="button choice">
              <input type="radio" name={field} value={choice} defaultChecked={choice === given} />
              {valueName(field, choice, language)}
            </label>
          ))}
        </div>
      </fieldset>
    );
  }

  const { minimum = 0, maximum = Infinity } = schema;
  function checkNumber({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const number = wholeNumber(input.value) ?? Number.NaN;
    const range = maximum < Infinity ? `${minimum}–${maximum}` : `≥ ${minimum}`;
    input.setCustomValidity(
      !input.value.trim() || (minimum <= number && number <= maximum) ? "" : words.wholeNumber(range),
    );
  }

  const common = { id, name: field, defaultValue: given, className: "field", autoComplete: "off" };
  return (
    <div className="question">
      <label htmlFor={id}>{label}</label>
      {field === "nationality" ? (
        <select {...common}>
          <option value="">{words.choose}</option>
          {nationalities(language).map((code) => (
            <option key={code} value={code}>
              {valueName(field, code, language)}
            </option>
          ))}
        </select>
      ) : schema.type === "integer" ? (
        <input
          {...common}
          inputMode="numeric"
          placeholder={field.endsWith("_hkd") ? "HK$" : ""}
          onInput={checkNumber}
        />
      ) : (
        <input {...common} type={schema.format === "date" ? "date" : "text"} maxLength={schema.maxLength} />
      )}
    </div>
  );
}

/** What was entered, as the action takes it. Nothing entered is unknown, never false or 0. */
export function readAnswer(text: string, schema: FieldSchema): unknown {
  if (!text.trim()) return undefined;
  if (schema.type === "boolean") return text === "true";
  return schema.type === "integer" ? wholeNumber(text) : text.trim();
}
