import { type Questions as Listing, MootError, route, type UnansweredQuestion } from "@moot/client";
import { type SubmitEvent, useState } from "react";
import { Link } from "wouter";
import { moment } from "../text/format";
import { defineWords, useLanguage } from "../text/words";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { Act, Confirm } from "./Act";
import { ClientName } from "./ClientName";
import { useKept } from "./kept";
import { Page } from "./Page";
import { Pager } from "./Pager";
import { moot, useApi, useMe } from "./session";
import { useCommonWords } from "./words";
import "./search.css";

const useWords = defineWords(
  {
    title: "Unanswered questions",
    card: "Unanswered question",
    reason: "Reason",
    all: "Every reason",
    reasons: {
      declined: "Declined",
      not_found: "Not in the knowledge",
      flagged: "Unverified or flagged",
      rated_down: "Rated down",
    } as Record<string, string>,
    none: "No question is waiting for an answer.",
    noText: "A turn without a message",
    told: "What the client was told",
    comment: "Comment on the rating",
    write: "Write an answer",
    dismiss: "Dismiss",
    sure: "Take this question off the list, with no answer?",
    question: "Question",
    answer: "Answer",
    caution: "Any client may be shown both. Take out names and personal details: erasing a client does not reach them.",
    add: "Add to the knowledge",
    discard: "Discard",
    answered: "The knowledge already has an answer from staff to this question. Replace it with yours?",
    replace: "Replace",
    added: (question: string) => `The answer to “${question}” is in the knowledge. This client has not been told.`,
  },
  {
    title: "待解答的问题",
    card: "待解答的问题",
    reason: "原因",
    all: "全部原因",
    reasons: { declined: "未作答", not_found: "知识库中没有", flagged: "未经核实或被标记", rated_down: "差评" },
    none: "没有待解答的问题。",
    noText: "没有消息的轮次",
    told: "当时给客户的回答",
    comment: "评价留言",
    write: "撰写答案",
    dismiss: "忽略",
    sure: "不作答，直接把这个问题移出列表？",
    question: "问题",
    answer: "答案",
    caution: "任何客户都可能看到问题和答案。请删去姓名和个人信息：清除客户数据时不会删除这些内容。",
    add: "加入知识库",
    discard: "放弃",
    answered: "知识库里已有员工为这个问题写的答案。要用你的答案替换吗？",
    replace: "替换",
    added: (question) => `“${question}”的答案已加入知识库，但尚未告知这位客户。`,
  },
  {
    title: "待解答的問題",
    card: "待解答的問題",
    reason: "原因",
    all: "全部原因",
    reasons: { declined: "未有作答", not_found: "知識庫內沒有", flagged: "未經核實或被標記", rated_down: "負評" },
    none: "沒有待解答的問題。",
    noText: "沒有訊息的回合",
    told: "當時給客戶的回答",
    comment: "評價留言",
    write: "撰寫答案",
    dismiss: "略過",
    sure: "不作答，直接把這條問題移出列表？",
    question: "問題",
    answer: "答案",
    caution: "任何客戶都可能看到問題和答案。請刪去姓名和個人資料：清除客戶資料時不會刪除這些內容。",
    add: "加入知識庫",
    discard: "放棄",
    answered: "知識庫內已有職員為這條問題撰寫的答案。要以你的答案取代嗎？",
    replace: "取代",
    added: (question) => `「${question}」的答案已加入知識庫，但尚未通知這位客戶。`,
  },
);

const PAGE = 20;

interface Draft {
  question: string;
  answer: string;
  replace?: boolean;
}

