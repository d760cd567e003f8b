import type { AffectedClient, AffectedTurn, Impact as Found, SourceNames } from "@moot/client";
import { Download } from "lucide-react";
import { type SubmitEvent, useId } from "react";
import { Link } from "wouter";
import { moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { saveFile } from "../ui/saveFile";
import { Act } from "./Act";
import { ClientName, clientPath } from "./ClientName";
import { useKept } from "./kept";
import { Page } from "./Page";
import { Pager } from "./Pager";
import { moot, useApi } from "./session";
import { useCommonWords } from "./words";
import "./search.css";

const useWords = defineWords(
  {
    title: "Who was affected",
    about: "When a rule turns out to be wrong, find the clients whose answers rested on it.",
    restedOn: "Rested on",
    kinds: { passage: "A passage", document: "A document", tool: "A tool", model: "A model", release: "A release" },
    words: "Words of its title or text",
    name: "Name",
    since: "First day",
    until: "Last day",
    find: "Find clients",
    csv: "Export CSV",
    counted: (clients: number, turns: number) =>
      `${clients} ${clients === 1 ? "client" : "clients"}, in ${turns} ${turns === 1 ? "turn" : "turns"}`,
    nobody: "No answer rested on it on those days.",
    unknown: "No answer on any day has rested on anything of that name. Check its spelling.",
    noContact: "No contact is known",
    wechat: "WeChat",
    noText: "A form, or a turn without a message",
    via: { context: "Given as context", search: "Found by a search", quoted: "Quoted" } as Record<string, string>,
    newer: "Previous",
    older: "Next",
  },
  {
    title: "受影响的客户",
    about: "发现某条规则有误时，在这里找出哪些客户得到的回答以它为依据。",
    restedOn: "回答的依据",
    kinds: { passage: "段落", document: "文档", tool: "工具", model: "模型", release: "版本" },
    words: "标题或正文中的文字",
    name: "名称",
    since: "开始日期",
    until: "结束日期",
    find: "查找客户",
    csv: "导出 CSV",
    counted: (clients, turns) => `${clients} 位客户，共 ${turns} 个轮次`,
    nobody: "这段时间没有回答以它为依据。",
    unknown: "从来没有回答以这个名称的内容为依据，请检查是否写对。",
    noContact: "没有联系方式",
    wechat: "微信",
    noText: "表单，或没有消息的轮次",
    via: { context: "作为背景资料", search: "搜索所得", quoted: "直接引用" },
    newer: "上一页",
    older: "下一页",
  },
  {
    title: "受影響的客戶",
    about: "發現某條規則有誤時，在這裏找出哪些客戶得到的回答以它為依據。",
    restedOn: "回答的依據",
    kinds: { passage: "段落", document: "文件", tool: "工具", model: "模型", release: "版本" },
    words: "標題或內文中的文字",
    name: "名稱",
    since: "開始日期",
    until: "結束日期",
    find: "尋找客戶",
    csv: "匯出 CSV",
    counted: (clients, turns) => `${clients} 位客戶，共 ${turns} 個回合`,
    nobody: "這段期間沒有回答以它為依據。",
    unknown: "從來沒有回答以這個名稱的內容為依據，請檢查是否寫對。",
    noContact: "沒有聯絡方法",
    wechat: "微信",
    noText: "表格，或沒有訊息的回合",
    via: { context: "作為背景資料", search: "搜尋所得", quoted: "直接引用" },
    newer: "上一頁",
    older: "下一頁",
  },
);

const PAGE = 50;
const BLANK = { kind: "passage", name: "", since: "", until: "" };

function filterOf({ kind, name, since, until }: typeof BLANK): Record<string, string> {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return { [kind]: name, ...(since && { since }), ...(until && { until }), timezone: timeZone };
}

export function Impact() {
  const [words, common] = [useWords(), useCommonWords()];
  const [form, setForm] = useKept("impact form", BLANK);
  const [asked, setAsked] = useKept<{ filter?: Record<string, string>; offset: number }>("impact", { offset: 0 });
  const { filter, offset } = asked;
  const { data, error, mutate } = useApi<Found>(!!filter && "/v1/impact", { ...filter, offset, limit: PAGE });
  const names = useApi<SourceNames>("/v1/impact/names", { kind: form.kind, q: form.name }).data?.names;
  const listId = useId();
  const bound = (name: keyof typeof BLANK) => ({
    className: "field",
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [name]: target.value }),
  });
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    setAsked({ filter: filterOf(form), offset: 0 });
    void mutate();
  }
  async function download() {
    saveFile(await moot.http.download(`/v1/impact.csv?${new URLSearchParams(filter)}`), "impact.csv");
  }
  return (
    <Page title={words.title} error={error}>
      <p className="muted">{words.about}</p>
      <form className="fields impact" aria-label={words.find} onSubmit={onSubmit}>
        <label className="labelled">
          {words.restedOn}
          <select {...bound("kind")}>
            {Object.entries(words.kinds).map(([kind, name]) => (
              <option key={kind} value={kind}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label className="labelled wide">
          {form.kind === "passage" ? words.words : words.name}
          <input {...bound("name")} required maxLength={2000} list={listId} />
        </label>
        <datalist id={listId}>
          {names?.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <label className="labelled">
          {words.since}
          <input {...bound("since")} type="date" max={form.until} />
        </label>
        <label className="labelled">
          {words.until}
          <input {...bound("until")} type="date" />
        </label>
        <button type="submit" className="button primary">
          {words.find}
        </button>
      </form>
      {filter && !error && !data?.turnCount && (
        <p className="empty">{!data ? common.loading : data.unknown?.length ? words.unknown : words.nobody}</p>
      )}
      {!!data?.turnCount && (
        <div className="row apart">
          <h2>{words.counted(data.clientCount, data.turnCount)}</h2>
          <Act does={download} downloads>
            <Download /> {words.csv}
          </Act>
        </div>
      )}
      {data?.clients.map((client) => (
        <Client key={client.turns[0]?.conversationId} client={client} />
      ))}
      <Pager
        offset={offset}
        size={PAGE}
        next={data?.next}
        labels={words}
        go={(to) => setAsked({ filter, offset: to })}
      />
    </Page>
  );
}

function Client({ client: { userId, team, name, phone, wechat, email, turns } }: { client: AffectedClient }) {
  const [words, common] = [useWords(), useCommonWords()];
  const contact = [phone, wechat && `${words.wechat} ${wechat}`, email].filter(Boolean).join(" · ");
  return (
    <article className="card stack affected" aria-label={common.client}>
      <header className="row apart">
        <h3>{name ? <Link href={clientPath(userId)}>{name}</Link> : <ClientName userId={userId} />}</h3>
        <span className="small">
          {contact || <span className="muted">{words.noContact}</span>} <span className="muted">· {team}</span>
        </span>
      </header>
      <ul className="plain-list">
        {turns.map((turn) => (
          <Turn key={turn.conversationId + turn.turnId} turn={turn} />
        ))}
      </ul>
    </article>
  );
}

function Turn({ turn }: { turn: AffectedTurn }) {
  const [words, language] = [useWords(), useLanguage()];
  return (
    <li>
      <time className="muted small">{moment(turn.at, language)}</time>
      <div>
        <Link href={`/conversations/${turn.conversationId}`}>{turn.question || words.noText}</Link>
        {turn.restedOn.map(({ name, via }) => (
          <p key={name + via} className="muted small">
            {words.via[via] && `${words.via[via]} · `}
            {name}
          </p>
        ))}
      </div>
    </li>
  );
}
