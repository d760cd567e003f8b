import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { LANGUAGES, type Language, matchLanguage } from "../text/language";
import { defineWords, LanguageContext, useLanguage } from "../text/words";

const useWords = defineWords({ language: "Language" }, { language: "语言" }, { language: "語言" });

/** Until one is chosen, the console follows the browser. */
const useChoice = create<{ language?: Language }>()(persist(() => ({}), { name: "moot.console.language" }));

export function InChosenLanguage({ children }: { children: ReactNode }) {
  const language = useChoice((choice) => choice.language) ?? matchLanguage(navigator.languages);
  useEffect(() => document.documentElement.setAttribute("lang", language), [language]);
  return <LanguageContext value={language}>{children}</LanguageContext>;
}

export function LanguageSwitch() {
  return (
    <select
      className="field language"
      aria-label={useWords().language}
      value={useLanguage()}
      onChange={({ target }) => useChoice.setState({ language: target.value as Language })}
    >
      {Object.entries(LANGUAGES).map(([tag, name]) => (
        <option key={tag} value={tag} lang={tag}>
          {name}
        </option>
      ))}
    </select>
  );
}
