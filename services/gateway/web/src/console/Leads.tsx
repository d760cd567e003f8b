import type { Lead, Leads as Listing, Payments as PaymentList } from "@moot/client";
import { Download } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { moment } from "../text/format";
import { useLanguage } from "../text/words";
import { saveFile } from "../ui/saveFile";
import { useNow } from "../ui/useNow";
import { Act } from "./Act";
import { ClientName } from "./ClientName";
import { useDescribe } from "./clients/describe";
import { actOn, dayOf, isDue, writtenDay } from "./clients/due";
import { Payments } from "./clients/Payments";
import { RefusedNotifications } from "./clients/RefusedNotifications";
import { type ClientWords, useClientWords, wordFor } from "./clients/words";
import { Page } from "./Page";
import { Pager } from "./Pager";
import { moot, useApi, useName } from "./session";
import { Table } from "./Table";
import "./clients/clients.css";

const STATUSES = ["new", "contacted", "qualified", "won", "lost"];
/** No owner's name is a space. */
const NOBODY = " ";
const PAGE = 50;
const EVERY_MS = 15_000;

/** Outside the screen, so that it is the same on coming back from a client's page. */
const useFilters = create(() => ({ owner: "", status: "", due: false, sort: "next", offset: 0 }));

const keyOf = (lead: Lead) => `${lead.team} ${lead.userId}`;

function sortKey(lead: Lead, sort: string): string | undefined {
  const status = String(STATUSES.indexOf(lead.status ?? "new"));
  return { next: actOn(lead), owner: lead.owner ?? undefined, status }[sort];
}

/** Those without a value come last. Equals stay newest first. */
function sorted(leads: Lead[], sort: string, language: string): Lead[] {
  return leads.toSorted((a, b) => {
    const [first, second] = [sortKey(a, sort), sortKey(b, sort)];
    return first && second ? first.localeCompare(second, language) : Number(!first) - Number(!second);
  });
}

/** With what memory knows of them, which is too slow to ask of everybody. */
function useWhole(brief: Lead[]) {
  const ids = [...new Set(brief.map(({ userId }) => userId))].sort();
  const query = new URLSearchParams(ids.map((id) => ["userId", id]));
  const read = useApi<Listing>(ids.length > 0 && `/v1/leads?${query}`, undefined, EVERY_MS);
  return { ...read, byKey: new Map(read.data?.leads.map((lead) => [keyOf(lead), lead])) };
}

export function Leads() {
  const words = useClientWords();
  const language = useLanguage();
  const leads = useApi<Listing>("/v1/leads", { brief: true }, EVERY_MS);
  const [paymentsOffset, setPaymentsOffset] = useState(0);
  const payments = useApi<PaymentList>("/v1/payments", { offset: paymentsOffset, limit: PAGE }, EVERY_MS);
  const { owner, status, due, sort, offset: wanted } = useFilters();
  const today = dayOf(new Date(useNow(60_000)));
  const all = leads.data?.leads ?? [];
  const chosen = all.filter(
    (lead) => (!owner || owner === (lead.owner ?? NOBODY)) && (!status || status === lead.status),
  );
  const dueNow = chosen.filter((lead) => isDue(lead, today));
  const listed = sorted(due ? dueNow : chosen, sort, language);
  const offset = wanted < listed.length ? wanted : 0;
  const page = listed.slice(offset, offset + PAGE);
  const whole = useWhole(page);
  return (
    <Page title={words.leads} tools={<Export leads={all} />} error={leads.error ?? whole.error ?? payments.error}>
      <RefusedNotifications />
      {all.length > 0 && <Filters leads={all} dueCount={dueNow.length} />}
      <Table
        label={words.leads}
        rows={leads.data && page}
        keyOf={keyOf}
        empty={all.length > 0 ? words.noMatch : words.noLeads}
        columns={{
          [words.name]: (lead) => <ClientName userId={lead.userId} />,
          [words.contact]: (lead) => {
            const { wechat, phone, email } = whole.byKey.get(keyOf(lead)) ?? lead;
            const ways = [wechat && `${words.wechat}: ${wechat}`, phone, email];
            return <p className="lines">{ways.filter(Boolean).join("\n")}</p>;
          },
          [words.assessment]: (lead) => {
            const known = whole.byKey.get(keyOf(lead));
            return known && <Verdict lead={known} words={words} />;
          },
          [words.owner]: (lead) => lead.owner,
          [words.status]: (lead) => (
            <div className="row">
              <span className="tag whole">{wordFor(words.statuses, lead.status ?? "new")}</span>
              {lead.paid && <span className="tag good whole">{words.paymentStatuses.paid}</span>}
            </div>
          ),
          [words.nextDate]: (lead) => (lead.nextDate || lead.reminder) && <Next lead={lead} today={today} />,
          [words.recorded]: (lead) => <time>{moment(lead.recordedAt, language)}</time>,
        }}
      />
      <Pager
        offset={offset}
        size={PAGE}
        next={offset + PAGE < listed.length ? offset + PAGE : null}
        go={(to) => useFilters.setState({ offset: to })}
        labels={words.pages}
      />
      <h2>{words.payments}</h2>
      <Payments
        payments={payments.data && (payments.data.payments ?? [])}
        onChange={() => Promise.all([payments.mutate(), leads.mutate()])}
      />
      <Pager offset={paymentsOffset} size={PAGE} next={payments.data?.next} go={setPaymentsOffset} />
    </Page>
  );
}

