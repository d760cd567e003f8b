import { type Document, type Documents, type Passages, route } from "@moot/client";
import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useSWRConfig } from "swr";
import { defineWords } from "../text/words";
import { ExternalLink } from "../ui/ExternalLink";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { Act, Confirm, useAllowed } from "./Act";
import { Page } from "./Page";
import { moot, useApi, useIsAdmin, useTeams } from "./session";
import { Table } from "./Table";
import { useCommonWords } from "./words";

const useWords = defineWords(
  {
    knowledge: "Knowledge",
    old: (count: number) =>
      `${count === 1 ? "One document is" : `${count} documents are`} past the date for review. The rules may have changed since: check them against their sources before clients rely on them.`,
    documents: "Documents",
    none: "This team has no documents.",
    name: "Name",
    passages: "Passages",
    dated: "Dated",
    reviewAfter: "Review after",
    origin: "Origin",
    bundled: "Team folder",
    uploaded: "Uploaded",
    remove: "Remove",
    removes: (name: string) => `Agents will no longer find ${name}.`,
    notAdded: (name: string, why: string) => `${name} was not added: ${why}`,
    upload: "Upload",
    reading: "Reading…",
    replace: "Replace",
    replaces: (names: string) => `This team already has ${names}. Uploading replaces it, and the earlier text is lost.`,
    search: "Search the knowledge",
    searchHint: "Ask as a client would, to see what an agent finds",
    noMatch: "Nothing matches.",
    weak: "Weak match",
    score: "score",
  },
  {
    knowledge: "知识库",
    old: (count) => `有 ${count} 份文档已过复核日期。规定可能已有变动，请先核对来源，再提供给客户。`,
    documents: "文档",
    none: "这个团队还没有文档。",
    name: "名称",
    passages: "段落数",
    dated: "日期",
    reviewAfter: "复核日期",
    origin: "来源",
    bundled: "团队文件夹",
    uploaded: "已上传",
    remove: "移除",
    removes: (name) => `智能体将无法再找到 ${name}。`,
    notAdded: (name, why) => `未能添加 ${name}：${why}`,
    upload: "上传",
    reading: "读取中…",
    replace: "替换",
    replaces: (names) => `这个团队已有 ${names}。上传会替换它，原有内容将丢失。`,
    search: "搜索知识库",
    searchHint: "像客户那样提问，看看智能体能找到什么",
    noMatch: "没有匹配的内容。",
    weak: "相关度低",
    score: "得分",
  },
  {
    knowledge: "知識庫",
    old: (count) => `有 ${count} 份文件已過覆核日期。規定可能已有變動，請先核對來源，再提供給客戶。`,
    documents: "文件",
    none: "這個團隊還沒有文件。",
    name: "名稱",
    passages: "段落數",
    dated: "日期",
    reviewAfter: "覆核日期",
    origin: "來源",
    bundled: "團隊資料夾",
    uploaded: "已上載",
    remove: "移除",
    removes: (name) => `代理將無法再找到 ${name}。`,
    notAdded: (name, why) => `未能加入 ${name}：${why}`,
    upload: "上載",
    reading: "讀取中…",
    replace: "取代",
    replaces: (names) => `這個團隊已有 ${names}。上載會取代它，原有內容將會消失。`,
    search: "搜尋知識庫",
    searchHint: "像客戶那樣提問，看看代理會找到甚麼",
    noMatch: "沒有相符的內容。",
    weak: "相關度低",
    score: "分數",
  },
);

const UPLOAD_TIMEOUT_MS = 600_000;

