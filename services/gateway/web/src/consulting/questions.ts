import type { TeamInfo } from "@moot/client";
import { ACTION, type Assessment, ranked } from "./assessment";

const AT_ONCE = 3;

export interface FieldSchema {
  type?: string;
  format?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  anyOf?: FieldSchema[];
}

/** What each of the action's fields takes, leaving aside that it may be unknown. */
export function fieldSchemas(team: TeamInfo): Record<string, FieldSchema> {
  const fields = team.actions?.find(({ name }) => name === ACTION)?.inputSchema.properties ?? {};
  return Object.fromEntries(
    Object.entries(fields as Record<string, FieldSchema>).map(([name, schema]) => [
      name,
      schema.anyOf?.find(({ type }) => type !== "null") ?? schema,
    ]),
  );
}

/** The engine's own choice of questions, or one scheme's. Those that were skipped make room for others. */
export function nextFields(assessment: Assessment, skipped: string[], scheme?: string): string[] {
  const open = (field: string) => !skipped.includes(field);
  // People know the name of their university, and seldom whether it is on a list.
  const byName = (field: string) => {
    const name = field.replace(/_listed$/, "");
    return name in assessment.profile || !open(name) ? field : name;
  };
  const missing = (results: Assessment["results"]) => results.flatMap((result) => result.missing_fields).map(byName);
  const choices = [
    missing(assessment.results.filter((result) => result.scheme === scheme)),
    assessment.questions.map(({ field }) => field),
    missing(ranked(assessment.results)),
  ].map((fields) => [...new Set(fields)].filter(open));
  return choices.find((fields) => fields.length > 0)?.slice(0, AT_ONCE) ?? [];
}

/** A whole number as people type one: with separators, full-width digits, or 万. */
export function wholeNumber(text: string): number | undefined {
  const plain = text.normalize("NFKC").replace(/^\s*(HKD|HK\$|\$)|\s|,(?=\d{3}(\D|$))/gi, "");
  const [, digits, unit] = /^(\d+(?:\.\d+)?)([万萬亿億km]?)$/i.exec(plain) ?? [];
  const power = { k: 3, 万: 4, 萬: 4, m: 6, 亿: 8, 億: 8 }[unit?.toLowerCase() ?? ""] ?? 0;
  const value = Number(`${digits}e${power}`);
  return Number.isSafeInteger(value) ? value : undefined;
}