function Filters({ leads, dueCount }: { leads: Lead[]; dueCount: number }) {
  const words = useClientWords();
  const me = useName();
  const filters = useFilters();
  const names = new Set([filters.owner, ...leads.map(({ owner }) => owner ?? "")]);
  const owners = [...names].filter((name) => name.trim() && name !== me).sort();
  const choice = (name: "owner" | "status" | "sort", options: string[][]) => (
    <select
      className="field"
      aria-label={words[name]}
      value={filters[name]}
      onChange={({ target }) => useFilters.setState({ [name]: target.value, offset: 0 })}
    >
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label ?? value}
        </option>
      ))}
    </select>
  );
  return (
    <div className="row lead-filters">
      <button
        type="button"
        className="button"
        aria-pressed={filters.due}
        onClick={() => useFilters.setState({ due: !filters.due, offset: 0 })}
      >
        {words.onlyDue(dueCount)}
      </button>
      {choice("owner", [
        ["", words.anyOwner],
        ...(me ? [[me, words.mine]] : []),
        [NOBODY, words.noOwner],
        ...owners.map((name) => [name]),
      ])}
      {choice("status", [["", words.anyStatus], ...Object.entries(words.statuses)])}
      {choice("sort", Object.entries(words.sorts))}
    </div>
  );
}

function Verdict({ lead, words }: { lead: Lead; words: ClientWords }) {
  if (lead.assessmentOutdated) return <span className="tag warn">{words.outdated}</span>;
  const verdict = lead.assessment?.split("\n")[0];
  return <span className={`lead-verdict ${verdict ? "" : "muted"}`}>{verdict ?? words.notAssessed}</span>;
}

function Next({ lead: { nextDate, reminder }, today }: { lead: Lead; today: string }) {
  const words = useClientWords();
  const language = useLanguage();
  return (
    <div className="row">
      {nextDate && <time>{writtenDay(nextDate, language)}</time>}
      {nextDate === today && <span className="tag warn whole">{words.today}</span>}
      {nextDate && nextDate < today && <span className="tag bad whole">{words.overdue}</span>}
      {reminder?.status === "due" && <span className="tag warn whole">{words.reminderStatuses.due}</span>}
      {reminder?.status === "scheduled" && (
        <span className="muted small">
          {words.reminder} <time>{writtenDay(dayOf(new Date(reminder.until)), language)}</time>
        </span>
      )}
    </div>
  );
}

function Export({ leads }: { leads: Lead[] }) {
  const words = useClientWords();
  const language = useLanguage();
  const describe = useDescribe([...new Set(leads.map(({ team }) => team))]);
  async function download() {
    const query = new URLSearchParams({ language, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone });
    const latest = (await moot.http.request<Listing>("GET", "/v1/leads", { query: { limit: 200 } })).leads;
    // A model chooses some of the fields, and an address has room for only so many.
    for (const field of [...new Set(latest.flatMap(({ profile }) => Object.keys(profile ?? {})))].slice(0, 100)) {
      query.append("label", `${field}=${describe(field, "")[0]}`);
    }
    saveFile(await moot.http.download(`/v1/leads.csv?${query}`), "leads.csv");
  }
  return (
    <Act does={download} downloads>
      <Download /> {words.exportCsv}
    </Act>
  );
}
