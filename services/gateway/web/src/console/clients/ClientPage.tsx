import { type ClientRecord, MootError, type Reminder, route } from "@moot/client";
import { useId } from "react";
import { useSWRConfig } from "swr";
import { Link } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { moment } from "../../text/format";
import { useLanguage } from "../../text/words";
import { Problem } from "../../ui/Problem";
import { Act } from "../Act";
import { nameKey, useClientName } from "../ClientName";
import { ChannelTag } from "../channels";
import { Page } from "../Page";
import { moot, useApi, useName } from "../session";
import { useCommonWords } from "../words";
import { useDescribe } from "./describe";
import { Fields } from "./Fields";
import { Notes } from "./Notes";
import { Payments } from "./Payments";
import { useClientWords, wordFor } from "./words";
import "./clients.css";

/** A request about this client. The page then shows the record that it answers with. */
export type Send = (method: string, path: string, json?: unknown) => Promise<unknown>;

export function ClientPage() {
  // The router's own parameter is half decoded, and an id may hold any character.
  const written = useHashLocation()[0].slice("/clients/".length);
  const userId = new URLSearchParams(`id=${written.replaceAll("+", "%2B")}`).get("id") ?? "";
  return <Client key={userId} userId={userId} />;
}

/** `beside` a conversation, it has no page of its own. */
export function Client({ userId, beside }: { userId: string; beside?: boolean }) {
  const words = useClientWords();
  const common = useCommonWords();
  const cache = useSWRConfig();
  const path = route`/v1/clients/${userId}`;
  const { data: client, error, mutate } = useApi<ClientRecord>(path, undefined, 5000);
  const fallback = useClientName(userId);
  const send: Send = async (method, rest, json) => {
    await mutate(await moot.http.request<ClientRecord>(method, path + rest, { json }), { revalidate: false });
    void cache.mutate(nameKey(userId));
  };
  const unknown = error instanceof MootError && error.status === 404;
  if (!client || unknown) {
    const empty = <p className="empty">{unknown ? words.unknownClient : common.loading}</p>;
    if (beside) return error && !unknown ? <Problem error={error} /> : empty;
    return (
      <Page title={fallback} error={unknown ? undefined : error}>
        {empty}
      </Page>
    );
  }
  const teams = [...new Set(client.conversations.map(({ team }) => team))];
  const followed = [...new Set([...teams, ...client.leads.map(({ team }) => team)])];
  const content = (
    <>
      <div className="client">
        <div className="stack">
          {client.reminders.length > 0 && <Reminders reminders={client.reminders} send={send} onChange={mutate} />}
          <Fields
            title={words.contact}
            save={(changes) => send("PATCH", "", changes)}
            fields={{
              name: { label: words.name, value: client.name, input: { maxLength: 200 } },
              phone: { label: words.phone, value: client.phone, input: { type: "tel", maxLength: 100 } },
              wechat: { label: words.wechat, value: client.wechat, input: { maxLength: 100 } },
              email: { label: words.email, value: client.email, input: { type: "email", maxLength: 254 } },
            }}
          />
          {followed.map((team) => (
            <FollowUp key={team} client={client} team={team} named={followed.length > 1} send={send} />
          ))}
          <Notes client={client} teams={teams} send={send} />
        </div>
        <div className="stack">
          <Known client={client} teams={followed} />
          <Conversations client={client} />
        </div>
      </div>
      <h2>{words.payments}</h2>
      <Payments payments={client.payments} ofOneClient onChange={mutate} />
    </>
  );
  if (beside) return content;
  return (
    <Page title={client.name ?? fallback} tools={<code className="muted wrapping">{userId}</code>} error={error}>
      {content}
    </Page>
  );
}

function FollowUp({ client, team, named, send }: { client: ClientRecord; team: string; named: boolean; send: Send }) {
  const words = useClientWords();
  const list = useId();
  const lead = client.leads.find((each) => each.team === team);
  const owners = new Set([useName(), ...client.changes.flatMap(({ owner, by }) => [owner, by])].filter(Boolean));
  return (
    <Fields
      title={named ? `${words.followUp} · ${team}` : words.followUp}
      save={(changes) => send("PATCH", "", { ...changes, team })}
      fields={{
        owner: { label: words.owner, value: lead?.owner, input: { list, maxLength: 100 } },
        status: { label: words.status, value: lead?.status ?? "new", options: words.statuses },
        nextDate: { label: words.nextDate, value: lead?.nextDate, input: { type: "date", max: "9999-12-31" } },
      }}
    >
      <datalist id={list}>
        {[...owners].map((owner) => (
          <option key={owner}>{owner}</option>
        ))}
      </datalist>
      {lead?.note && <Quoted label={words.firstCall} text={lead.note} />}
      {lead?.consent ? (
        <Quoted label={words.consent} text={lead.consent} />
      ) : (
        <p className="muted small">{words.noConsent}</p>
      )}
    </Fields>
  );
}

