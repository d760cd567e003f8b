import type { MootError } from "./errors.js";

const FIRST_MS = 250;
const LONGEST_MS = 4_000;
const LONGEST_ASKED_MS = 60_000;

/** Wait before another attempt. The jitter keeps clients from all returning to a restarted gateway at once. */
export function backOff(failures: number, cause?: MootError, signal?: AbortSignal): Promise<void> {
  const own = Math.min(LONGEST_MS, FIRST_MS * 2 ** failures) * (0.5 + Math.random() / 2);
  const asked = Math.min(LONGEST_ASKED_MS, cause?.retryAfterMs ?? 0);
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : Math.max(own, asked));
    signal?.addEventListener("abort", wake);
  });
}
