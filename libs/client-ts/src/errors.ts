import type { Problem } from "./generated/contracts.js";

/** A refusal by the gateway, a gateway that cannot be reached, or a turn that failed. */
export class MootError extends Error {
  override name = "MootError";

  constructor(
    /** Stable: match on this. `unreachable` means that no answer came. */
    readonly code: string,
    message: string,
    readonly status?: number,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }

  /** Whether the same request may work in a moment. */
  get transient(): boolean {
    return this.code === "unreachable" || [502, 503, 504].includes(this.status ?? 0);
  }
}

export async function refusal(response: Response): Promise<MootError> {
  // A proxy in between answers in HTML.
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  return new MootError(
    problem?.code ?? `http_${response.status}`,
    problem?.detail ?? `the gateway answered ${response.status}`,
    response.status,
    Number(response.headers.get("Retry-After")) * 1000 || undefined,
  );
}
