import { humanize } from "../../text/format";

/** The part of JSON Schema that a form is made from. The gateway checks the answer against all of it. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: unknown;
  format?: string;
  title?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
}

type Shape =
  | { kind: "text" | "email" | "date" | "time" | "datetime-local" | "json"; shortest?: number; longest?: number }
  | { kind: "number"; whole: boolean; min?: number; max?: number }
  | { kind: "choice" | "choices"; options: unknown[] }
  | { kind: "list"; item: Field }
  | { kind: "object"; fields: Record<string, Field> };

export type Field = Shape & { title: string; hint?: string; fallback?: unknown; required: boolean; nullable: boolean };

/** What has been entered: text, an option's index, or those of a list or of an object. */
export type Entered = string | undefined | Entered[] | { [name: string]: Entered };

const FORMATS = { date: "date", time: "time", "date-time": "datetime-local", email: "email" } as const;

export function formOf(root: Schema, title: string): Field {
  /** `within` are the definitions that hold this one, since a model may contain itself. */
  function fieldOf(given: Schema, name: string, required: boolean, within: string[]): Field {
    const options = given.anyOf?.filter(({ type }) => type !== "null") ?? [given];
    // A decimal is a number or a string.
    const isDecimal = options.map(({ type }) => type).join() === "number,string";
    const only = (options.length === 1 || isDecimal ? options[0] : undefined) ?? {};
    const ref = only.$ref?.replace("#/$defs/", "");
    const schema = ref ? (!within.includes(ref) && root.$defs?.[ref]) || {} : only;
    const nullable = options.length < (given.anyOf?.length ?? 0);
    const about = { title: given.title ?? name, hint: given.description, fallback: given.default ?? undefined };
    return { ...shapeOf(schema, about.title, ref ? [...within, ref] : within), ...about, required, nullable };
  }

  function shapeOf(schema: Schema, name: string, within: string[]): Shape {
    const { type, properties, items, format = "" } = schema;
    const options = schema.enum ?? ("const" in schema ? [schema.const] : type === "boolean" && [true, false]);
    if (options) return { kind: "choice", options };
    if (type === "string")
      return {
        kind: FORMATS[format as keyof typeof FORMATS] ?? "text",
        shortest: schema.minLength,
        longest: schema.maxLength,
      };
    if (type === "integer" || type === "number") {
      return { kind: "number", whole: type === "integer", min: schema.minimum, max: schema.maximum };
    }
    if (type === "array" && items) {
      const item = fieldOf(items, name, true, within);
      return item.kind === "choice" ? { kind: "choices", options: item.options } : { kind: "list", item };
    }
    if (!properties) return { kind: "json" };
    const fields = Object.entries(properties).map(([key, each]) => [
      key,
      fieldOf(each, humanize(key), schema.required?.includes(key) ?? false, within),
    ]);
    return { kind: "object", fields: Object.fromEntries(fields) };
  }

  // A model's own name and docstring are written for programmers.
  return { ...fieldOf(root, title, true, []), title, hint: undefined };
}

export const isNeeded = ({ required, nullable }: Field) => required && !nullable;
export const asList = (entered: Entered) => (Array.isArray(entered) ? entered : []);
export const asRecord = (entered: Entered) => (typeof entered === "object" && !Array.isArray(entered) ? entered : {});

export function isBlank(entered: Entered): boolean {
  return typeof entered === "object" ? Object.values(entered).every(isBlank) : !entered?.trim();
}

/** Undefined for a field that is left to its default. */
export function answerOf(field: Field, entered: Entered): unknown {
  if (isBlank(entered) && !isNeeded(field)) return field.required ? null : undefined;
  const text = typeof entered === "string" ? entered.trim() : "";
  switch (field.kind) {
    case "object":
      return Object.fromEntries(
        Object.entries(field.fields).map(([name, each]) => [name, answerOf(each, asRecord(entered)[name])]),
      );
    case "list":
      return asList(entered).flatMap((each) => (isBlank(each) ? [] : [answerOf(field.item, each)]));
    case "choices":
      return field.options.filter((_, index) => asList(entered).includes(String(index)));
    case "choice":
      return field.options[Number(text)];
    case "number":
      return Number(text);
    case "datetime-local":
      return new Date(text).toISOString();
    case "time":
      return `${text}:00`;
    case "json":
      return JSON.parse(text);
    default:
      return text;
  }
}
