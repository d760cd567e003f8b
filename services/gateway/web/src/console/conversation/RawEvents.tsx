import type { MootEvent } from "@moot/client";
import { memo, useState } from "react";

const PAGE = 300;

export function RawEvents({ events, onGoTo }: { events: MootEvent[]; onGoTo: (seq: number) => void }) {
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const wanted = filter.trim().toLowerCase();
  const found = wanted ? events.filter((event) => JSON.stringify(event).toLowerCase().includes(wanted)) : events;
  return (
    <div className="stack">
      <input
        type="search"
        className="field"
        aria-label="Filter the events"
        placeholder="Filter by type or content"
        onChange={({ target }) => setFilter(target.value)}
      />
      {found.length > limit && (
        <button type="button" className="button" onClick={() => setLimit(limit + PAGE)}>
          Show earlier events
        </button>
      )}
      <ol className="plain-list events" aria-label="Events">
        {found.slice(-limit).map((event) => (
          <RawEvent key={event.seq} event={event} onGoTo={onGoTo} />
        ))}
      </ol>
    </div>
  );
}

const RawEvent = memo(function RawEvent({ event, onGoTo }: { event: MootEvent; onGoTo: (seq: number) => void }) {
  const [open, setOpen] = useState(false);
  const { v: _v, id: _id, conversationId: _conversation, turnId: _turn, runId: _run, seq, at, type, ...fields } = event;
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <span className="muted">{seq}</span>
          <strong>{type}</strong>
          <span className="muted">{JSON.stringify(fields).slice(1, -1).slice(0, 200)}</span>
          <time className="muted">{at.slice(11, 23)}</time>
        </summary>
        {open && (
          <>
            <pre className="json">{JSON.stringify(event, null, 2)}</pre>
            <button type="button" className="link-button" onClick={() => onGoTo(seq)}>
              Show the conversation as of here
            </button>
          </>
        )}
      </details>
    </li>
  );
});
