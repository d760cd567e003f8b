export const LANGUAGES = { "zh-Hans": "简体中文", "zh-Hant": "繁體中文", en: "English" };

export type Language = keyof typeof LANGUAGES;

/** The first of these language tags that the page speaks. */
export function matchLanguage(tags: readonly string[]): Language {
  for (const tag of tags) {
    if (/^(zh|yue)\b/i.test(tag)) return /hant|^yue|^zh-(hk|tw|mo)/i.test(tag) ? "zh-Hant" : "zh-Hans";
    if (/^en\b/i.test(tag)) break;
  }
  return "en";
}
