import type { Language } from "./language";

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : stopwatch(ms);
}

export function stopwatch(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;

function calendar(date: Date) {
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return { year, month: "short", day: "numeric" } as const;
}

/** A date and a time, with the year unless it is this one. */
export function moment(at: string, language: Language = "en"): string {
  return new Date(at).toLocaleString(language, { ...calendar(new Date(at)), ...CLOCK });
}

/** The same, but only the time if it is today. */
export function shortMoment(at: string, language: Language): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString(language, CLOCK) : moment(at, language);
}

/** When the next day begins in UTC, by the reader's clock. */
export function midnightUtc(): string {
  const at = new Date(new Date().setUTCHours(24, 0, 0, 0));
  return at.toLocaleTimeString("en", CLOCK);
}

/** Model calls cost fractions of a cent. */
export function dollars(amount: number): string {
  const digits = amount === 0 || amount >= 1 ? 2 : amount >= 0.0001 ? 4 : 6;
  return `$${amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: digits })}`;
}

// As Stripe counts, and `payments_money.py`. A browser's own table differs, by a factor of 100 for the rupiah.
const NO_DECIMALS = /^(bif|clp|djf|gnf|jpy|kmf|krw|mga|pyg|rwf|vnd|vuv|xaf|xof|xpf)$/i;
const THREE_DECIMALS = /^(bhd|jod|kwd|omr|tnd)$/i;

/** An amount that is given in the currency's smallest unit. */
export function money(amount: number, currency: string, language: Language): string {
  const digits = NO_DECIMALS.test(currency) ? 0 : THREE_DECIMALS.test(currency) ? 3 : 2;
  return (amount / 10 ** digits).toLocaleString(language, {
    style: "currency",
    currency,
    minimumFractionDigits: digits,
  });
}

/** `highest_degree` or `highestDegree` as "Highest degree". */
export function humanize(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** Any JSON value on one line. A number has no separators, since it may be an order's or a phone's. */
export function plainValue(value: unknown, words: { yes: string; no: string }): string {
  if (typeof value === "boolean") return value ? words.yes : words.no;
  if (typeof value !== "object") return String(value);
  if (value === null) return "–";
  if (Array.isArray(value)) return value.map((item) => plainValue(item, words)).join(", ");
  return Object.entries(value)
    .map(([name, item]) => `${humanize(name)}: ${plainValue(item, words)}`)
    .join("; ");
}
