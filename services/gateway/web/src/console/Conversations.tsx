import type { ConversationSummary, Conversations as Listing, Match } from "@moot/client";
import { Link } from "wouter";
import { moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { ClientName } from "./ClientName";
import { ChannelTag } from "./channels";
import { useKept } from "./kept";
import { Page } from "./Page";
import { Pager } from "./Pager";
import { useApi } from "./session";
import { Table } from "./Table";
import { useCommonWords } from "./words";
import "./search.css";

type Names = Record<string, string | undefined>;

const useWords = defineWords(
  {
    title: "Conversations",
    search: "Search conversations",
    hint: "Words, name or contact details",
    noMatch: "No conversation matches.",
    none: "There are no conversations yet.",
    untitled: "No message yet",
    status: "Status",
    active: "Latest activity",
    fork: "Fork",
    reduced:
      "The audit service is not answering, or is still building its index. Until then, search covers only titles, " +
      "teams and ids, the list is in the order of creation, and it does not show who waits.",
    heldBy: (name: string) => `Held by ${name}`,
    statuses: {
      needs_person: "Asks for a person",
      missed: "Missed",
      needs_approval: "Needs approval",
      answering: "Answering",
      crew_working: "Crew at work",
      waits_for_user: "Waits for the client",
      waiting: "Waiting",
      idle: "Idle",
    } as Names,
    sources: {
      user: "Client",
      answer: "Answer",
      staff: "Staff",
      agent: "Agent",
      name: "Name",
      phone: "Phone",
      wechat: "WeChat",
      email: "Email",
      title: "Title",
      team: "Team",
      id: "Id",
    } as Names,
  },
  {
    title: "对话",
    search: "搜索对话",
    hint: "内容、姓名、电话、微信号或邮箱",
    noMatch: "没有符合的对话。",
    none: "还没有对话。",
    untitled: "暂无消息",
    status: "状态",
    active: "最近活动",
    fork: "分支",
    reduced: "审计服务没有响应，或仍在建立索引。目前只能搜索标题、团队和编号，列表按创建时间排序，也不显示谁在等待。",
    heldBy: (name) => `${name} 已接管`,
    statuses: {
      needs_person: "请求人工",
      missed: "未接待",
      needs_approval: "待审批",
      answering: "回答中",
      crew_working: "小组工作中",
      waits_for_user: "等待客户",
      waiting: "等待中",
      idle: "空闲",
    },
    sources: {
      user: "客户",
      answer: "回答",
      staff: "员工",
      agent: "智能体",
      name: "姓名",
      phone: "电话",
      wechat: "微信",
      email: "邮箱",
      title: "标题",
      team: "团队",
      id: "编号",
    },
  },
  {
    title: "對話",
    search: "搜尋對話",
    hint: "內容、姓名、電話、微信號或電郵",
    noMatch: "沒有符合的對話。",
    none: "還未有對話。",
    untitled: "未有訊息",
    status: "狀態",
    active: "最近活動",
    fork: "分支",
    reduced: "審計服務沒有回應，或仍在建立索引。目前只能搜尋標題、團隊和編號，列表按建立時間排序，也不顯示誰在等候。",
    heldBy: (name) => `${name} 已接手`,
    statuses: {
      needs_person: "要求真人",
      missed: "未有接待",
      needs_approval: "待審批",
      answering: "回答中",
      crew_working: "小組工作中",
      waits_for_user: "等候客戶",
      waiting: "等候中",
      idle: "閒置",
    },
    sources: {
      user: "客戶",
      answer: "回答",
      staff: "職員",
      agent: "代理",
      name: "姓名",
      phone: "電話",
      wechat: "微信",
      email: "電郵",
      title: "標題",
      team: "團隊",
      id: "編號",
    },
  },
);

const PAGE = 50;
const TONES: Names = {
  needs_person: "warn",
  needs_approval: "warn",
  missed: "bad",
  held: "good",
  answering: "good",
  crew_working: "good",
};

export function Conversations() {
  const [words, common, language] = [useWords(), useCommonWords(), useLanguage()];
  const [{ q, offset }, setQuery] = useKept("conversations", { q: "", offset: 0 });
  const { data, error } = useApi<Listing>("/v1/conversations", { q, offset, limit: PAGE }, 2000);
  const search = (
    <input
      type="search"
      className="field search"
      aria-label={words.search}
      placeholder={words.hint}
      maxLength={200}
      value={q}
      onChange={({ target }) => setQuery({ q: target.value, offset: 0 })}
    />
  );
  return (
    <Page title={words.title} tools={search} error={error}>
      {data?.reduced && (
        <p role="status" className="callout warn">
          {words.reduced}
        </p>
      )}
      <Table
        label={words.title}
        rows={data?.conversations}
        keyOf={(row) => row.conversationId}
        empty={q.trim() ? words.noMatch : words.none}
        columns={{
          [common.conversation]: (row) => (
            <div className="listed">
              <Link href={`/conversations/${row.conversationId}`} className="lead-cell one-line" title={row.title}>
                {row.title || words.untitled}
              </Link>
              {row.matches?.map((match) => (
                <Excerpt key={match.parts.join("|") + match.source} match={match} />
              ))}
            </div>
          ),
          [common.client]: (row) => (
            <span>
              <ClientName userId={row.userId} /> <ChannelTag conversationId={row.conversationId} />
            </span>
          ),
          [words.status]: (row) => <Status row={row} />,
          [common.team]: (row) => row.team,
          [words.active]: (row) => <time>{moment(row.activeAt ?? row.updatedAt ?? row.createdAt, language)}</time>,
        }}
      />
      <Pager offset={offset} size={PAGE} next={data?.next} go={(offset) => setQuery({ q, offset })} />
    </Page>
  );
}

function Status({ row }: { row: ConversationSummary }) {
  const words = useWords();
  const status = row.status ?? (row.running ? "answering" : undefined);
  return (
    <span className="statuses">
      {status && (
        <span className={`tag ${TONES[status] ?? ""}`}>
          {row.heldBy ? words.heldBy(row.heldBy) : (words.statuses[status] ?? status)}
        </span>
      )}
      {row.sandbox && <span className="tag">{words.fork}</span>}
    </span>
  );
}

function Excerpt({ match: { source, parts } }: { match: Match }) {
  const words = useWords();
  return (
    <p className="excerpt small">
      <span className="muted">{words.sources[source] ?? source}</span>{" "}
      <bdi>{parts.map((part, place) => (place % 2 ? <mark key={place}>{part}</mark> : part))}</bdi>
    </p>
  );
}
