import type { Lead } from "@moot/client";
import type { Language } from "../../text/language";

/** YYYY-MM-DD, by the reader's clock. */
export function dayOf(at: Date): string {
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function writtenDay(day: string, language: Language): string {
  return new Date(`${day}T12:00`).toLocaleDateString(language, { year: "numeric", month: "short", day: "numeric" });
}

/** The day from which staff have something to do about a lead, if there is one. */
export function actOn({ nextDate, reminder }: Lead): string | undefined {
  const reminded = reminder?.status === "due" ? dayOf(new Date(reminder.until)) : undefined;
  return [nextDate, reminded].filter(Boolean).sort()[0] ?? undefined;
}

export function isDue(lead: Lead, today: string): boolean {
  return lead.reminder?.status === "due" || Boolean(lead.nextDate && lead.nextDate <= today);
}
