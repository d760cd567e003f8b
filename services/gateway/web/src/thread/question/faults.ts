import { MootError } from "@moot/client";
import type { ProblemWords } from "../../text/problems";
import type { Field } from "./fields";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The first control that is wrong, and why. The browser's own sentence is in its language, not the page's. */
export function firstFault(form: HTMLFormElement, words: ProblemWords): [Control, string] | undefined {
  for (const control of form.querySelectorAll<Control>("[data-title]")) {
    const fault = faultOf(control, words);
    if (fault) return [control, words.field(control.dataset.title ?? "", fault)];
  }
}

function faultOf(control: Control, words: ProblemWords): string | undefined {
  const { validity, required, value, type } = control;
  if (validity.badInput) return type === "number" ? words.number : words.incomplete;
  if (!value.trim()) return required ? words.needed : undefined;
  if (control instanceof HTMLTextAreaElement) return isJson(value) ? undefined : words.notJson;
  if (control instanceof HTMLSelectElement) return undefined;
  if (validity.rangeUnderflow) return words.atLeast(Number(control.min));
  if (validity.rangeOverflow) return words.atMost(Number(control.max));
  if (control.step === "1" && !Number.isInteger(control.valueAsNumber)) return words.wholeNumber;
  // Its last digits would be changed.
  if (control.step === "1" && !Number.isSafeInteger(control.valueAsNumber)) return words.check;
  if (validity.typeMismatch) return words.email;
  const { shortest = 0, longest = Infinity } = control.dataset;
  const { length } = [...value.trim()];
  if (length < Number(shortest)) return words.tooShort(Number(shortest));
  return length > Number(longest) ? words.tooMany(Number(longest)) : undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The gateway checks the whole schema, and its sentence holds the path of what is wrong: `stops.0.city`. */
export function refusalOf(error: unknown, form: Field, words: ProblemWords): unknown {
  if (!(error instanceof MootError && error.code === "invalid_input")) return error;
  let field = form;
  for (const step of error.message.split(": ")[1]?.split(".") ?? []) {
    const inner =
      field.kind === "object"
        ? field.fields[step]
        : field.kind === "list" && /^\d+$/.test(step) && { ...field.item, title: `${field.title} ${Number(step) + 1}` };
    if (!inner) break;
    field = inner;
  }
  return words.field(field.title, words.check);
}
