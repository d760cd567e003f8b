import type { Entry } from "@moot/client";
import { memo, type ReactNode } from "react";
import { money, plainValue } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { Guard } from "../ui/Guard";
import { ActionCard } from "./ActionCard";
import { AnswerMessage } from "./AnswerMessage";
import { ApprovalCard } from "./ApprovalCard";
import { aroundInterjections } from "./interjections";
import { aroundMail, MailMessage } from "./MailMessage";
import { PaymentCard } from "./PaymentCard";
import { QuestionCard } from "./question/QuestionCard";
import { useAgentName } from "./reading";
import { StaffMessage } from "./StaffMessage";
import { Stamp } from "./Stamp";
import { UserMessage } from "./UserMessage";
import "./entries.css";

export function Entries({ entries: all, below }: { entries: Entry[]; below?: (entry: Entry) => ReactNode }) {
  const entries = aroundMail(aroundInterjections(all));
  return (
    <div role="log" className="entries">
      {entries.map(
        (entry, index) =>
          !isSuperseded(entry, entries, index) && (
            <Guard key={entry.seq} fallback={null}>
              <EntryView entry={entry} />
              {below?.(entry)}
            </Guard>
          ),
      )}
    </div>
  );
}

/** A form is run again for each few answers, and a link may be offered again: only the last is shown. */
function isSuperseded(entry: Entry, entries: Entry[], index: number): boolean {
  const later = () => entries.slice(index + 1);
  // When staff join unasked, a request with no time to wait is stored with their arrival.
  if (entry.type === "handover_requested") return Date.parse(entry.expiresAt) <= Date.parse(entry.at);
  if (entry.type === "action_complete") {
    return later().some((other) => other.type === entry.type && other.toolName === entry.toolName);
  }
  if (entry.type === "payment_link_created") {
    return later().some((other) => other.type === entry.type && other.paymentId === entry.paymentId);
  }
  return false;
}

const EntryView = memo(function EntryView({ entry }: { entry: Entry }) {
  const words = useWords();
  const language = useLanguage();
  const nameOf = useAgentName();
  const aside = (text: string) => (
    <p className="aside">
      <span>{text}</span> <Stamp at={entry.at} by={"by" in entry ? entry.by : undefined} />
    </p>
  );
  switch (entry.type) {
    case "user_message":
      return <UserMessage content={entry.content} attachments={entry.attachments} stored={entry} />;
    case "answer":
      return <AnswerMessage answer={entry} />;
    case "question_asked":
      return <QuestionCard question={entry} />;
    case "wait_ended":
      return <UserMessage content={plainValue(entry.answer ?? null, words) || "–"} stored={entry} />;
    case "flow_ended":
      return aside(words.flowCancelled);
    case "handed_to":
      return aside(words.handedTo(nameOf(entry)));
    case "mail":
      return <MailMessage mail={entry} />;
    case "human_message":
      return <StaffMessage message={entry} />;
    case "action_complete":
      return <ActionCard action={entry} />;
    case "approval_requested":
      return <ApprovalCard approval={entry} />;
    case "payment_link_created":
      return <PaymentCard link={entry} />;
    case "payment_recorded":
      return aside(words.paymentReceived(money(entry.amount, entry.currency, language)));
    case "handover_requested":
      return aside(words.handoverRequested);
    case "handover_taken":
      return aside(words.handoverTaken);
    case "handover_ended":
      return aside(entry.message ?? words.handoverEnded);
  }
});
