import { type Facts, MootError } from "@moot/client";
import type { Language } from "../text/language";
import type { ThreadStore } from "../thread/store";
import { ACTION, type Assessment, type Profile } from "./assessment";
import { collectedFields } from "./Progress";
import { fieldSchemas } from "./questions";

export async function assess(thread: ThreadStore, profile: Profile, language: Language): Promise<Assessment> {
  return (await (await thread.getState().writable()).act(ACTION, profile, language)) as Assessment;
}

/** The assessment with which the form opens. It asks nothing that the user has already said, here or in the chat. */
export async function firstAssessment(thread: ThreadStore, language: Language): Promise<Assessment> {
  const { view, team, writable } = thread.getState();
  const action = view.entries.findLast((entry) => entry.type === "action_complete" && entry.toolName === ACTION);
  const last = action?.type === "action_complete" ? (action.output as Assessment) : undefined;
  if (last && action === view.entries.at(-1)) {
    return last.language === language ? last : assess(thread, last.profile, language);
  }

  const { http } = await writable();
  const memory = await http.request<Facts>("GET", "/v1/memory", { repeatable: false }).catch(() => undefined);
  const remembered = memory?.facts.filter(({ kind }) => kind === "profile").map(({ key, value }) => [key, value]);
  const known = { ...Object.fromEntries(remembered ?? []), ...last?.profile, ...collectedFields(view.state) };
  const schemas = fieldSchemas(team);
  let fields = Object.keys(known).filter((field) => Object.hasOwn(schemas, field));
  for (;;) {
    try {
      return await assess(thread, Object.fromEntries(fields.map((field) => [field, known[field]])), language);
    } catch (error) {
      // A model wrote some of these. The refusal names those that are wrong, and the form asks for them instead.
      const named = error instanceof MootError && error.status === 422 ? error.message.split(/\W+/) : [];
      if (!fields.some((field) => named.includes(field))) throw error;
      fields = fields.filter((field) => !named.includes(field));
    }
  }
}
