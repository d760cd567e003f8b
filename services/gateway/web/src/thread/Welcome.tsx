import { ArrowRight, ClipboardCheck } from "lucide-react";
import { useLanguage, useWords } from "../text/words";
import { useReading } from "./reading";
import type { ThreadStore } from "./store";
import "./welcome.css";

interface Props {
  thread: ThreadStore;
  suggestions?: string[];
  disabled: boolean;
}

export function Welcome({ thread, suggestions, disabled }: Props) {
  const words = useWords();
  const language = useLanguage();
  const { teamView, openForm } = useReading();
  const { team, send } = thread.getState();
  const own = teamView?.words(language);
  return (
    <div className="welcome">
      <div className="column">
        <h2>{own?.greeting ?? words.greeting}</h2>
        <p className="muted">{own?.introduction ?? team.description}</p>
        <fieldset disabled={disabled}>
          {own && (
            <button type="button" className="card form-offer" onClick={openForm}>
              <ClipboardCheck />
              <span>
                <strong>{own.form}</strong>
                <span className="muted small">{own.formHint}</span>
              </span>
              <ArrowRight />
            </button>
          )}
          {(suggestions ?? own?.suggestions)?.map((content) => (
            <button
              key={content}
              type="button"
              className="card"
              data-effect
              onClick={() => send({ content, files: [] })}
            >
              {content}
            </button>
          ))}
        </fieldset>
      </div>
    </div>
  );
}