function Quoted({ label, text }: { label: string; text: string }) {
  return (
    <p className="small lines wrapping">
      <span className="muted">{label}</span>
      <br />
      {text}
    </p>
  );
}

function Reminders(props: { reminders: Reminder[]; send: Send; onChange: () => Promise<unknown> }) {
  const words = useClientWords();
  const language = useLanguage();
  const { reminders, send, onChange } = props;
  const withdraw = ({ conversationId, waitId }: Reminder) =>
    moot.http.request("DELETE", route`/v1/conversations/${conversationId}/waits/${waitId}`).finally(onChange);
  const shown = reminders.filter(({ status }, index) => index === 0 || status === "due" || status === "scheduled");
  return (
    <section className="card stack" aria-label={words.reminder}>
      <h2>{words.reminder}</h2>
      {shown.map((each) => {
        const { status = "scheduled", waitId, team } = each;
        return (
          <div key={waitId} className="stack tight">
            <div className="row apart">
              <span className="row">
                <span className={`tag ${status === "due" ? "warn" : ""}`}>
                  {wordFor(words.reminderStatuses, status)}
                </span>
                <time>{moment(each.until, language)}</time>
              </span>
              {status === "due" && (
                <Act does={() => send("PATCH", "", { reminded: waitId, team })}>{words.markFollowedUp}</Act>
              )}
              {status === "scheduled" && (
                <Act confirm={words.withdrawQuestion} does={() => withdraw(each)}>
                  {words.withdraw}
                </Act>
              )}
            </div>
            {status === "due" && <p className="warn small">{words.reminderDue}</p>}
            <p className="small">{each.content}</p>
            <Quoted label={words.consent} text={each.consent} />
          </div>
        );
      })}
    </section>
  );
}

function Known({ client: { facts, assessment }, teams }: { client: ClientRecord; teams: string[] }) {
  const words = useClientWords();
  const language = useLanguage();
  const describe = useDescribe(teams);
  if (!facts) return <p className="callout warn">{words.memoryDown}</p>;
  return (
    <>
      <section className="card stack" aria-label={words.assessment}>
        <div className="row">
          <h2>{words.assessment}</h2>
          {assessment && <time className="muted small">{moment(assessment.savedAt, language)}</time>}
          {assessment?.outdated && <span className="tag warn">{words.outdated}</span>}
        </div>
        <p className={`lines wrapping small ${assessment && !assessment.outdated ? "" : "muted"}`}>
          {assessment ? describe(assessment.key, assessment.value)[1] : words.notAssessed}
        </p>
      </section>
      <section className="card stack" aria-label={words.facts}>
        <h2>{words.facts}</h2>
        {facts.length === 0 && <p className="muted small">{words.noFacts}</p>}
        <dl className="pairs">
          {facts.map(({ key, value, by }) => {
            const [label, text] = describe(key, value);
            return (
              <div key={key}>
                <dt>{label}</dt>
                <dd>
                  {text} {by && <span className="tag warn">{words.givenBy(by)}</span>}
                </dd>
              </div>
            );
          })}
        </dl>
      </section>
    </>
  );
}

function Conversations({ client }: { client: ClientRecord }) {
  const words = useClientWords();
  const language = useLanguage();
  return (
    <section className="card stack" aria-label={words.conversations}>
      <h2>{words.conversations}</h2>
      <ul className="plain-list client-list">
        {client.conversations.map(({ conversationId, title, team, createdAt }) => (
          <li key={conversationId}>
            <Link href={`/conversations/${conversationId}`} className="wrapping">
              {title || words.untitled}
            </Link>
            <p className="muted small">
              <time>{moment(createdAt, language)}</time> · {team} <ChannelTag conversationId={conversationId} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
