import type { AgentCall } from "@moot/client";
import { duration } from "../text/format";
import { useWords } from "../text/words";
import { useAgentName } from "./reading";

export function AgentHistory({ agents }: { agents: AgentCall[] }) {
  const words = useWords();
  const nameOf = useAgentName();
  return (
    <details className="agent-history">
      <summary>{words.agentsAsked(new Set(agents.map((agent) => agent.agentName)).size)}</summary>
      <ul className="plain-list">
        {agents.map((agent) => (
          <li key={agent.runId}>
            <strong>{nameOf(agent)}</strong> {words.agentStatus[agent.status]}
            {agent.durationMs !== undefined && ` · ${duration(agent.durationMs)}`}
          </li>
        ))}
      </ul>
    </details>
  );
}
