import { type ReactNode, useMemo, useState } from "react";
import { useStore } from "zustand";
import { viewOf } from "../teamViews";
import { useWords } from "../text/words";
import { Composer } from "./Composer";
import { CrewPanel } from "./CrewPanel";
import { useDraft } from "./drafts";
import { Entries } from "./Entries";
import { useMemory } from "./memory";
import { type Reading, ReadingContext } from "./reading";
import { Scroller } from "./Scroller";
import { Shortcuts } from "./Shortcuts";
import { StatusBar } from "./StatusBar";
import type { ThreadStore } from "./store";
import { Tail } from "./Tail";
import { WaitingBar } from "./WaitingBar";
import { Welcome } from "./Welcome";
import "./thread.css";

interface Props {
  thread: ThreadStore;
  approves: Reading["approves"];
  /** First questions to offer in place of the team's own. */
  suggestions?: string[];
  /** Something that the user must deal with before they can write. */
  gate?: ReactNode;
}

export function Thread({ thread, approves, suggestions, gate }: Props) {
  const words = useWords();
  const { team, conversation, view, draftKey, loading, error } = useStore(thread);
  const { outbox } = useDraft(draftKey);
  const [formOpen, setFormOpen] = useState(false);
  const teamView = viewOf(team);
  const facts = useMemory(thread, Boolean(teamView));
  const gated = Boolean(gate);
  const { userId } = view;
  const reading = useMemo(
    () => ({ conversation, userId, teamView, approves, openForm: gated ? undefined : () => setFormOpen(true) }),
    [conversation, userId, teamView, approves, gated],
  );
  const empty = !loading && !error && view.entries.length + outbox.length === 0;
  return (
    <ReadingContext value={reading}>
      <div className="thread">
        {teamView && !empty && <teamView.Progress state={view.state} facts={facts ?? []} />}
        <CrewPanel crew={view.crew} />
        {empty ? (
          <Welcome thread={thread} suggestions={suggestions} disabled={gated} />
        ) : (
          <Scroller label={words.messages} sent={outbox.length}>
            {!loading && <Entries entries={view.entries} />}
            {teamView?.Offer && facts && <teamView.Offer view={view} facts={facts} />}
            {Object.entries(teamView?.cards ?? {}).map(([action, Card]) => (
              <Card key={action} thread={thread} />
            ))}
            <Tail thread={thread} />
          </Scroller>
        )}
        <div className="thread-foot">
          <StatusBar thread={thread} />
          <WaitingBar thread={thread} />
          {gate || (
            <Composer thread={thread}>
              <Shortcuts thread={thread} />
            </Composer>
          )}
        </div>
      </div>
      {formOpen && teamView && <teamView.Form thread={thread} onClose={() => setFormOpen(false)} />}
    </ReadingContext>
  );
}
