import { type ReactNode, useState } from "react";
import { defineWords } from "../text/words";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { useMe } from "./session";
import { useCommonWords } from "./words";

const useWords = defineWords(
  { sure: "Are you sure?", back: "Go back" },
  { sure: "确定吗？", back: "返回" },
  { sure: "確定嗎？", back: "返回" },
);

interface Props {
  does: () => Promise<unknown>;
  /** What the user must agree to first. */
  confirm?: string;
  look?: "primary" | "danger";
  /** A name for what it does, if its label changes while that stays the same. */
  effect?: string;
  /** It only saves a file, which an auditor may do too. */
  downloads?: boolean;
  children: ReactNode;
}

/** A button that changes something, and says why if it could not. */
export function Act({ does, confirm, look, effect, downloads, children }: Props) {
  const { attempt, busy, error } = useAttempt();
  const [asking, setAsking] = useState(false);
  const allowed = useAllowed(busy);
  if (asking && !confirm) setAsking(false);
  const go = () => void attempt(does);
  return (
    <>
      <button
        type="button"
        className={`button ${look ?? ""}`}
        data-effect={effect ?? true}
        {...(downloads ? { disabled: busy } : allowed)}
        onClick={confirm ? () => setAsking(true) : go}
      >
        {children}
      </button>
      <Problem error={error} />
      {asking && confirm && (
        <Confirm question={confirm} onYes={go} onClose={() => setAsking(false)}>
          {children}
        </Confirm>
      )}
    </>
  );
}

/** The attributes of a button that changes something. */
export function useAllowed(busy: boolean) {
  const { readOnly } = useCommonWords();
  return useMe()?.readOnly ? { disabled: true, title: readOnly } : { disabled: busy };
}

interface ConfirmProps {
  question: string;
  onYes: () => void;
  /** Called after either answer. */
  onClose: () => void;
  /** The label of the button that agrees. */
  children: ReactNode;
}

export function Confirm({ question, onYes, onClose, children }: ConfirmProps) {
  const words = useWords();
  return (
    <ConfirmDialog
      key={question}
      title={words.sure}
      hint={question}
      yes={children}
      no={words.back}
      look="primary"
      does={async () => void onYes()}
      onClose={onClose}
    />
  );
}
