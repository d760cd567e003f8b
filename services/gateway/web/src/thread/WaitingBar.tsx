import { openQuestions, runningAnswer } from "@moot/client";
import { Hourglass } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useWords } from "../text/words";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import type { ThreadStore } from "./store";

/** Not while a turn runs, since a cancel would then stop that and leave the flow. */
export function WaitingBar({ thread }: { thread: ThreadStore }) {
  const { view } = useStore(thread);
  const busy = runningAnswer(view) || (view.unanswered.length > 0 && view.handover === "none");
  return view.waiting && !busy ? <Waiting thread={thread} /> : null;
}

function Waiting({ thread }: { thread: ThreadStore }) {
  const words = useWords();
  const { view, conversation } = useStore(thread);
  const [confirming, setConfirming] = useState(false);
  return (
    <div className="waiting-bar row small">
      <Hourglass />
      <span role="status">{openQuestions(view).length > 0 ? words.waitsForAnswer : words.flowWaits}</span>
      <button type="button" className="link-button" onClick={() => setConfirming(true)}>
        {words.cancelFlow}
      </button>
      {confirming && (
        <ConfirmDialog
          title={words.cancelFlow}
          hint={words.cancelFlowHint}
          yes={words.confirmCancelFlow}
          no={words.keepWaiting}
          does={async () => conversation?.cancel()}
          onClose={() => setConfirming(false)}
        />
      )}
    </div>
  );
}
