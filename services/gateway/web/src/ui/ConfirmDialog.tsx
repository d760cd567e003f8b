import type { ReactNode } from "react";
import { Dialog } from "./Dialog";
import { Problem } from "./Problem";
import { useAttempt } from "./useAttempt";

interface Props {
  title: string;
  hint: string;
  yes: ReactNode;
  no: string;
  look?: "primary" | "danger";
  does: () => Promise<unknown>;
  onClose: () => void;
}

/** Asks before something that cannot be undone, and stays open with the cause if that fails. */
export function ConfirmDialog({ title, hint, yes, no, look = "danger", does, onClose }: Props) {
  const { attempt, busy, error } = useAttempt();
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        <p>{hint}</p>
        <div className="row">
          <button
            type="button"
            className={`button ${look}`}
            data-effect
            disabled={busy}
            onClick={() => attempt(() => does().then(onClose))}
          >
            {yes}
          </button>
          <button type="button" className="button" onClick={onClose}>
            {no}
          </button>
        </div>
        <Problem error={error} />
      </div>
    </Dialog>
  );
}
