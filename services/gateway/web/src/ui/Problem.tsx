import { MootError } from "@moot/client";
import { createContext, use } from "react";
import { midnightUtc } from "../text/format";
import { type ProblemWords, useProblemWords } from "../text/problems";
import { useWords } from "../text/words";

/** The gateway explains itself in English, to developers and staff. A visitor is told in the page's own words. */
export const ForVisitor = createContext(false);

export class FileProblem extends Error {
  constructor(
    readonly fileName: string,
    override readonly cause: MootError,
  ) {
    super(cause.message);
  }
}

export function useExplain(): (error: unknown) => string {
  const words = useWords();
  const problems = useProblemWords();
  const forVisitor = use(ForVisitor);
  return function explain(error): string {
    if (error instanceof FileProblem) {
      const known = problems.file[error.cause.code as keyof ProblemWords["file"]];
      return known?.(error.fileName) ?? `${problems.fileFailed(error.fileName)} ${explain(error.cause)}`;
    }
    if (!(error instanceof Error)) return String(error ?? "");
    const { code, status } = error instanceof MootError ? error : { code: "", status: undefined };
    if (code === "unreachable") return words.unreachable;
    if (code === "spending_limit") return words.dayLimit(midnightUtc());
    if (code === "payment_open" && forVisitor) return problems.paymentOpen;
    if (status === 429) return words.tooFast;
    // A guard's refusal is written for the user.
    return forVisitor && code !== "blocked" ? byStatus(status, problems) : error.message;
  };
}

function byStatus(status: number | undefined, words: ProblemWords): string {
  if (status === 401) return words.signedOut;
  if (status === 403) return words.notAllowed;
  if (status === 404 || status === 409 || status === 410) return words.outdated;
  if (status === 413) return words.tooLong;
  return status === 400 || status === 422 ? words.notAccepted : words.ourFault;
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
