import type { Approval } from "@moot/client";
import { ShieldQuestion } from "lucide-react";
import { humanize, moment, plainValue } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { useReading } from "./reading";
import { Stamp } from "./Stamp";

export function ApprovalCard({ approval }: { approval: Approval }) {
  const words = useWords();
  const language = useLanguage();
  const { conversation, approves } = useReading();
  const { attempt, busy, error } = useAttempt();
  const { verdict, decided, approver, input } = approval;
  const decide = (approved: boolean) => attempt(async () => conversation?.decide(approval.decisionId, { approved }));
  return (
    <section className="card stack entry-card">
      <h3 className="row">
        <ShieldQuestion /> {approver === "user" ? words.approvalNeeded : words.staffApprovalNeeded}
      </h3>
      <p>{approval.question ?? humanize(approval.toolName)}</p>
      {input && !approval.question && <p className="muted small">{plainValue(input, words)}</p>}
      <div className="row">
        {verdict && <span className={`tag ${verdict === "approved" ? "good" : ""}`}>{words.verdict[verdict]}</span>}
        {decided && <Stamp at={decided.at} by={decided.by} />}
        {!verdict && approves.includes(approver) && (
          <>
            <button type="button" className="button primary" data-effect disabled={busy} onClick={() => decide(true)}>
              {words.approve}
            </button>
            <button type="button" className="button" data-effect disabled={busy} onClick={() => decide(false)}>
              {words.deny}
            </button>
          </>
        )}
        {!verdict && <span className="muted small">{words.until(moment(approval.expiresAt, language))}</span>}
      </div>
      {decided?.comment && <q className="small">{decided.comment}</q>}
      {approval.held && <p className="warn small">{words.runsAfterHandover}</p>}
      <Problem error={error} />
    </section>
  );
}
