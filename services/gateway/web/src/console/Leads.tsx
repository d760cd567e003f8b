import { type Lead, type Leads as Listing, type Payments, route } from "@moot/client";
import { Download } from "lucide-react";
import { Link } from "wouter";
import { viewOf } from "../teamViews";
import { en } from "../text/en";
import { humanize, moment, money, plainValue } from "../text/format";
import { saveFile } from "../ui/saveFile";
import { Act } from "./Act";
import { Page } from "./Page";
import { moot, useApi, useIsAdmin, useTeams } from "./session";
import { Table } from "./Table";

export function Leads() {
  const leads = useApi<Listing>("/v1/leads", undefined, 15_000);
  const payments = useApi<Payments>("/v1/payments", undefined, 15_000);
  const admin = useIsAdmin();
  const record = (id: string) => async () => {
    await moot.http.request("POST", route`/v1/payments/${id}/record`);
    await Promise.all([payments.mutate(), leads.mutate()]);
  };
  const download = (
    <Act does={async () => saveFile(await moot.http.download("/v1/leads.csv"), "leads.csv")}>
      <Download /> Export CSV
    </Act>
  );
  return (
    <Page title="Leads" tools={download} error={leads.error ?? payments.error}>
      <Table
        label="Leads"
        rows={leads.data?.leads}
        keyOf={(lead) => `${lead.team} ${lead.userId}`}
        empty="Nobody has agreed to be contacted yet."
        columns={{
          Name: (lead) => <Link href={`/conversations/${lead.conversationId}`}>{lead.name || lead.userId}</Link>,
          Contact: ({ wechat, phone, email }) => (
            <p className="lines">{[wechat && `WeChat: ${wechat}`, phone, email].filter(Boolean).join("\n")}</p>
          ),
          Assessment: (lead) => <Assessment lead={lead} />,
          Paid: (lead) => lead.paid && <span className="tag good">Paid</span>,
          Recorded: (lead) => <time>{moment(lead.recordedAt)}</time>,
        }}
      />
      <h2>Payments</h2>
      <Table
        label="Payments"
        rows={payments.data && (payments.data.payments ?? [])}
        keyOf={(payment) => payment.paymentId}
        empty="There are no payments yet."
        columns={{
          Product: (payment) => <Link href={`/conversations/${payment.conversationId}`}>{payment.product}</Link>,
          Amount: (payment) => money(payment.amount, payment.currency, "en"),
          Created: (payment) => <time>{moment(payment.createdAt)}</time>,
          Status: ({ status = "open", paymentId }) => (
            <div className="row apart">
              <span className={`tag ${status === "paid" ? "good" : ""}`}>{humanize(status)}</span>
              {admin && status !== "paid" && (
                <Act
                  confirm="The user is told that you have the money. This cannot be undone."
                  does={record(paymentId)}
                >
                  Record as paid
                </Act>
              )}
            </div>
          ),
        }}
      />
    </Page>
  );
}

function Assessment({ lead }: { lead: Lead }) {
  const view = viewOf(useTeams().data?.teams.find(({ name }) => name === lead.team));
  const [verdict, ...rest] = (lead.assessment ?? "Not assessed").split("\n");
  const facts = Object.entries({ ...lead.profile, note: lead.note ?? undefined, consent: lead.consent });
  return (
    <details className="lead-cell">
      <summary>{verdict}</summary>
      <p className="lines muted">{rest.join("\n")}</p>
      <dl className="pairs">
        {facts
          .filter(([, value]) => value !== undefined)
          .map(([key, value]) => {
            const [label, text] = view?.describe(key, value, "en") ?? [humanize(key), plainValue(value, en)];
            return (
              <div key={key}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            );
          })}
      </dl>
    </details>
  );
}
