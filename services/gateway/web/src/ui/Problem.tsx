import { MootError } from "@moot/client";
import { midnightUtc } from "../text/format";
import { useWords } from "../text/words";

export class FileProblem extends Error {
  constructor(
    readonly fileName: string,
    cause?: unknown,
  ) {
    super(cause instanceof Error ? cause.message : fileName, { cause });
  }
}

export function useExplain(): (error: unknown) => string {
  const words = useWords();
  return (error) => {
    if (error instanceof MootError && error.code === "unreachable") return words.unreachable;
    if (error instanceof MootError && error.code === "spending_limit") return words.dayLimit(midnightUtc());
    if (error instanceof MootError && error.status === 429) return words.tooFast;
    return error instanceof Error ? error.message : String(error ?? "");
  };
}

export function Problem({ error }: { error: unknown }) {
  const explain = useExplain();
  if (!error) return null;
  return (
    <p role="alert" className="bad small">
      {explain(error)}
    </p>
  );
}
