import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";

interface Props {
  does: () => Promise<unknown>;
  /** What the user must agree to first. */
  confirm?: string;
  look?: "primary" | "danger";
  children: ReactNode;
}

/** A button that changes something, and says why if it could not. */
export function Act({ does, confirm, look, children }: Props) {
  const { attempt, busy, error } = useAttempt();
  const [asking, setAsking] = useState(false);
  function go() {
    setAsking(false);
    void attempt(does);
  }
  return (
    <>
      <button
        type="button"
        className={`button ${look ?? ""}`}
        disabled={busy}
        onClick={confirm ? () => setAsking(true) : go}
      >
        {children}
      </button>
      <Problem error={error} />
      {asking && (
        <Dialog title="Are you sure?" onClose={() => setAsking(false)}>
          <div className="stack">
            <p>{confirm}</p>
            <div className="row">
              <button type="button" className="button primary" onClick={go}>
                {children}
              </button>
              <button type="button" className="button" onClick={() => setAsking(false)}>
                Cancel
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
