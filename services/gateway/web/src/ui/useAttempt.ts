import { useState } from "react";

/** The state of what a button does: whether it is under way, and why it last failed. */
export function useAttempt() {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  async function attempt(work: () => Promise<unknown>) {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
  }
  return { ...state, attempt };
}
