import type { MootEvent } from "@moot/client";
import { memo, useState } from "react";
import { defineWords } from "../../text/words";

const useWords = defineWords(
  {
    events: "Events",
    filter: "Filter the events",
    filterHint: "Filter by type or content",
    earlier: "Show earlier events",
    goTo: "Show the conversation as of here",
  },
  {
    events: "事件",
    filter: "筛选事件",
    filterHint: "按类型或内容筛选",
    earlier: "显示更早的事件",
    goTo: "查看此刻的对话",
  },
  {
    events: "事件",
    filter: "篩選事件",
    filterHint: "按類型或內容篩選",
    earlier: "顯示更早的事件",
    goTo: "查看此刻的對話",
  },
);

const PAGE = 300;

export function RawEvents({ events, onGoTo }: { events: MootEvent[]; onGoTo: (seq: number) => void }) {
  const words = useWords();
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const wanted = filter.trim().toLowerCase();
  const found = wanted ? events.filter((event) => JSON.stringify(event).toLowerCase().includes(wanted)) : events;
  return (
    <div className="stack">
      <input
        type="search"
        className="field"
        aria-label={words.filter}
        placeholder={words.filterHint}
        onChange={({ target }) => setFilter(target.value)}
      />
      {found.length > limit && (
        <button type="button" className="button" onClick={() => setLimit(limit + PAGE)}>
          {words.earlier}
        </button>
      )}
      <ol className="plain-list events" aria-label={words.events}>
        {found.slice(-limit).map((event) => (
          <RawEvent key={event.seq} event={event} onGoTo={onGoTo} />
        ))}
      </ol>
    </div>
  );
}

const RawEvent = memo(function RawEvent({ event, onGoTo }: { event: MootEvent; onGoTo: (seq: number) => void }) {
  const words = useWords();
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
              {words.goTo}
            </button>
          </>
        )}
      </details>
    </li>
  );
});
