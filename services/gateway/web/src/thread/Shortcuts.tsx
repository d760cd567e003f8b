import { ClipboardCheck, Headset } from "lucide-react";
import { useStore } from "zustand";
import { useLanguage, useWords } from "../text/words";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { useReading } from "./reading";
import type { ThreadStore } from "./store";

/** What a user can do besides writing: fill in the team's form, or ask for a person. */
export function Shortcuts({ thread }: { thread: ThreadStore }) {
  const words = useWords();
  const language = useLanguage();
  const { teamView, openForm } = useReading();
  const { team, view, writable } = useStore(thread);
  const { attempt, busy, error } = useAttempt();
  return (
    <>
      {teamView && (
        <button type="button" className="shortcut" onClick={openForm}>
          <ClipboardCheck /> <span>{teamView.words(language).form}</span>
        </button>
      )}
      {team.public && view.handover === "none" && view.entries.length > 0 && (
        <button
          type="button"
          className="shortcut"
          data-effect
          disabled={busy}
          onClick={() => attempt(async () => (await writable()).askForPerson())}
        >
          <Headset /> <span>{words.askForPerson}</span>
        </button>
      )}
      <Problem error={error} />
    </>
  );
}
