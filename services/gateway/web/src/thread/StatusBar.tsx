import { type AgentCall, runningAnswer } from "@moot/client";
import { Check, LoaderCircle, TriangleAlert, WifiOff } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { stopwatch } from "../text/format";
import { useWords } from "../text/words";
import { useNow } from "../ui/useNow";
import { useAgentName } from "./reading";
import type { ThreadStore } from "./store";

/** A shorter break than this is not worth the user's attention. After it, nobody knows who is working. */
const STALE_AFTER_MS = 4_000;
const FADE_MS = 2_500;

export function StatusBar({ thread }: { thread: ThreadStore }) {
  const words = useWords();
  const { view, connected, conversation } = useStore(thread);
  const [stale, setStale] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setStale(!connected), connected ? 0 : STALE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [connected]);

  const agents = stale ? [] : (runningAnswer(view)?.agents ?? []);
  return (
    <div role="status" className="status-bar">
      {stale && (
        <span className="tag warn">
          <WifiOff /> {words.reconnecting}
        </span>
      )}
      {agents.length > 0 && (
        <ul className="plain-list row" aria-label={words.working}>
          {agents.map((agent) => (
            <Badge key={agent.runId} agent={agent} clockOffsetMs={conversation?.http.clockOffsetMs ?? 0} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Badge({ agent, clockOffsetMs }: { agent: AgentCall; clockOffsetMs: number }) {
  const nameOf = useAgentName();
  const elapsed = useNow(500) + clockOffsetMs - Date.parse(agent.startedAt);
  if (elapsed > (agent.durationMs ?? Infinity) + FADE_MS) return null;
  const running = agent.status === "running";
  return (
    <li className={`badge ${running ? "" : "done"}`}>
      {running ? <LoaderCircle className="spin" /> : agent.status === "completed" ? <Check /> : <TriangleAlert />}
      {nameOf(agent)}
      {/* Hidden from screen readers, which would otherwise read out every second. */}
      <span aria-hidden className="muted">
        {agent.activity && `${agent.activity} · `}
        {stopwatch(agent.durationMs ?? elapsed)}
      </span>
    </li>
  );
}
