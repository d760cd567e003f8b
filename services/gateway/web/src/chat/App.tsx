import { MootError } from "@moot/client";
import { useEffect } from "react";
import useSWRImmutable from "swr/immutable";
import { LanguageContext, useWords } from "../text/words";
import { ForVisitor, Problem } from "../ui/Problem";
import { Chat } from "./Chat";
import { OPTIONS } from "./host";
import { beginVisit } from "./visit";
import { useChosenLanguage } from "./visitor";

export function App() {
  const language = useChosenLanguage();
  useEffect(() => document.documentElement.setAttribute("lang", language), [language]);
  return (
    <LanguageContext value={language}>
      <ForVisitor value>
        <Arrival />
      </ForVisitor>
    </LanguageContext>
  );
}

function Arrival() {
  const words = useWords();
  const { data: visit, error, mutate } = useSWRImmutable("visit", beginVisit, { shouldRetryOnError: false });
  const asked = OPTIONS.get("team");
  const named = visit?.teams.find(({ name }) => name === (asked || visit.site.team));
  // The default team may not be loaded. If only one is, that is the one that a visitor came for.
  const team = named ?? (!asked && visit?.teams.length === 1 ? visit.teams[0] : undefined);
  if (visit && team) return <Chat visit={visit} team={team} />;
  if (!visit && !error) return <main className="centered muted">{words.loading}</main>;
  return (
    <main className="centered">
      <Problem error={error instanceof MootError && error.status === 401 ? words.signIn : (error ?? words.noTeam)} />
      <button type="button" className="button" onClick={() => mutate()}>
        {words.retry}
      </button>
    </main>
  );
}
