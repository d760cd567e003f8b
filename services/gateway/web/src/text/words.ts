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
