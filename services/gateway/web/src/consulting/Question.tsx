import { useId } from "react";
import { useLanguage } from "../text/words";
import { nationalities, valueName } from "./facts";
import { wholeNumber } from "./numbers";
import type { FieldSchema } from "./questions";
import { useConsultingWords } from "./words";

const AS_BUTTONS = 5;

interface Props {
  field: string;
  label: string;
  schema: FieldSchema;
  value?: unknown;
  hint?: string;
}

export function Question({ field, label, schema, value, hint }: Props) {
  const words = useConsultingWords();
  const language = useLanguage();
  const id = useId();
  const given = value === undefined ? "" : String(value);
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  const note = hint && (
    <p id={`${id}hint`} className="muted small">
      {hint}
    </p>
  );
  const described = { "aria-describedby": hint && `${id}hint` };
  if (choices && choices.length <= AS_BUTTONS) {
    return (
      <fieldset className="question" {...described}>
        <legend>{label}</legend>
        <div className="row">
          {[...choices, ""].map((choice) => (
            <label key={choice} className="button choice">
              <input type="radio" name={field} value={choice} defaultChecked={given !== "" && choice === given} />
              {choice ? valueName(field, choice, language) : words.notSure}
            </label>
          ))}
        </div>
        {note}
      </fieldset>
    );
  }

  const money = field.endsWith("_hkd");
  const { minimum = 0, maximum = Infinity } = schema;
  function checkNumber({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const number = wholeNumber(input.value, field) ?? Number.NaN;
    const range = maximum < Infinity ? `${minimum}–${maximum}` : `≥ ${minimum}`;
    const wanted = money ? words.amount : words.wholeNumber(range);
    input.setCustomValidity(!input.value.trim() || (minimum <= number && number <= maximum) ? "" : wanted);
  }

  function checkDate({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const { badInput, rangeUnderflow, rangeOverflow } = input.validity;
    input.setCustomValidity(badInput || rangeUnderflow || rangeOverflow ? words.date : "");
  }

  const common = { id, name: field, defaultValue: given, className: "field", autoComplete: "off", ...described };
  const options = field === "nationality" ? nationalities(language) : choices;
  return (
    <div className="question">
      <label htmlFor={id}>{label}</label>
      {options ? (
        <select {...common}>
          <option value="">{words.choose}</option>
          {options.map((code) => (
            <option key={code} value={code}>
              {valueName(field, code, language)}
            </option>
          ))}
        </select>
      ) : schema.type === "integer" ? (
        <input
          {...common}
          inputMode={money ? "text" : "numeric"}
          placeholder={money ? "HK$" : ""}
          onInput={checkNumber}
        />
      ) : schema.format === "date" ? (
        <input {...common} type="date" min="1900-01-01" max="2200-12-31" onInput={checkDate} onKeyUp={checkDate} />
      ) : (
        <input {...common} type="text" maxLength={schema.maxLength} />
      )}
      {note}
    </div>
  );
}

/** What was entered, as the action takes it. Nothing entered is unknown, never false or 0. */
export function readAnswer(text: string, field: string, schema: FieldSchema): unknown {
  if (!text.trim()) return undefined;
  if (schema.type === "boolean") return text === "true";
  return schema.type === "integer" ? wholeNumber(text, field) : text.trim();
}