export function Knowledge() {
  const words = { ...useCommonWords(), ...useWords() };
  const { data, error } = useTeams();
  const site = useApi<{ team: string }>("/v1/site").data;
  const [chosen, setChosen] = useState<string>();
  const names = data?.teams.map(({ name }) => name) ?? [];
  const team = site && (names.find((name) => name === (chosen ?? site.team)) ?? names[0]);
  const picker = (
    <select className="field" aria-label={words.team} value={team} onChange={({ target }) => setChosen(target.value)}>
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
  return (
    <Page title={words.knowledge} tools={picker} error={error}>
      {team && <Shelf key={team} path={route`/v1/teams/${team}/knowledge`} />}
    </Page>
  );
}

function Shelf({ path }: { path: string }) {
  const words = useWords();
  const admin = useIsAdmin();
  const { data, error, mutate } = useApi<Documents>(path);
  const today = new Date().toISOString().slice(0, 10);
  const isOld = ({ reviewAfter }: Document) => Boolean(reviewAfter && reviewAfter < today);
  const old = data?.documents.filter(isOld) ?? [];
  const cache = useSWRConfig();
  async function changed() {
    // The list comes once its documents can be searched.
    await mutate();
    await cache.mutate((key) => Array.isArray(key) && key[0] === `${path}/search`, undefined, { revalidate: true });
  }
  const remove = (name: string) => () => moot.http.request("DELETE", path, { query: { name } }).then(changed);
  return (
    <>
      {old.length > 0 && (
        <p role="alert" className="callout warn">
          {words.old(old.length)}
        </p>
      )}
      <Search path={path} />
      <div className="row apart">
        <h2>{words.documents}</h2>
        {admin && <Uploader path={path} onAdded={changed} />}
      </div>
      <Problem error={error} />
      <Table
        label={words.documents}
        rows={data?.documents.toSorted((a, b) => Number(a.bundled ?? false) - Number(b.bundled ?? false))}
        keyOf={({ name, bundled }) => `${bundled} ${name}`}
        empty={words.none}
        columns={{
          [words.name]: ({ name, warnings }) => (
            <div className="lead-cell">
              {name} <p className="lines warn small">{warnings?.join("\n")}</p>
            </div>
          ),
          [words.passages]: (each) => each.passages,
          [words.dated]: (each) => each.date && <time>{each.date}</time>,
          [words.reviewAfter]: (each) =>
            each.reviewAfter && <time className={isOld(each) ? "tag warn" : ""}>{each.reviewAfter}</time>,
          [words.origin]: ({ name, bundled }) =>
            bundled || !admin ? (
              <span className="muted">{bundled ? words.bundled : words.uploaded}</span>
            ) : (
              <Act look="danger" confirm={words.removes(name)} does={remove(name)}>
                {words.remove}
              </Act>
            ),
        }}
      />
    </>
  );
}

function Uploader({ path, onAdded }: { path: string; onAdded: () => Promise<unknown> }) {
  const picker = useRef<HTMLInputElement>(null);
  const { attempt, busy, error } = useAttempt();
  const words = useWords();
  const [clashing, setClashing] = useState<File[]>([]);
  async function offer(files: File[]) {
    // Asked now, since a colleague may have added one since the list was shown.
    const { documents } = await moot.http.request<Documents>("GET", path, { timeoutMs: UPLOAD_TIMEOUT_MS });
    const exists = (file: File) => documents.some(({ name, bundled }) => !bundled && name === file.name);
    try {
      await upload(files.filter((file) => !exists(file)));
    } finally {
      setClashing(files.filter(exists));
    }
  }
  async function upload(files: File[]) {
    const failures = [];
    for (const file of files) {
      try {
        await moot.http.request("POST", path, { file, query: { name: file.name }, timeoutMs: UPLOAD_TIMEOUT_MS });
      } catch (cause) {
        failures.push(words.notAdded(file.name, moot.http.explain(cause).message));
      }
    }
    await onAdded();
    if (failures.length > 0) throw new Error(failures.join(" "));
  }
  return (
    <div className="row">
      <Problem error={error} />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = "";
          void attempt(() => offer(files));
        }}
      />
      <button type="button" className="button" {...useAllowed(busy)} onClick={() => picker.current?.click()}>
        <Upload /> {busy ? words.reading : words.upload}
      </button>
      {clashing.length > 0 && (
        <Confirm
          question={words.replaces(clashing.map(({ name }) => name).join(", "))}
          onYes={() => attempt(() => upload(clashing))}
          onClose={() => setClashing([])}
        >
          {words.replace}
        </Confirm>
      )}
    </div>
  );
}

function Search({ path }: { path: string }) {
  const words = useWords();
  const [q, setQuery] = useState("");
  const { data, error } = useApi<Passages>(q.trim() !== "" && `${path}/search`, { q });
  return (
    <search className="stack">
      <input
        type="search"
        className="field"
        aria-label={words.search}
        placeholder={words.searchHint}
        maxLength={2000}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Problem error={error} />
      {data?.passages.length === 0 && <p className="empty">{words.noMatch}</p>}
      {data?.passages.map(({ title, source, url, text, score, relevant }) => (
        <article key={source + text} className="card stack passage">
          <header className="row apart">
            <h3>{title}</h3>
            <span className="row muted small">
              {relevant === false && <span className="tag warn">{words.weak}</span>}
              <ExternalLink href={url}>{source}</ExternalLink> · {words.score} {score.toFixed(2)}
            </span>
          </header>
          <Markdown>{text}</Markdown>
        </article>
      ))}
    </search>
  );
}
