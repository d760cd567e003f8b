import type { AgentCall, Conversation } from "@moot/client";
import { createContext, use } from "react";
import { useLanguage } from "../text/words";
import type { TeamView } from "./teamView";

/** Who reads the entries, and what they can do with them. */
export interface Reading {
  conversation?: Conversation;
  /** The conversation's user, where the reader is sent that. */
  userId?: string;
  teamView?: TeamView;
  /** Whose approvals this reader may decide. */
  approves: ("user" | "operator")[];
  openForm?: () => void;
}

export const ReadingContext = createContext<Reading>({ approves: [] });

export function useReading(): Reading {
  return use(ReadingContext);
}

/** An answer, a decision and a request for a person have a `by` even when the user made them. */
export function useIsUser(by?: string | null): boolean {
  const { userId } = useReading();
  return Boolean(by) && ["user", userId, userId?.replace(/^token:/, "")].includes(by ?? "");
}

export function useAgentName(): (agent: Pick<AgentCall, "agentName" | "displayName">) => string {
  const language = useLanguage();
  const names = useReading().teamView?.words(language).agents;
  return (agent) => names?.[agent.agentName] ?? (agent.displayName || agent.agentName);
}
