import type { Member } from "@moot/client";
import { dollars } from "../text/format";
import { useCrewWords } from "./crewWords";
import "./crew.css";

const TONES: Record<string, string> = { working: "good", waiting: "warn", terminated: "bad" };

export function CrewPanel({ crew }: { crew: Member[] }) {
  const words = useCrewWords();
  if (crew.length < 2) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <aside className="crew" aria-label={words.agents} tabIndex={0}>
      <header className="row apart small">
        <strong>{words.agents}</strong> {dollars(crew.reduce((sum, { costUsd }) => sum + costUsd, 0))}
      </header>
      <ul className="plain-list">
        {crew.map(({ agentId, displayName, roleId, status, closing, tools, toolCalls, costUsd }) => (
          <li key={agentId} className="card small">
            <Avatar id={agentId} name={displayName} />
            <strong>{displayName}</strong>
            <span className={`tag ${TONES[status] ?? ""}`}>
              {closing ? words.closing : (words.names[status] ?? status)}
            </span>
            <p className="muted">
              {roleId} · {words.toolCalls(toolCalls)} · {dollars(costUsd)}
            </p>
            {tools.map(({ toolUseId, toolName, input = {} }) => (
              <code key={toolUseId}>
                {toolName}{" "}
                {Object.values(input)
                  .find((value) => typeof value === "string")
                  ?.slice(0, 200)}
              </code>
            ))}
          </li>
        ))}
      </ul>
    </aside>
  );
}

export function Avatar({ id, name }: { id: string; name: string }) {
  const hue = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return (
    <span aria-hidden className="avatar" style={{ background: `oklch(0.52 0.11 ${hue})` }}>
      {[...name][0]?.toUpperCase()}
    </span>
  );
}
