import { LEADER, type Member } from "./crew.js";
import type * as e from "./generated/contracts.js";

/** A conversation as a reader sees it. `fold` makes a new one for each event and shares what did not change. */
export interface View {
  /** The last event that it reflects. */
  seq: number;
  entries: Entry[];
  /** The team's latest report on where the conversation stands. */
  state: Record<string, unknown>;
  /** The messages that wait for a turn. */
  unanswered: string[];
  /** A flow waits, so a later turn will go on with it. */
  waiting: boolean;
  handover: "none" | "requested" | "taken";
  /** The leader, then the sub-agents that it has hired. Only the mode `team` has any. */
  crew: Member[];
  /** The text of the notice that the user accepted. */
  notice?: string;
  /** Whose conversation it is. A customer is not sent it. */
  userId?: string;
}

/** What is shown in a conversation, oldest first: the event itself, with what later events added to it. */
export type Entry =
  | Answer
  | Approval
  | PaymentLink
  | Mail
  | Question
  | e.WaitEnded
  | e.FlowEnded
  | e.HandedTo
  | e.UserMessage
  | e.HumanMessage
  | e.HandoverRequested
  | e.HandoverTaken
  | e.HandoverEnded
  | e.ActionComplete
  | e.PaymentRecorded;

/** One turn's answer. */
export interface Answer {
  type: "answer";
  seq: number;
  /** When its turn began. */
  at: string;
  turnId: string;
  messageIds: string[];
  /** The text so far, less what was retracted. */
  content: string;
  /** The events that make up `content`. */
  texts: e.Text[];
  status: "streaming" | "complete" | "cancelled" | "failed";
  source: NonNullable<e.End["source"]>;
  reason?: e.End["reason"];
  error?: e.Error;
  /** What a flow returned, or the answer of a lead that declares an output type. */
  output?: unknown;
  agents: AgentCall[];
  /** The `seq` at which each of the turn's own model calls began. Only an operator is told. */
  rounds: number[];
  /** One for each run that waits for its provider to take a call, oldest first. Absent while none does. */
  queued?: e.ModelQueued[];
  /** The user's last rating of it. */
  rated?: e.TurnRated;
}

export interface AgentCall {
  runId: string;
  agentName: string;
  displayName: string;
  startedAt: string;
  status: "running" | e.AgentComplete["status"];
  durationMs?: number;
  /** The latest progress of a tool that it is running. */
  activity?: string;
}

/** A message between agents. */
export type Mail = Omit<e.UserMessage, "type"> & { type: "mail" };
export type Approval = e.ApprovalRequested & {
  verdict?: e.ApprovalDecided["verdict"];
  decided?: e.ApprovalDecided;
  /** It was approved while a person had the conversation, and runs when that ends. */
  held?: boolean;
};
/** Open until it has an outcome. An answer that was no message follows as a `wait_ended` entry. */
export type Question = e.QuestionAsked & { outcome?: e.WaitEnded["outcome"] };
export type PaymentLink = e.PaymentLinkCreated & { paid?: boolean };

export const EMPTY_VIEW: View = {
  seq: 0,
  entries: [],
  state: {},
  unanswered: [],
  waiting: false,
  handover: "none",
  crew: [LEADER],
};

/** Oldest first. */
export function openQuestions(view: View): Question[] {
  return view.entries.filter((entry): entry is Question => entry.type === "question_asked" && !entry.outcome);
}

/** The answer that is being written, if there is one. */
export function runningAnswer(view: View): Answer | undefined {
  const last = view.entries.findLast((entry) => entry.type === "answer");
  return last?.status === "streaming" ? last : undefined;
}
