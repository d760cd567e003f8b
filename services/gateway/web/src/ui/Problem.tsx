import { MootError } from "@moot/client";
import type { Words } from "../text/en";
import { midnightUtc } from "../text/format";
import { useWords } from "../text/words";

export function explain(error: unknown, words: Words): string {
  if (error instanceof MootError && error.code === "unreachable") return words.unreachable;
  if (error instanceof MootError && error.code === "spending_limit") return words.dayLimit(midnightUtc());
  if (error instanceof MootError && error.status === 429) return words.tooFast;
  return error instanceof Error ? error.message : String(error);
}

export function Problem({ error }: { error: unknown }) {
  const words = useWords();
  if (!error) return null;
  return (
    <p role="alert" className="bad small">
      {explain(error, words)}
    </p>
  );
}
