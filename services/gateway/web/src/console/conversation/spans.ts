import type { HistoryTrimmed, MootEvent } from "@moot/client";
import type { TimelineWords } from "./timelineWords";

/** One row of the waterfall: something that took time, or a change to the history that a model is sent. */
export interface Span {
  kind: "turn" | "agent" | "model" | "tool" | "approval" | "queue" | "history";
  name: string;
  opening: MootEvent;
  closing?: MootEvent;
  /** How it ended, if not well. */
  trouble?: string;
  /** What the log says of it to an operator, such as a provider's own words. */
  detail?: string | null;
  /** With those of its children. */
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
  parent?: Span;
  children: Span[];
}

/** The turns, and the tasks of sub-agents that run outside turns, each with all that it caused. */
export function spansOf(events: MootEvent[], words: TimelineWords): Span[] {
  const roots: Span[] = [];
  const byKey = new Map<string, Span>();
  for (const event of withoutForkGaps(events)) {
    const run = event.runId ?? event.turnId ?? "";
    const open = (key: string, kind: Span["kind"], name: string, parentRun = run) => {
      const parent = byKey.get(parentRun);
      const span: Span = {
        kind,
        name,
        opening: event,
        inputTokens: 0,
        outputTokens: 0,
        costUsd: 0,
        parent,
        children: [],
      };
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
    const explain = (span: Span | undefined, detail?: string | null) => {
      if (span && detail) span.detail = detail;
    };
    const mark = (name: string, detail?: string, outcome = "completed") => {
      const span = open(`${run} history`, "history", name);
      close(span, outcome);
      explain(span, detail);
    };
    const endWait = (outcome: string) => {
      close(byKey.get(`${run} queue`), outcome);
      byKey.delete(`${run} queue`);
    };
    switch (event.type) {
      case "turn_start":
        open(run, "turn", `${words.turn(roots.filter(({ kind }) => kind === "turn").length + 1)} · ${event.release}`);
        break;
      case "agent_start":
        open(run, "agent", event.agentName, event.parentRunId);
        break;
      case "task_start":
        open(run, "agent", event.agentId);
        break;
      case "model_queued":
        // A run that is taken over while it waits may be queued again.
        if (!byKey.has(`${run} queue`)) open(`${run} queue`, "queue", words.queued);
        break;
      case "model_admitted":
        endWait("completed");
        break;
      case "model_start": {
        endWait("completed");
        const purpose = /^compaction\b/.test(event.step) ? `${words.summary} · ` : "";
        open(`${run} model ${event.step}`, "model", purpose + event.model);
        break;
      }
      case "history_trimmed":
        mark(words.trimmed, whatWasTrimmed(event, words));
        break;
      case "conversation_forked":
        mark(words.forked(event.by));
        break;
      case "compacted":
        mark(words.compacted);
        break;
      case "compaction_failed":
        mark(words.compaction, event.message, "failed");
        break;
      case "tool_start": {
        // A call that is started again after a crash is still one call.
        const key = `${run} tool ${event.toolUseId}`;
        if (!byKey.has(key)) open(key, "tool", event.toolName);
        break;
      }
      case "approval_requested":
        open(event.decisionId, "approval", words.approval(event.toolName));
        break;
      case "error":
        explain(byKey.get(run), [event.code, event.detail].filter(Boolean).join(": "));
        break;
      case "end":
        endWait(event.reason);
        close(byKey.get(run), event.reason);
        break;
      case "agent_complete":
      case "task_end":
        endWait(event.status);
        close(byKey.get(run), event.status);
        explain(byKey.get(run), event.detail);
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
        close(call, event.failure ?? event.status);
        explain(call, event.detail);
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

/** What a fork closed ended with its last copied event. An older release gave it the fork's time, maybe days later. */
function withoutForkGaps(events: MootEvent[]): MootEvent[] {
  const forks = events.filter((event) => event.type === "conversation_forked");
  return events.map((event) => {
    const fork = forks.find(({ atSeq, seq }) => atSeq < event.seq && event.seq < seq);
    const cut = fork && events.find(({ seq }) => seq === fork.atSeq);
    return cut ? { ...event, at: cut.at } : event;
  });
}

function whatWasTrimmed(trimmed: HistoryTrimmed, words: TimelineWords): string {
  const { reason, results = [], attachments = [], turns = [], longestText } = trimmed;
  const changes = [
    results.length > 0 && words.resultsCleared(results.length),
    attachments.length > 0 && words.filesLeftOut(attachments.length),
    turns.length > 0 && words.turnsLeftOut(turns.length),
    longestText && words.textsCut(longestText.toLocaleString("en")),
  ];
  return [words.trimReasons[reason] ?? reason, changes.filter(Boolean).join(", ")].filter(Boolean).join(": ");
}
