import type { MootEvent } from "./generated/contracts.js";

/** An agent in the mode `team`. Only an operator is sent the events that describe it. */
export interface Member {
  agentId: string;
  roleId: string;
  displayName: string;
  status: "idle" | "working" | "waiting" | "closed" | "terminated";
  /** It takes no new work. */
  closing?: boolean;
  /** Its latest task's. */
  runId?: string;
  costUsd: number;
  toolCalls: number;
  /** The calls that have no outcome yet. */
  tools: { toolUseId: string; toolName: string; input?: Record<string, unknown> }[];
}

const UNUSED = { status: "idle", costUsd: 0, toolCalls: 0 } as const;

export const LEADER: Member = { agentId: "leader", roleId: "leader", displayName: "Leader", ...UNUSED, tools: [] };

/** The leader and its sub-agents after one more event. */
export function foldCrew(crew: Member[], event: MootEvent): Member[] {
  if (event.type === "agent_hired") {
    const { agentId, roleId, displayName } = event;
    return [...crew, { agentId, roleId, displayName, ...UNUSED, tools: [] }];
  }
  // A sub-agent's run is outside every turn.
  const index = crew.findLastIndex(({ agentId, runId }) =>
    "agentId" in event
      ? agentId === event.agentId
      : event.turnId
        ? agentId === LEADER.agentId
        : runId && runId === event.runId,
  );
  const member = crew[index];
  const added = member && changes(member, event);
  return added ? crew.with(index, { ...member, ...added }) : crew;
}

function changes({ status, tools, toolCalls, costUsd }: Member, event: MootEvent): Partial<Member> | undefined {
  switch (event.type) {
    case "turn_start":
    case "task_start":
      return { status: "working", runId: event.runId ?? undefined };
    case "run_suspended":
      return { status: "waiting" };
    case "run_ordered":
      return status === "waiting" ? { status: "working" } : undefined;
    case "end":
    case "task_end":
      return { status: status === "working" || status === "waiting" ? "idle" : status, tools: [] };
    case "agent_closing":
      return { closing: true };
    case "agent_closed":
      return { status: event.how, closing: false, tools: [] };
    case "model_complete":
      return { costUsd: costUsd + (event.costUsd ?? 0) };
    case "tool_start": {
      const { toolUseId, toolName, input } = event;
      if (tools.some((tool) => tool.toolUseId === toolUseId)) return undefined;
      return { tools: [...tools, { toolUseId, toolName, input }], toolCalls: toolCalls + 1 };
    }
    case "tool_complete":
    case "tool_error":
      return { tools: tools.filter((tool) => tool.toolUseId !== event.toolUseId) };
    default:
      return undefined;
  }
}
