import { type ConversationRef, EMPTY_VIEW, fold, type MootEvent, runningAnswer, type View } from "@moot/client";
import { GitFork } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { viewOf } from "../../teamViews";
import { dollars, moment } from "../../text/format";
import { CrewPanel } from "../../thread/CrewPanel";
import { Entries } from "../../thread/Entries";
import { type Reading, ReadingContext } from "../../thread/reading";
import { Scroller } from "../../thread/Scroller";
import { Act } from "../Act";
import { Page } from "../Page";
import { moot, useIsAdmin, useTeams } from "../session";
import { HandoverBar } from "./HandoverBar";
import { RawEvents } from "./RawEvents";
import { Timeline } from "./Timeline";
import { useEvents } from "./useEvents";
import "./conversation.css";

const TABS = ["Timeline", "Events"] as const;

export function ConversationPage({ id }: { id: string }) {
  const conversation = useMemo(() => moot.conversation(id), [id]);
  const { events: all, error } = useEvents(conversation);
  const [at, setAt] = useState<number>();
  const [tab, setTab] = useState<(typeof TABS)[number]>("Timeline");
  const [, navigate] = useLocation();
  const admin = useIsAdmin();
  const events = at === undefined ? all : all.filter(({ seq }) => seq <= at);
  const view = useFold(events);
  const live = at === undefined;

  const created = all.find((event) => event.type === "conversation_created");
  const forked = all.findLast((event) => event.type === "conversation_forked");
  const teamView = viewOf(useTeams().data?.teams.find(({ name }) => name === created?.team));
  const reading = useMemo<Reading>(
    () => ({ conversation, teamView, approves: live ? ["operator"] : [] }),
    [conversation, teamView, live],
  );
  const cost = events.reduce((sum, event) => sum + ((event.type === "model_complete" && event.costUsd) || 0), 0);

  async function fork() {
    const made = await moot.http.request<ConversationRef>("POST", `${conversation.path}/fork`, {
      json: { at: view.seq },
    });
    navigate(`/conversations/${made.conversationId}`);
  }

  const tools = created && (
    <>
      {live && runningAnswer(view) && <Act does={() => conversation.cancel({ onlyTurn: true })}>Stop</Act>}
      {admin && forked && (
        <Link href={`/teams/${created.team}/chat/${id}`} className="button">
          Continue as the user
        </Link>
      )}
      {admin && (
        <Act does={fork} effect="fork">
          <GitFork /> Fork from event {view.seq}
        </Act>
      )}
    </>
  );
  return (
    <Page
      title={all.find((event) => event.type === "user_message")?.content || "Conversation"}
      tools={tools}
      error={error}
      fills
    >
      {created && (
        <p className="muted small">
          {created.team} · {moment(created.at)} · {dollars(cost)} · <code>{created.userId}</code> · <code>{id}</code>
          {forked && (
            <>
              {" · "}
              <Link href={`/conversations/${forked.fromConversationId}`}>Forked at event {forked.atSeq}</Link>
            </>
          )}
        </p>
      )}
      {all.length > 0 && <Slider shown={events.at(-1)} last={all.at(-1)?.seq ?? 1} live={live} onChange={setAt} />}
      <div className="split">
        <ReadingContext value={reading}>
          <div className="pane thread">
            {teamView && <teamView.Progress state={view.state} />}
            <CrewPanel crew={view.crew} />
            <Scroller label="Messages">
              <Entries entries={view.entries} />
            </Scroller>
            {live && created && <HandoverBar conversation={conversation} view={view} />}
          </div>
        </ReadingContext>
        <section className="stack">
          <div className="tabs">
            {TABS.map((name) => (
              <button key={name} type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
                {name}
              </button>
            ))}
          </div>
          {tab === "Timeline" ? <Timeline events={events} /> : <RawEvents events={events} onGoTo={setAt} />}
        </section>
      </div>
    </Page>
  );
}

/** Goes on from the last view when it can, so that a live answer does not refold the whole log for each word. */
function useFold(events: MootEvent[]): View {
  const last = useRef(EMPTY_VIEW);
  last.current = events.reduce(fold, last.current.seq <= (events.at(-1)?.seq ?? 0) ? last.current : EMPTY_VIEW);
  return last.current;
}

interface SliderProps {
  shown?: MootEvent;
  last: number;
  live: boolean;
  onChange: (at?: number) => void;
}

function Slider({ shown, last, live, onChange }: SliderProps) {
  return (
    <div className="slider">
      <input
        type="range"
        aria-label="As of event"
        min={1}
        max={last}
        value={shown?.seq ?? 1}
        onChange={({ target }) => onChange(target.valueAsNumber < last ? target.valueAsNumber : undefined)}
      />
      <span className="small">
        {shown?.seq} of {last} <code className="muted">{shown?.type}</code>
      </span>
      <button type="button" className={`tag ${live ? "good" : ""}`} onClick={() => onChange(undefined)}>
        {live ? "Live" : "Go live"}
      </button>
    </div>
  );
}
