import { createContext, use } from "react";
import { en, type Words } from "./en";
import type { Language } from "./language";
import { zhHans } from "./zh-Hans";
import { zhHant } from "./zh-Hant";

const WORDS: Record<Language, Words> = { en, "zh-Hans": zhHans, "zh-Hant": zhHant };

export const LanguageContext = createContext<Language>("en");

export function useLanguage(): Language {
  return use(LanguageContext);
}

export function useWords(): Words {
  return WORDS[useLanguage()];
}

/** A hook that gives one screen's words in the reader's language. */
export function defineWords<W>(en: W, hans: NoInfer<W>, hant: NoInfer<W>): () => W {
  const words: Record<Language, W> = { en, "zh-Hans": hans, "zh-Hant": hant };
  return () => words[useLanguage()];
}
