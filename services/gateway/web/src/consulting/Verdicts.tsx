import { Check, ChevronDown, CircleHelp, UserSearch, X } from "lucide-react";
import { ExternalLink } from "../ui/ExternalLink";
import { type Assessment, type Outcome, type Result, ranked, type Statement, TONES } from "./assessment";
import { useConsultingWords } from "./words";

const MARKS = {
  met: [Check, "good"],
  not_met: [X, "bad"],
  unknown: [CircleHelp, "muted"],
  needs_review: [UserSearch, "warn"],
} as const;

export function Verdicts({ assessment, onSettle }: { assessment: Assessment; onSettle: (scheme: string) => void }) {
  const words = useConsultingWords();
  const { results, near_misses, warnings, referrals, fees, notes, disclaimer } = assessment;
  return (
    <section className="stack verdicts" aria-label={words.results}>
      <h3>{words.results}</h3>
      {warnings.map((warning) => (
        <p key={warning} className="callout warn">
          {warning}
        </p>
      ))}
      {ranked(results).map((result) => (
        <VerdictCard
          key={result.scheme}
          result={result}
          nearMiss={near_misses.find(({ scheme }) => scheme === result.scheme)}
          onSettle={() => onSettle(result.scheme)}
        />
      ))}
      <details className="card verdict" open={referrals.length > 0}>
        <summary>
          <h4>{words.more}</h4> <ChevronDown />
        </summary>
        {[...referrals, fees, ...notes].map((statement) => (
          <Sourced key={statement.text} statement={statement} />
        ))}
      </details>
      <p className="muted small">{disclaimer}</p>
    </section>
  );
}

function VerdictCard({ result, nearMiss, onSettle }: { result: Result; nearMiss?: Statement; onSettle: () => void }) {
  const words = useConsultingWords();
  return (
    <details className="card verdict" aria-label={result.name} open={result.verdict === "eligible"}>
      <summary>
        <h4>{result.name}</h4>
        <span className={`tag ${TONES[result.verdict]}`}>{words.verdicts[result.verdict]}</span>
        <ChevronDown />
      </summary>
      <ul className="plain-list">
        {result.reasons.map((reason) => (
          <li key={reason.text}>
            <Mark outcome={reason.outcome} /> <Sourced statement={reason} />
          </li>
        ))}
      </ul>
      {result.criteria && (
        <ol className="plain-list criteria">
          {result.criteria.map(({ number, text, outcome }) => (
            <li key={number}>
              <Mark outcome={outcome} /> <p>{text}</p>
            </li>
          ))}
        </ol>
      )}
      {nearMiss && (
        <div className="callout">
          <strong>{words.nearMiss}</strong> <Sourced statement={nearMiss} />
        </div>
      )}
      {result.notes.map((note) => (
        <Sourced key={note.text} statement={note} className="muted" />
      ))}
      {result.verdict === "needs_info" && result.missing_fields.length > 0 && (
        <button type="button" className="button" onClick={onSettle}>
          {words.settle}
        </button>
      )}
    </details>
  );
}

function Mark({ outcome }: { outcome: Outcome }) {
  const [Icon, tone] = MARKS[outcome];
  const name = useConsultingWords().outcomes[outcome];
  return (
    <span role="img" aria-label={name} title={name} className={tone}>
      <Icon />
    </span>
  );
}

function Sourced({
  statement: { text, source, date, evidence },
  className,
}: {
  statement: Statement;
  className?: string;
}) {
  const words = useConsultingWords();
  return (
    <p className={className}>
      {text}{" "}
      <ExternalLink href={source} className="source">
        {evidence === "official" ? words.source : words.secondary} · {date}
      </ExternalLink>
    </p>
  );
}
