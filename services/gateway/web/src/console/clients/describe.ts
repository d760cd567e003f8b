import { viewOf } from "../../teamViews";
import { humanize, plainValue } from "../../text/format";
import { useLanguage, useWords } from "../../text/words";
import { useTeams } from "../session";

/** Gives a fact's label and value, as the first of these teams that has a view words them. */
export function useDescribe(names: string[]): (key: string, value: unknown) => [label: string, value: string] {
  const words = useWords();
  const language = useLanguage();
  const teams = useTeams().data?.teams.filter(({ name }) => names.includes(name));
  const view = teams?.map(viewOf).find(Boolean);
  return (key, value) => view?.describe(key, value, language) ?? [humanize(key), plainValue(value, words)];
}
