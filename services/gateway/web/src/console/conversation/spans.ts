import type { MootEvent } from "@moot/client";

/** Something that took time: one row of the waterfall. */
export interface Span {
  kind: "turn" | "agent" | "model" | "tool" | "approval";
  name: string;
  opening: MootEvent;
  closing?: MootEvent;
  /** How it ended, if not well. */
  trouble?: string;
  /** With those of its children. */
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  parent?: Span;
  children: Span[];
}

/** The turns, and the tasks of sub-agents that run outside turns, each with all that it caused. */
export function spansOf(events: MootEvent[]): Span[] {
  const roots: Span[] = [];
  const byKey = new Map<string, Span>();
  for (const event of events) {
    const run = event.runId ?? event.turnId ?? "";
    const open = (key: string, kind: Span["kind"], name: string, parentRun = run) => {
      const parent = byKey.get(parentRun);
      const span = { kind, name, opening: event, inputTokens: 0, outputTokens: 0, costUsd: 0, parent, children: [] };
      byKey.set(key, span);
      (parent?.children ?? roots).push(span);
      return span;
    };
    const close = (span: Span | undefined, outcome: string) => {
      if (span)
        Object.assign(span, {
          closing: event,
          trouble: ["completed", "approved"].includes(outcome) ? undefined : outcome,
        });
    };
    switch (event.type) {
      case "turn_start":
        open(run, "turn", `Turn ${roots.filter(({ kind }) => kind === "turn").length + 1} · ${event.release}`);
        break;
      case "agent_start":
        open(run, "agent", event.agentName, event.parentRunId);
        break;
      case "task_start":
        open(run, "agent", event.agentId);
        break;
      case "model_start":
        open(`${run} model ${event.step}`, "model", event.model);
        break;
      case "tool_start": {
        // A call that is started again after a crash is still one call.
        const key = `${run} tool ${event.toolUseId}`;
        if (!byKey.has(key)) open(key, "tool", event.toolName);
        break;
      }
      case "approval_requested":
        open(event.decisionId, "approval", `Approval of ${event.toolName}`);
        break;
      case "end":
        close(byKey.get(run), event.reason);
        break;
      case "agent_complete":
      case "task_end":
        close(byKey.get(run), event.status);
        break;
      case "approval_decided":
        close(byKey.get(event.decisionId), event.verdict);
        break;
      case "tool_complete":
      case "tool_error": {
        // One that was refused never started.
        const span =
          byKey.get(`${run} tool ${event.toolUseId}`) ?? open(`${run} tool ${event.toolUseId}`, "tool", event.toolName);
        close(span, event.type === "tool_error" ? event.code : "completed");
        break;
      }
      case "model_complete": {
        const call = byKey.get(`${run} model ${event.step}`);
        close(call, event.status);
        const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = event.usage ?? {};
        for (let span = call; span; span = span.parent) {
          span.inputTokens += inputTokens + cacheReadTokens + cacheWriteTokens;
          span.outputTokens += outputTokens;
          span.costUsd += event.costUsd ?? 0;
        }
      }
    }
  }
  return roots;
}
