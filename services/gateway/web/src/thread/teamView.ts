import type { Fact, View } from "@moot/client";
import type { ComponentType } from "react";
import type { Language } from "../text/language";
import type { ThreadStore } from "./store";

/** What the page adds for one kind of team. Without one, a team gets the plain chat. */
export interface TeamView {
  /** The action by which such a team is known, whatever a firm has named its copy. */
  action: string;
  words(language: Language): TeamWords;
  /** A collected or remembered fact as a label and a value. */
  describe(key: string, value: unknown, language: Language): [label: string, value: string];
  /** `facts` is what memory holds. A record of the conversation is shown without it. */
  Progress: ComponentType<{ state: Record<string, unknown>; facts?: Fact[] }>;
  /** Shown after the last entry. */
  Offer?: ComponentType<{ view: View; facts: Fact[] }>;
  /** Shown after that, by the action whose card it stands in for. */
  cards?: Record<string, ComponentType<{ thread: ThreadStore }>>;
  Form: ComponentType<{ thread: ThreadStore; onClose: () => void }>;
  /** The action's output, in brief. */
  Outcome: ComponentType<{ output: unknown }>;
}

export interface TeamWords {
  title: string;
  greeting: string;
  introduction: string;
  suggestions: string[];
  form: string;
  formHint: string;
  openForm: string;
  /** The values of `currentStage`, in order. */
  stages: Record<string, string>;
  /** Display names, by agent. */
  agents: Record<string, string>;
}
