import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { type Language, matchLanguage } from "../text/language";
import { storageFor } from "../ui/storage";
import { OPTIONS } from "./host";

interface Visitor {
  token?: string;
  renewAt?: number;
  language?: Language;
  /** `of` names the user and the version of the firm's notice; `text` is what was shown. */
  accepted?: { of: string; text: string };
}

/** What this browser keeps between visits. */
export const useVisitor = create<Visitor>()(
  persist(() => ({}), { name: "moot.visitor", storage: createJSONStorage(() => storageFor("localStorage")) }),
);

// Otherwise one tab would write its old token over another's new one.
addEventListener("storage", () => useVisitor.persist.rehydrate());

/** What each user has open in this tab, so that a reload, of an embedding site too, comes back to it. */
export const useTab = create<Record<string, { conversationId?: string; team: string } | undefined>>()(
  persist(() => ({}), {
    name: `moot.tab.${OPTIONS.get("team") ?? ""}`,
    storage: createJSONStorage(() => storageFor("sessionStorage")),
  }),
);

export function useChosenLanguage(): Language {
  return (
    useVisitor(({ language }) => language) ?? matchLanguage([OPTIONS.get("language") ?? "", ...navigator.languages])
  );
}
