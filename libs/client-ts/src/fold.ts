import { foldCrew } from "./crew.js";
import type { MootEvent, TurnStart } from "./generated/contracts.js";
import { foldQueued } from "./queued.js";
import { type AgentCall, type Answer, type Entry, runningAnswer, type View } from "./view.js";

const VERSION = 1;

/** The view after one more event. A repeated event, or one that this client does not know, changes nothing. */
export function fold(view: View, event: MootEvent): View {
  if (event.seq <= view.seq) return view;
  if (event.v !== VERSION) return { ...view, seq: event.seq };
  return { ...view, ...changes(view, event), crew: foldCrew(view.crew, event), seq: event.seq };
}

function changes(view: View, event: MootEvent): Partial<View> {
  const { entries, unanswered } = view;
  switch (event.type) {
    case "conversation_created":
      return { userId: event.userId };
    case "user_message": {
      const { recipientId, visibility = "user", startsWork = true } = event;
      const shown: Entry[] = recipientId ? [{ ...event, type: "mail" }] : visibility === "user" ? [event] : [];
      const waits = startsWork && !recipientId;
      return { entries: [...entries, ...shown], unanswered: waits ? [...unanswered, event.messageId] : unanswered };
    }
    case "turn_start":
      return { entries: [...entries, newAnswer(event)], unanswered: [] };
    case "conversation_forked":
      return { unanswered: [] };
    case "state_update":
      return { state: event.state };
    case "notice_accepted":
      return { notice: event.notice };
    case "handover_requested":
      return { entries: [...entries, event], handover: "requested" };
    case "handover_taken":
      return { entries: [...entries, event], handover: "taken" };
    case "handover_ended": {
      const release = (entry: Entry): Entry =>
        entry.type === "approval_requested" && entry.held ? { ...entry, held: false } : entry;
      return { entries: [...entries.map(release), event], handover: "none" };
    }
    case "turn_rated": {
      const rate = (entry: Entry): Entry =>
        entry.type === "answer" && entry.turnId === event.turnId ? { ...entry, rated: event } : entry;
      return { entries: entries.map(rate) };
    }
    case "human_message":
      return { entries: [...entries, event], unanswered: [] };
    case "flow_paused":
      return { waiting: true };
    case "flow_ended":
      // One that is cancelled while it waits has no turn to say so.
      return { waiting: false, entries: event.runId ? entries : [...entries, event] };
    case "wait_ended": {
      const index = entries.findLastIndex((entry) => entry.type === "question_asked" && entry.waitId === event.waitId);
      const question = entries[index];
      if (question?.type !== "question_asked") return {};
      const said = event.outcome === "answered" && !event.messageId ? [event] : [];
      return { entries: [...entries.with(index, { ...question, outcome: event.outcome }), ...said] };
    }
    case "question_asked":
    case "handed_to":
    case "action_complete":
    case "approval_requested":
    case "payment_link_created":
      return { entries: [...entries, event] };
    case "approval_decided": {
      const held = event.verdict === "approved" && !event.runId && view.handover !== "none";
      const decide = (entry: Entry): Entry =>
        entry.type === "approval_requested" && entry.decisionId === event.decisionId
          ? { ...entry, verdict: event.verdict, decided: event, held }
          : entry;
      return { entries: entries.map(decide) };
    }
    case "payment_link_settled":
    case "payment_recorded": {
      const settle = (entry: Entry): Entry =>
        entry.type === "payment_link_created" && entry.paymentId === event.paymentId ? { ...entry, paid: true } : entry;
      return { entries: [...entries.map(settle), ...(event.type === "payment_recorded" ? [event] : [])] };
    }
    default: {
      const answer = runningAnswer(view);
      if (!answer || answer.turnId !== event.turnId) return {};
      const queued = foldQueued(answer.queued, event);
      const added = answerChanges(answer, event);
      if (!added && queued === answer.queued) return {};
      return { entries: entries.with(entries.lastIndexOf(answer), { ...answer, ...added, queued }) };
    }
  }
}

function newAnswer({ seq, at, turnId, messageIds }: TurnStart): Answer {
  const blank = { content: "", texts: [], agents: [], rounds: [] };
  return { type: "answer", seq, at, turnId: turnId ?? "", messageIds, status: "streaming", source: "model", ...blank };
}

function answerChanges(answer: Answer, event: MootEvent): Partial<Answer> | undefined {
  const changeAgent = (fields: Partial<AgentCall>) => ({
    agents: answer.agents.map((agent) => (agent.runId === event.runId ? { ...agent, ...fields } : agent)),
  });
  switch (event.type) {
    case "text":
      return {
        texts: [...answer.texts, event],
        content: answer.content + event.content,
        source: event.source ?? "model",
      };
    case "text_retracted": {
      const texts = answer.texts.filter((text) => text.runId !== event.runId || text.seq < event.fromSeq);
      return { texts, content: texts.map((text) => text.content).join("") };
    }
    case "model_start":
      return event.runId === answer.turnId ? { rounds: [...answer.rounds, event.seq] } : undefined;
    case "agent_start": {
      const { runId, agentName, displayName, at } = event;
      const call: AgentCall = { runId: runId ?? "", agentName, displayName, startedAt: at, status: "running" };
      return { agents: [...answer.agents, call] };
    }
    case "tool_status":
      return changeAgent({ activity: event.message });
    case "tool_complete":
    case "tool_error":
      return changeAgent({ activity: undefined });
    case "agent_complete":
      return changeAgent({ status: event.status, durationMs: event.durationMs, activity: undefined });
    case "error":
      return { error: event };
    case "end": {
      const status = event.reason === "cancelled" ? "cancelled" : event.reason === "error" ? "failed" : "complete";
      return { status, reason: event.reason, source: event.source ?? "model", output: event.output };
    }
    default:
      return undefined;
  }
}