export function Questions() {
  const [words, common] = [useWords(), useCommonWords()];
  const [{ reason, offset }, setQuery] = useKept("questions", { reason: "", offset: 0 });
  const query = { reason: reason || undefined, offset, limit: PAGE };
  const { data, error, mutate } = useApi<Listing>("/v1/questions", query, 15_000);
  const [added, setAdded] = useState<string>();
  const filter = (
    <select
      className="field"
      aria-label={words.reason}
      value={reason}
      onChange={({ target }) => setQuery({ reason: target.value, offset: 0 })}
    >
      {Object.entries({ "": words.all, ...words.reasons }).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
  async function onResolved(question?: string) {
    setAdded(question);
    await mutate();
  }
  return (
    <Page title={words.title} tools={filter} error={error}>
      {added && (
        <p role="status" className="callout good">
          {words.added(added)}
        </p>
      )}
      {!data?.questions.length && !error && <p className="empty">{data ? words.none : common.loading}</p>}
      {data?.questions.map((each) => (
        <Card key={each.conversationId + each.turnId} item={each} onResolved={onResolved} />
      ))}
      <Pager offset={offset} size={PAGE} next={data?.next} go={(offset) => setQuery({ reason, offset })} />
    </Page>
  );
}

interface CardProps {
  item: UnansweredQuestion;
  onResolved: (question?: string) => Promise<void>;
}

function Card({ item, onResolved }: CardProps) {
  const [words, common, language] = [useWords(), useCommonWords(), useLanguage()];
  const me = useMe();
  const path = route`/v1/conversations/${item.conversationId}/questions/${item.turnId}`;
  const [draft, setDraft] = useKept<Draft | undefined>(path, undefined);
  async function add(written: Draft) {
    await moot.http.request("PUT", path, { json: written });
    await onResolved(written.question);
    setDraft(undefined);
  }
  async function dismiss() {
    await moot.http.request("DELETE", path);
    await onResolved();
  }
  return (
    <article className="card stack unanswered" aria-label={words.card}>
      <header className="row apart">
        <span className="statuses">
          {item.reasons.map((reason) => (
            <span key={reason} className={`tag ${reason === "rated_down" ? "bad" : "warn"}`}>
              {words.reasons[reason] ?? reason}
            </span>
          ))}
        </span>
        <span className="muted small">
          <ClientName userId={item.userId} /> · {item.team} · <time>{moment(item.at, language)}</time> ·{" "}
          <Link href={`/conversations/${item.conversationId}`}>{common.conversation}</Link>
        </span>
      </header>
      <h3 className="lines">{item.question || words.noText}</h3>
      {item.found.length > 0 && <p className="warn">{item.found.join("; ")}</p>}
      {item.comment && (
        <p className="lines">
          <span className="muted">{words.comment}</span> <bdi>{item.comment}</bdi>
        </p>
      )}
      {item.answer && (
        <details className="passage">
          <summary className="muted small">{words.told}</summary>
          <Markdown>{item.answer}</Markdown>
        </details>
      )}
      {draft && <AnswerForm draft={draft} setDraft={setDraft} add={add} />}
      {!draft && !me?.readOnly && (
        <div className="row">
          <button type="button" className="button" onClick={() => setDraft({ question: item.question, answer: "" })}>
            {words.write}
          </button>
          <Act does={dismiss} confirm={words.sure}>
            {words.dismiss}
          </Act>
        </div>
      )}
    </article>
  );
}

interface FormProps {
  draft: Draft;
  setDraft: (draft: Draft | undefined) => void;
  add: (draft: Draft) => Promise<void>;
}

function AnswerForm({ draft, setDraft, add }: FormProps) {
  const words = useWords();
  const { attempt, busy, error } = useAttempt();
  const [isAnswered, setAnswered] = useState(false);
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    void attempt(() =>
      add(draft).catch((error) => {
        if (!(error instanceof MootError && error.code === "already_answered")) throw error;
        setAnswered(true);
      }),
    );
  }
  const field = (name: "question" | "answer", rows: number, maxLength: number) => (
    <label className="labelled">
      {words[name]}
      <textarea
        className="field"
        required
        readOnly={busy}
        rows={rows}
        maxLength={maxLength}
        value={draft[name]}
        onChange={({ target }) => setDraft({ ...draft, [name]: target.value })}
      />
    </label>
  );
  return (
    <form className="stack" aria-label={words.write} onSubmit={onSubmit}>
      {field("question", 2, 500)}
      {field("answer", 5, 5000)}
      <p className="muted small">{words.caution}</p>
      <div className="row">
        <button type="submit" className="button primary" disabled={busy} data-effect>
          {words.add}
        </button>
        <button type="button" className="button" disabled={busy} data-effect onClick={() => setDraft(undefined)}>
          {words.discard}
        </button>
      </div>
      <Problem error={error} />
      {isAnswered && (
        <Confirm
          question={words.answered}
          onYes={() => void attempt(() => add({ ...draft, replace: true }))}
          onClose={() => setAnswered(false)}
        >
          {words.replace}
        </Confirm>
      )}
    </form>
  );
}
