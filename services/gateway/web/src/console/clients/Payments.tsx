import { type Payment, route } from "@moot/client";
import { Link } from "wouter";
import { moment, money } from "../../text/format";
import { useLanguage } from "../../text/words";
import { Act } from "../Act";
import { ClientName, useClientName } from "../ClientName";
import { moot, useIsAdmin } from "../session";
import { Table } from "../Table";
import { useCommonWords } from "../words";
import { useClientWords, wordFor } from "./words";

interface Props {
  payments: Payment[] | undefined;
  /** They are all one client's, whose page this is. */
  ofOneClient?: boolean;
  onChange: () => Promise<unknown>;
}

export function Payments({ payments, ofOneClient, onChange }: Props) {
  const words = useClientWords();
  const common = useCommonWords();
  const language = useLanguage();
  const saleOf = ({ userId, product }: Payment) => JSON.stringify([userId, product]);
  const paid = new Map(payments?.filter(({ status }) => status === "paid").map((each) => [saleOf(each), each]));
  return (
    <Table
      label={words.payments}
      rows={payments}
      keyOf={(payment) => payment.paymentId}
      empty={words.noPayments}
      columns={{
        ...(ofOneClient ? {} : { [common.client]: ({ userId }: Payment) => <ClientName userId={userId} /> }),
        [words.product]: (payment) => <Link href={`/conversations/${payment.conversationId}`}>{payment.product}</Link>,
        [words.amount]: (payment) => <span className="whole">{money(payment.amount, payment.currency, language)}</span>,
        [words.created]: (payment) => <time>{moment(payment.createdAt, language)}</time>,
        [words.status]: (payment) => <Status payment={payment} paid={paid.get(saleOf(payment))} onChange={onChange} />,
      }}
    />
  );
}

/** `paid` is a payment that this client has made for the same product. */
function Status({ payment, paid, onChange }: { payment: Payment; paid?: Payment; onChange: Props["onChange"] }) {
  const words = useClientWords();
  const language = useLanguage();
  const admin = useIsAdmin();
  const { status = "open", by, paidAt, repeats, closeProblem, expiresAt } = payment;
  const sale = `${useClientName(payment.userId)}, ${money(payment.amount, payment.currency, language)}`;
  // For a payment that is recorded already, this only closes the links.
  const record = (id: string) => () => moot.http.request("POST", route`/v1/payments/${id}/record`).finally(onChange);
  return (
    <div className="stack tight">
      <div className="row">
        <span className={`tag ${status === "paid" ? "good" : ""}`}>{words.paymentStatuses[status]}</span>
        {repeats && <span className="tag bad">{words.second}</span>}
        {by && paidAt && <span className="muted small">{words.paidBy(by, moment(paidAt, language))}</span>}
        {admin && !paid && (
          <Act confirm={words.recordQuestion(sale)} does={record(payment.paymentId)}>
            {words.recordPaid}
          </Act>
        )}
      </div>
      {repeats && <p className="bad small">{words.secondHint}</p>}
      {closeProblem && expiresAt && (
        <div className="row">
          <p role="status" className="warn small">
            {words.stillOpen(moment(expiresAt, language))} {wordFor(words.closeProblems, closeProblem)}
          </p>
          {admin && paid && <Act does={record((status === "paid" ? payment : paid).paymentId)}>{words.closeAgain}</Act>}
        </div>
      )}
    </div>
  );
}
