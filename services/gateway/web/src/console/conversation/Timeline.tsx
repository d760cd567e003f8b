import type { MootEvent } from "@moot/client";
import { useState } from "react";
import { dollars, duration, humanize } from "../../text/format";
import { SpanDialog } from "./SpanDialog";
import { type Span, spansOf } from "./spans";
import { useTimelineWords } from "./timelineWords";

/** Failures that Moot mends by itself, with another try. */
const MENDED = ["rate_limited", "adapted", "no_room", "attachment"];

const time = (event: MootEvent) => Date.parse(event.at);

function flatten(span: Span, depth = 0): [Span, number][] {
  return [[span, depth], ...span.children.flatMap((child) => flatten(child, depth + 1))];
}

export function Timeline({ events }: { events: MootEvent[] }) {
  const [chosen, setChosen] = useState<Span>();
  const words = useTimelineWords();
  const roots = spansOf(events, words);
  const last = events.at(-1);
  if (!last || roots.length === 0) return <p className="empty">{words.empty}</p>;
  return (
    <div className="table-scroll timeline-frame">
      <table className="timeline" aria-label={words.timeline}>
        <thead>
          <tr>
            <th>{words.step}</th>
            <th className="track" aria-label={words.waterfall} />
            <th>{words.time}</th>
            <th>{words.tokens}</th>
            <th>{words.cost}</th>
          </tr>
        </thead>
        {roots.map((root) => (
          <tbody key={root.opening.seq}>
            {flatten(root).map(([span, depth]) => (
              <Row
                key={span.opening.seq}
                span={span}
                depth={depth}
                root={root}
                last={last}
                onChoose={() => setChosen(span)}
              />
            ))}
          </tbody>
        ))}
      </table>
      {chosen && <SpanDialog span={chosen} onClose={() => setChosen(undefined)} />}
    </div>
  );
}

interface RowProps {
  span: Span;
  depth: number;
  root: Span;
  last: MootEvent;
  onChoose: () => void;
}

function Row({ span, depth, root, last, onChoose }: RowProps) {
  const words = useTimelineWords();
  const length = ({ opening, closing }: Span) => Math.max(0, time(closing ?? last) - time(opening));
  const share = (ms: number) => `${Math.min(100, (100 * ms) / (length(root) || 1))}%`;
  const used = span.inputTokens + span.outputTokens > 0;
  const indent = 12 + 14 * depth;
  const { closing, trouble, detail } = span;
  return (
    <>
      <tr className={span.kind}>
        <td style={{ paddingLeft: indent }}>
          <button type="button" title={span.name} onClick={onChoose}>
            {span.name}
          </button>
          {trouble && (
            <span className={`tag ${MENDED.includes(trouble) ? "warn" : "bad"}`}>
              {words.troubles[trouble] ?? humanize(trouble)}
            </span>
          )}
          {closing && "source" in closing && closing.source === "reference" && (
            <span className="tag warn">{words.reference}</span>
          )}
          {closing?.type === "model_complete" && closing.fallbackFrom && (
            <span className="tag warn">{words.fallback}</span>
          )}
        </td>
        <td className="track">
          <div>
            <span style={{ left: share(time(span.opening) - time(root.opening)), width: share(length(span)) }} />
          </div>
        </td>
        <td>
          {span.kind !== "history" &&
            (closing ? duration(length(span)) : span.kind === "queue" ? words.waiting : words.running)}
        </td>
        <td>{used && `${span.inputTokens.toLocaleString("en")} / ${span.outputTokens.toLocaleString("en")}`}</td>
        <td>{used && dollars(span.costUsd)}</td>
      </tr>
      {detail && (
        <tr className="detail">
          <td colSpan={5}>
            <p style={{ paddingLeft: indent + 6 }}>{detail}</p>
          </td>
        </tr>
      )}
    </>
  );
}
