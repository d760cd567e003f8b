import { EMPTY_VIEW, fold, type MootEvent, runningAnswer, type View } from "@moot/client";
import { useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import { viewOf } from "../../teamViews";
import { dollars, moment } from "../../text/format";
import { defineWords, useLanguage } from "../../text/words";
import { CrewPanel } from "../../thread/CrewPanel";
import { Entries } from "../../thread/Entries";
import { type Reading, ReadingContext } from "../../thread/reading";
import { Scroller } from "../../thread/Scroller";
import { Act } from "../Act";
import { ClientName } from "../ClientName";
import { ChannelTag } from "../channels";
import { Client } from "../clients/ClientPage";
import { Page } from "../Page";
import { moot, useIsAdmin, useMe, useTeams } from "../session";
import { useCommonWords } from "../words";
import { deliveriesIn, NotDelivered } from "./Deliveries";
import { ForkButtons, ForkMark } from "./Fork";
import { HandoverBar } from "./HandoverBar";
import { RawEvents } from "./RawEvents";
import { SaveCase } from "./SaveCase";
import { Timeline } from "./Timeline";
import { useEvents } from "./useEvents";
import "./conversation.css";

const useWords = defineWords(
  {
    timeline: "Timeline",
    events: "Events",
    messages: "Messages",
    stop: "Stop",
    backToChat: "Back to the chat",
    asOf: "As of event",
    position: (at: number, last: number) => `${at} of ${last}`,
    live: "Live",
    goLive: "Go live",
    notConnected: "Not connected",
  },
  {
    timeline: "时间线",
    events: "事件",
    messages: "消息",
    stop: "停止",
    backToChat: "返回聊天",
    asOf: "查看到事件",
    position: (at, last) => `${at} / ${last}`,
    live: "实时",
    goLive: "回到最新",
    notConnected: "未连接",
  },
  {
    timeline: "時間線",
    events: "事件",
    messages: "訊息",
    stop: "停止",
    backToChat: "返回聊天",
    asOf: "查看至事件",
    position: (at, last) => `${at} / ${last}`,
    live: "即時",
    goLive: "回到最新",
    notConnected: "未連線",
  },
);

const TABS = ["client", "timeline", "events"] as const;

export function ConversationPage({ id }: { id: string }) {
  const words = { ...useCommonWords(), ...useWords() };
  const language = useLanguage();
  const me = useMe();
  const conversation = useMemo(() => moot.conversation(id), [id]);
  const { events: all, error, connected } = useEvents(conversation);
  const [at, setAt] = useState<number>();
  const admin = useIsAdmin();
  const [tab, setTab] = useState<(typeof TABS)[number]>(admin ? "timeline" : "client");
  const events = at === undefined ? all : all.filter(({ seq }) => seq <= at);
  const view = useFold(events);
  const deliveries = deliveriesIn(events);
  const live = at === undefined;
  const decides = live && !me?.readOnly;

  const created = all.find((event) => event.type === "conversation_created");
  const forked = all.findLast((event) => event.type === "conversation_forked");
  const teamView = viewOf(useTeams().data?.teams.find(({ name }) => name === created?.team));
  const reading = useMemo<Reading>(
    () => ({ conversation, userId: view.userId, teamView, approves: decides ? ["operator"] : [] }),
    [conversation, view.userId, teamView, decides],
  );
  const working = runningAnswer(view) || view.crew.some(({ status }) => status === "working" || status === "waiting");
  const cost = events.reduce((sum, event) => sum + ((event.type === "model_complete" && event.costUsd) || 0), 0);

  const tools = created && (
    <>
      {live && working && <Act does={() => conversation.cancel({ onlyTurn: true })}>{words.stop}</Act>}
      {created.userId === me?.userId && !forked && (
        <Link href={`/teams/${created.team}/chat/${id}`} className="button">
          {words.backToChat}
        </Link>
      )}
      {admin && <SaveCase path={conversation.path} events={events} />}
      {admin && <ForkButtons id={id} team={created.team} at={view.seq} forked={forked} />}
    </>
  );
  return (
    <Page
      title={all.find((event) => event.type === "user_message")?.content || words.conversation}
      tools={tools}
      error={error}
      fills
    >
      {created && (
        <p className="muted small">
          <ClientName userId={created.userId} /> <ChannelTag conversationId={id} /> · {created.team} ·{" "}
          {moment(created.at, language)} · {dollars(cost)} · <code>{id}</code>
        </p>
      )}
      {forked && <ForkMark forked={forked} />}
      {all.length > 0 && (
        <Slider shown={events.at(-1)} last={all.at(-1)?.seq ?? 1} live={live} connected={connected} onChange={setAt} />
      )}
      <div className="split">
        <ReadingContext value={reading}>
          <div className="pane thread">
            {teamView && <teamView.Progress state={view.state} />}
            <CrewPanel crew={view.crew} />
            <Scroller label={words.messages}>
              <Entries
                entries={view.entries}
                below={(entry) => <NotDelivered entry={entry} deliveries={deliveries} />}
              />
            </Scroller>
            {live && created && <HandoverBar conversation={conversation} view={view} deliveries={deliveries} />}
          </div>
        </ReadingContext>
        <section className="stack">
          <div className="tabs">
            {TABS.map((name) => (
              <button key={name} type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
                {words[name]}
              </button>
            ))}
          </div>
          {tab === "client" && created && <Client userId={created.userId} beside />}
          {tab === "timeline" && <Timeline events={events} />}
          {tab === "events" && <RawEvents events={events} onGoTo={setAt} />}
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
  connected: boolean;
  onChange: (at?: number) => void;
}

function Slider({ shown, last, live, connected, onChange }: SliderProps) {
  const words = useWords();
  const [tone, label] = !connected ? ["warn", words.notConnected] : live ? ["good", words.live] : ["", words.goLive];
  return (
    <div className="slider">
      <input
        type="range"
        aria-label={words.asOf}
        min={1}
        max={last}
        value={shown?.seq ?? 1}
        onChange={({ target }) => onChange(target.valueAsNumber < last ? target.valueAsNumber : undefined)}
      />
      <span className="small">
        {words.position(shown?.seq ?? 1, last)} <code className="muted">{shown?.type}</code>
      </span>
      <button type="button" className={`tag ${tone}`} onClick={() => onChange(undefined)}>
        {label}
      </button>
    </div>
  );
}
