import {
  type OpenWait,
  type OpenWaits,
  route,
  type ScheduleStatus,
  type ScheduleStatuses,
  type WaitOutcome,
} from "@moot/client";
import { useState } from "react";
import { Link } from "wouter";
import { moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { Act } from "./Act";
import { ClientName, useClientName } from "./ClientName";
import { Page } from "./Page";
import { moot, useApi } from "./session";
import { Table } from "./Table";
import { useCommonWords } from "./words";

const useWords = defineWords(
  {
    title: "Waits and schedules",
    schedules: "Schedules",
    schedule: "Schedule",
    noSchedules: "No team has a schedule.",
    when: "When",
    last: "Last",
    next: "Next",
    action: "Action",
    pausedBy: (name: string) => `Paused by ${name}`,
    pause: "Pause",
    resume: "Resume",
    pauses: (name: string, team: string) => `${name} of ${team} does not fire until it is resumed.`,
    resumes: (name: string, team: string) => `${name} of ${team} fires again, from its next time.`,
    waits: "Waits",
    noWaits: "No flow, question or scheduled message is waiting.",
    waitsFor: "Waits for",
    since: "Since",
    until: "Until",
    ended: (outcome: string) => `It had already ended (${outcome}).`,
    kinds: { question: "Answer", signal: "Signal", sleep: "Sleep", message: "Scheduled message" } as Record<
      string,
      string
    >,
    cancel: { message: "Cancel message", flow: "Cancel flow", turn: "Cancel turn" },
    cancels: (client: string, team: string) => `This cancels it for ${client} with ${team}, for good.`,
  },
  {
    title: "等待与定时任务",
    schedules: "定时任务",
    schedule: "定时任务",
    noSchedules: "没有团队设置定时任务。",
    when: "时间",
    last: "上次",
    next: "下次",
    action: "操作",
    pausedBy: (name) => `${name} 已暂停`,
    pause: "暂停",
    resume: "恢复",
    pauses: (name, team) => `${team} 的 ${name} 在恢复前不会再触发。`,
    resumes: (name, team) => `${team} 的 ${name} 将从下一个时间起继续触发。`,
    waits: "等待",
    noWaits: "没有等待中的流程、问题或定时消息。",
    waitsFor: "等待内容",
    since: "开始",
    until: "截止",
    ended: (outcome) => `此前已经结束（${outcome}）。`,
    kinds: { question: "回答", signal: "信号", sleep: "休眠", message: "定时消息" },
    cancel: { message: "取消消息", flow: "取消流程", turn: "取消轮次" },
    cancels: (client, team) => `这会永久取消 ${client} 在 ${team} 的这一项。`,
  },
  {
    title: "等候與排程",
    schedules: "排程",
    schedule: "排程",
    noSchedules: "沒有團隊設定排程。",
    when: "時間",
    last: "上次",
    next: "下次",
    action: "操作",
    pausedBy: (name) => `${name} 已暫停`,
    pause: "暫停",
    resume: "恢復",
    pauses: (name, team) => `${team} 的 ${name} 在恢復前不會再觸發。`,
    resumes: (name, team) => `${team} 的 ${name} 將由下一個時間起繼續觸發。`,
    waits: "等候",
    noWaits: "沒有等候中的流程、問題或排程訊息。",
    waitsFor: "等候內容",
    since: "開始",
    until: "截止",
    ended: (outcome) => `之前已經結束（${outcome}）。`,
    kinds: { question: "回答", signal: "訊號", sleep: "休眠", message: "排程訊息" },
    cancel: { message: "取消訊息", flow: "取消流程", turn: "取消回合" },
    cancels: (client, team) => `這會永久取消 ${client} 在 ${team} 的這一項。`,
  },
);

const QUOTED_CHARS = 200;

export function Waits() {
  const words = { ...useCommonWords(), ...useWords() };
  const language = useLanguage();
  // Of this page and those before it. A page's length in the list is known only to the gateway.
  const [offsets, setOffsets] = useState([0]);
  const waits = useApi<OpenWaits>("/v1/waits", { offset: offsets.at(-1) }, 3000);
  const schedules = useApi<ScheduleStatuses>("/v1/schedules", undefined, 3000);
  const next = waits.data?.next;
  const cancel = (wait: OpenWait) => async () => {
    const path = route`/v1/conversations/${wait.conversationId}/waits/${wait.waitId}`;
    const { outcome } = await moot.http.request<WaitOutcome>("DELETE", path);
    if (outcome !== "cancelled") throw new Error(words.ended(outcome));
    await waits.mutate();
  };
  const change = (schedule: ScheduleStatus, verb: "pause" | "resume") => async () => {
    await moot.http.request("POST", route`/v1/schedules/${schedule.team}/${schedule.name}/${verb}`);
    await schedules.mutate();
  };
  const describe = ({ kind, detail = "" }: OpenWait) =>
    [words.kinds[kind] ?? kind, detail.slice(0, QUOTED_CHARS)].filter(Boolean).join(": ");
  return (
    <Page title={words.title} error={waits.error ?? schedules.error}>
      <h2>{words.schedules}</h2>
      <Table
        label={words.schedules}
        rows={schedules.data?.schedules}
        keyOf={({ team, name }) => `${team}/${name}`}
        empty={words.noSchedules}
        columns={{
          [words.schedule]: ({ name, message }) => <strong title={message}>{name}</strong>,
          [words.team]: ({ team }) => team,
          [words.when]: ({ cron, timezone }) => (
            <>
              <code>{cron}</code> {timezone}
            </>
          ),
          [words.last]: ({ last }) =>
            last && <Link href={`/conversations/${last.conversationId}`}>{moment(last.at, language)}</Link>,
          [words.next]: ({ nextAt, pausedBy }) =>
            nextAt ? (
              <time>{moment(nextAt, language)}</time>
            ) : (
              <span className="tag warn">{words.pausedBy(pausedBy ?? "")}</span>
            ),
          [words.action]: (each) =>
            each.pausedBy ? (
              <Act key="resume" confirm={words.resumes(each.name, each.team)} does={change(each, "resume")}>
                {words.resume}
              </Act>
            ) : (
              <Act key="pause" confirm={words.pauses(each.name, each.team)} does={change(each, "pause")}>
                {words.pause}
              </Act>
            ),
        }}
      />
      <h2>{words.waits}</h2>
      <Table
        label={words.waits}
        rows={waits.data?.waits}
        keyOf={({ conversationId, waitId }) => `${conversationId}/${waitId}`}
        empty={words.noWaits}
        columns={{
          [words.waitsFor]: (wait) => (
            <Link href={`/conversations/${wait.conversationId}`} className="lead-cell one-line" title={wait.detail}>
              {describe(wait)}
            </Link>
          ),
          [words.team]: ({ team, flow }) => (flow ? `${team} · ${flow}` : team),
          [words.client]: ({ userId }) => <ClientName userId={userId} />,
          [words.since]: ({ since }) => <time>{moment(since, language)}</time>,
          [words.until]: ({ until }) => until && <time>{moment(until, language)}</time>,
          [words.action]: (wait) => <Cancel wait={wait} described={describe(wait)} does={cancel(wait)} />,
        }}
      />
      <div className="row">
        {offsets.length > 1 && (
          <button type="button" className="button" onClick={() => setOffsets(offsets.slice(0, -1))}>
            {words.newer}
          </button>
        )}
        {next && (
          <button type="button" className="button" onClick={() => setOffsets([...offsets, next])}>
            {words.older}
          </button>
        )}
      </div>
    </Page>
  );
}

function Cancel({ wait, described, does }: { wait: OpenWait; described: string; does: () => Promise<void> }) {
  const words = useWords();
  const client = useClientName(wait.userId);
  return (
    <Act look="danger" confirm={`${words.cancels(client, wait.team)} ${described}`} does={does}>
      {words.cancel[subject(wait)]}
    </Act>
  );
}

function subject({ kind, flow }: OpenWait) {
  return kind === "message" ? "message" : flow ? "flow" : "turn";
}
