import { type OpenApproval, type OpenHandover, route, type UnresolvedItem } from "@moot/client";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { moment } from "../text/format";
import { useLanguage } from "../text/words";
import { changeDraft, useDraft } from "../thread/drafts";
import { Act } from "./Act";
import { ClientName } from "./ClientName";
import { ChannelTag, WhyUndelivered } from "./channels";
import { useInboxWords } from "./inboxWords";
import { Page } from "./Page";
import { moot, useName } from "./session";
import { TakeOver } from "./TakeOver";
import { needsSomebody, useInbox } from "./useInbox";
import { useCommonWords } from "./words";

export function Inbox() {
  const words = useInboxWords();
  const { data, error } = useInbox();
  const cards = new Map<string, [UnresolvedItem, ...UnresolvedItem[]]>();
  for (const item of data?.unresolved ?? []) {
    const key = item.conversationId + item.kind;
    cards.get(key)?.push(item) ?? cards.set(key, [item]);
  }
  const waiting = data?.handovers.filter(needsSomebody);
  const answered = data?.handovers.filter((open) => !needsSomebody(open)) ?? [];
  return (
    <Page title={words.inbox} error={error}>
      <h2>{words.approvals}</h2>
      {data?.approvals.length === 0 && <p className="empty brief">{words.noApprovals}</p>}
      {data?.approvals.map((open) => (
        <Approval key={open.conversationId + open.request.decisionId} open={open} />
      ))}
      <h2>{words.handovers}</h2>
      {waiting?.length === 0 && <p className="empty brief">{words.noHandovers}</p>}
      {waiting?.map((open) => (
        <Handover key={open.conversationId} open={open} />
      ))}
      <h2>{words.unresolved}</h2>
      {data && cards.size === 0 && <p className="empty brief">{words.noUnresolved}</p>}
      {[...cards].map(([key, items]) => (
        <Unresolved key={key} items={items} />
      ))}
      {data?.more ? <p className="muted">{words.more(data.more)}</p> : null}
      {answered.length > 0 && <h2>{words.withStaff}</h2>}
      {answered.map((open) => (
        <Handover key={open.conversationId} open={open} />
      ))}
    </Page>
  );
}

function Approval({ open }: { open: OpenApproval }) {
  const words = useInboxWords();
  const { mutate } = useInbox();
  const { decisionId, toolName, input, repeat, question, at, expiresAt } = open.request;
  const draft = `comment.${open.conversationId}.${decisionId}`;
  const comment = useDraft(draft).content;
  const decide = (approved: boolean) => async () => {
    const verdict = await moot
      .conversation(open.conversationId)
      .decide(decisionId, { approved, comment: comment || undefined });
    if (verdict !== (approved ? "approved" : "denied")) throw new Error(words.already[verdict] ?? verdict);
    changeDraft(draft, { content: "" });
    await mutate();
  };
  return (
    <Card title={toolName} of={open} at={at} expiresAt={expiresAt}>
      {question && <p>{question}</p>}
      {repeat && <p className="callout warn">{words.repeat}</p>}
      {open.inHandover && <p className="callout warn">{words.inHandover}</p>}
      <pre className="json">{JSON.stringify(input, null, 2)}</pre>
      <div className="row">
        <input
          className="field search"
          aria-label={words.comment}
          placeholder={words.commentHint}
          maxLength={2000}
          value={comment}
          onChange={({ target }) => changeDraft(draft, { content: target.value })}
        />
        <Act look="primary" does={decide(true)}>
          {words.approve}
        </Act>
        <Act does={decide(false)}>{words.decline}</Act>
      </div>
    </Card>
  );
}

function Handover({ open }: { open: OpenHandover }) {
  const words = useInboxWords();
  const [, navigate] = useLocation();
  const { conversationId, request, takenBy, unanswered, approved = [] } = open;
  const mine = useName() === takenBy;
  const page = `/conversations/${conversationId}`;
  // Staff who step in make a request that has no time to wait.
  const unasked = Date.parse(request.expiresAt) <= Date.parse(request.at);
  const title = request.reason || (unasked ? words.steppedIn : words.asked);
  return (
    <Card title={title} of={open} at={request.at} expiresAt={takenBy ? undefined : request.expiresAt}>
      {open.lastMessage && <blockquote>{open.lastMessage}</blockquote>}
      {approved.length > 0 && <p className="callout warn">{words.notRun(approved.join(", "))}</p>}
      <div className="row">
        {mine ? (
          <Link href={page} className={`button ${unanswered ? "primary" : ""}`}>
            {words.reply}
          </Link>
        ) : (
          <TakeOver
            conversationId={conversationId}
            holder={takenBy ?? undefined}
            urgent={!takenBy}
            onTaken={() => navigate(page)}
          />
        )}
        {takenBy && <span className="tag good">{mine ? words.heldByYou : words.heldBy(takenBy)}</span>}
        {!takenBy && request.leftBy && <span className="tag warn">{words.leftBy(request.leftBy)}</span>}
        {unanswered ? <span className="tag warn">{words.unanswered(unanswered)}</span> : null}
        {open.replyUnseen && <span className="tag">{words.notSeen}</span>}
      </div>
    </Card>
  );
}

/** One conversation's, of one kind. */
function Unresolved({ items }: { items: [UnresolvedItem, ...UnresolvedItem[]] }) {
  const words = useInboxWords();
  const [, navigate] = useLocation();
  const { data, mutate } = useInbox();
  const [first] = items;
  const { conversationId, kind } = first;
  const hasHandover = data?.handovers.some((open) => open.conversationId === conversationId);
  const [title = kind, meaning] = words.kinds[kind] ?? [];
  async function clear() {
    const json = { seqs: items.map(({ seq }) => seq) };
    await moot.http.request("POST", route`/v1/conversations/${conversationId}/dealt-with`, { json });
    await mutate();
  }
  return (
    <Card title={title} of={first} at={first.at}>
      <p className="muted small">{meaning}</p>
      {items.map(({ seq, text, failure }) => (
        <div key={seq} hidden={!text && !failure}>
          {text && <blockquote>{text}</blockquote>}
          {failure && (
            <p className="bad small">
              <WhyUndelivered failure={failure} />
            </p>
          )}
        </div>
      ))}
      <div className="row">
        {(kind === "missed" || (kind === "over_limit" && !hasHandover)) && (
          <TakeOver
            conversationId={conversationId}
            urgent
            onTaken={() => navigate(`/conversations/${conversationId}`)}
          />
        )}
        <Act does={clear}>{words.dealtWith}</Act>
      </div>
    </Card>
  );
}

interface CardProps {
  title: string;
  of: { conversationId: string; userId: string; team: string };
  at: string;
  expiresAt?: string;
  children: ReactNode;
}

function Card({ title, of, at, expiresAt, children }: CardProps) {
  const words = { ...useCommonWords(), ...useInboxWords() };
  const language = useLanguage();
  return (
    <article className="card stack inbox-card" aria-label={title}>
      <header className="row apart">
        <h3>
          <ClientName userId={of.userId} /> · {title}
        </h3>
        <span className="muted small">
          <ChannelTag conversationId={of.conversationId} /> {of.team} · {moment(at, language)} ·{" "}
          {expiresAt && `${words.expires(moment(expiresAt, language))} · `}
          <Link href={`/conversations/${of.conversationId}`}>{words.conversation}</Link>
        </span>
      </header>
      {children}
    </article>
  );
}
