import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { useWords } from "../text/words";
import { IconButton } from "./IconButton";
import "./dialog.css";

interface Props {
  title: string;
  shape?: "narrow" | "wide" | "drawer";
  onClose: () => void;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null) {
  dialog?.showModal();
}

/** Open for as long as it is rendered, even when one inside it closes. The browser traps the focus and gives it back. */
export function Dialog({ title, shape = "narrow", onClose, children }: Props) {
  const titleId = useId();
  const words = useWords();
  return (
    <dialog
      ref={showModal}
      className={`dialog ${shape}`}
      closedby="any"
      aria-labelledby={titleId}
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label={words.close} onClick={(event) => event.currentTarget.closest("dialog")?.close()} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}
