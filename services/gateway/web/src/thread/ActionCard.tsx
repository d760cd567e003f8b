import type { ActionComplete } from "@moot/client";
import { ClipboardCheck } from "lucide-react";
import { humanize, plainValue } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { useReading } from "./reading";
import { Stamp } from "./Stamp";

export function ActionCard({ action }: { action: ActionComplete }) {
  const words = useWords();
  const language = useLanguage();
  const { teamView, openForm } = useReading();
  const view = teamView?.action === action.toolName ? teamView : undefined;
  if (teamView?.cards?.[action.toolName]) return null;
  return (
    <section className="card stack entry-card">
      <h3 className="row">
        <ClipboardCheck /> {view?.words(language).form ?? humanize(action.toolName)}
        <Stamp at={action.at} by={action.by} />
      </h3>
      {view ? <view.Outcome output={action.output} /> : <p>{plainValue(action.output, words)}</p>}
      {view && openForm && (
        <button type="button" className="button" onClick={openForm}>
          {view.words(language).openForm}
        </button>
      )}
    </section>
  );
}
