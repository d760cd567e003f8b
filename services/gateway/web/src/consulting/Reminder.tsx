import type { Conversation, Reminders } from "@moot/client";
import { BellRing } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import useSWR from "swr";
import { useStore } from "zustand";
import { defineWords, useLanguage } from "../text/words";
import type { ThreadStore } from "../thread/store";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { ACTION, type Assessment } from "./assessment";

export const REMIND = "remind_of_renewal";

const useWords = defineWords(
  {
    title: "Renewal reminder",
    offer: (day: string) => `Remind me on ${day}`,
    consent: (day: string) => `Remind me on ${day} to renew my visa. The firm may contact me about it.`,
    how: "How to reach you",
    ways: { wechat: "WeChat", phone: "Phone", email: "Email" },
    agree: "Agree and set the reminder",
    set: (day: string) => `We will remind you on ${day} to renew your visa.`,
    withdraw: "Cancel the reminder",
    withdrawn: "The reminder is cancelled.",
  },
  {
    title: "续签提醒",
    offer: (day) => `在 ${day} 提醒我`,
    consent: (day) => `请在 ${day} 提醒我续签。顾问可以为此联系我。`,
    how: "联系方式",
    ways: { wechat: "微信", phone: "电话", email: "邮箱" },
    agree: "同意并设置提醒",
    set: (day) => `我们会在 ${day} 提醒你续签。`,
    withdraw: "取消提醒",
    withdrawn: "提醒已取消。",
  },
  {
    title: "續簽提醒",
    offer: (day) => `在 ${day} 提醒我`,
    consent: (day) => `請在 ${day} 提醒我續簽。顧問可以為此聯絡我。`,
    how: "聯絡方法",
    ways: { wechat: "微信", phone: "電話", email: "電郵" },
    agree: "同意並設定提醒",
    set: (day) => `我們會在 ${day} 提醒你續簽。`,
    withdraw: "取消提醒",
    withdrawn: "提醒已取消。",
  },
);

type Way = "wechat" | "phone" | "email";
const INPUTS = { wechat: {}, phone: { type: "tel", pattern: "(\\D*\\d){7,}\\D*" }, email: { type: "email" } };

function useDay(): (at: string) => string {
  const language = useLanguage();
  return (at) => new Date(at.includes("T") ? at : `${at}T12:00`).toLocaleDateString(language, { dateStyle: "long" });
}

/** The reminder that the client has, set in any conversation, or else the offer of one after the form. */
export function Reminder({ thread }: { thread: ThreadStore }) {
  const words = useWords();
  const day = useDay();
  const { team, conversation, view } = useStore(thread);
  const { attempt, busy, error } = useAttempt();
  const [withdrawn, setWithdrawn] = useState(false);
  const offered = conversation && team.actions?.some(({ name }) => name === REMIND);
  // An answer may have set it, withdrawn it or been it.
  const answered = view.entries.findLast((entry) => entry.type === "answer" && entry.status !== "streaming")?.seq;
  const { data, mutate } = useSWR(
    offered && ["reminders", conversation.id, answered],
    () => conversation?.http.request<Reminders>("GET", `${conversation.path}/reminders`),
    { keepPreviousData: true },
  );
  if (!(offered && data)) return null;
  const form = view.entries.findLast((entry) => entry.type === "action_complete" && entry.toolName === ACTION);
  const assessment = form?.type === "action_complete" ? (form.output as Assessment) : undefined;
  const opens = assessment?.stay?.renewal_opens;
  const reminder = data.reminders.at(-1);
  const mayAsk = opens && new Date(`${opens}T00:00`) > new Date() && !reminder;
  const withdraw = async () => {
    for (const { conversationId, waitId } of data.reminders) {
      await conversation.http.request("DELETE", `/v1/conversations/${conversationId}/waits/${waitId}`);
    }
    setWithdrawn(true);
    await mutate();
  };
  if (!(reminder || mayAsk || withdrawn)) return null;
  return (
    <section className="card stack entry-card" aria-label={words.title}>
      <h3 className="row">
        <BellRing /> {words.title}
      </h3>
      {(reminder || withdrawn) && <p role="status">{reminder ? words.set(day(reminder.until)) : words.withdrawn}</p>}
      {reminder && (
        <button type="button" className="button" data-effect disabled={busy} onClick={() => attempt(withdraw)}>
          {words.withdraw}
        </button>
      )}
      {mayAsk && (
        <Request conversation={conversation} opens={opens} ends={assessment.profile.visa_expiry_date} onSet={mutate} />
      )}
      <Problem error={error} />
    </section>
  );
}

function Request(props: { conversation: Conversation; opens: string; ends: unknown; onSet: () => Promise<unknown> }) {
  const words = useWords();
  const language = useLanguage();
  const day = useDay()(props.opens);
  const { attempt, busy, error } = useAttempt();
  const [way, setWay] = useState<Way>();
  function onSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const given = { day: props.opens, stay_ends: props.ends, consent: words.consent(day) };
    const contact = Object.fromEntries(new FormData(event.currentTarget));
    void attempt(() => props.conversation.act(REMIND, { ...given, ...contact }, language).then(() => props.onSet()));
  }
  if (!way) {
    return (
      <button type="button" className="button" onClick={() => setWay(language === "zh-Hans" ? "wechat" : "phone")}>
        {words.offer(day)}
      </button>
    );
  }
  return (
    <form className="stack" onSubmit={onSubmit}>
      <p>{words.consent(day)}</p>
      <div className="row">
        <select className="field" aria-label={words.how} value={way} onChange={(e) => setWay(e.target.value as Way)}>
          {Object.entries(words.ways).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <input className="field" name={way} aria-label={words.ways[way]} required maxLength={100} {...INPUTS[way]} />
      </div>
      <button type="submit" className="button primary" data-effect disabled={busy}>
        {words.agree}
      </button>
      <Problem error={error} />
    </form>
  );
}
