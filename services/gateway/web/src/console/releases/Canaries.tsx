import type { Canary, CanaryStatus, Quota } from "@moot/client";
import { Square } from "lucide-react";
import { moment } from "../../text/format";
import { useLanguage } from "../../text/words";
import { Act } from "../Act";
import { Form } from "../Form";
import { Figures } from "./Figures";
import { useCanaryWords } from "./words";
import "./releases.css";

/** Posts a change, and reads the screen's data again. */
export type Change = (path: string, json: object) => Promise<void>;

const LIMITS = { stepMinutes: 10, conversations: 200, tolerance: 25, stallSeconds: 60 } as const;
const TONES: Record<string, string> = { running: "warn", promoted: "good", rolled_back: "bad" };

export function Canaries({ all, change }: { all: CanaryStatus[]; change: Change }) {
  const words = useCanaryWords();
  const earlier = all.filter(({ canary }) => canary.status !== "running");
  return (
    <>
      <h2>{words.canaries}</h2>
      <p className="muted">{words.about}</p>
      {all.map((each) => earlier.includes(each) || <Running key={each.canary.id} status={each} change={change} />)}
      <Start change={change} />
      {earlier.length > 0 && (
        <section className="card stack canary" aria-label={words.earlier}>
          <h3 className="muted small">{words.earlier}</h3>
          {earlier.map((each) => (
            <Ended key={each.canary.id} status={each} />
          ))}
        </section>
      )}
    </>
  );
}

function Running({ status: { target, canary, progress, at }, change }: { status: CanaryStatus; change: Change }) {
  const words = useCanaryWords();
  const until = new Date(Date.parse(at) + 60_000 * (canary.plan.stepMinutes ?? 0)).toISOString();
  const waits = words.waits(moment(until, useLanguage()));
  return (
    <section className="card stack canary" aria-label={target}>
      <header className="row apart">
        <span className="row">
          <Heading target={target} canary={canary} />
        </span>
        <Act
          confirm={words.sureToStop(canary.release, canary.incumbent)}
          does={() => change("/v1/routes/canaries/stop", { target, id: canary.id })}
        >
          <Square /> {words.stop}
        </Act>
      </header>
      <ol className="canary-steps" aria-label={words.steps}>
        {[...(canary.plan.steps ?? []), 100].map((share, index) => (
          <li key={share} aria-current={index === canary.step ? "step" : undefined}>
            {share}%
          </li>
        ))}
      </ol>
      <p>{progress ? waits[progress.waitsFor] : words.unjudged}</p>
      {progress && (
        <div className="canary-quotas small">
          <Filled release={canary.release} quota={progress.canary} />
          <Filled release={canary.incumbent} quota={progress.incumbent} />
        </div>
      )}
      <Figures canary={canary} figures={progress?.figures ?? canary.figures ?? []} />
    </section>
  );
}

function Filled({ release, quota: { seen, needed } }: { release: string; quota: Quota }) {
  const text = useCanaryWords().thisStep(release, seen, needed);
  return (
    <div>
      {text}
      <progress aria-label={text} value={seen} max={needed} />
    </div>
  );
}

function Ended({ status: { target, canary, by, at } }: { status: CanaryStatus }) {
  const words = useCanaryWords();
  const share = canary.plan.steps?.[canary.step ?? 0] ?? 0;
  const person = canary.cause || canary.status === "promoted" ? "" : by;
  return (
    <details>
      <summary className="row">
        <Heading target={target} canary={canary} />
        <span className="muted small">{words.ended(moment(at, useLanguage()), share, person)}</span>
      </summary>
      <Figures canary={canary} figures={canary.figures ?? []} />
    </details>
  );
}

function Heading({ target, canary }: { target: string; canary: Canary }) {
  const words = useCanaryWords();
  const { status = "", cause } = canary;
  return (
    <>
      <strong>{target}</strong>
      <span>{words.against(canary.release, canary.incumbent)}</span>
      <span className={`tag ${TONES[status] ?? ""}`}>
        {words.statuses[status] ?? status}
        {cause && ` · ${words.names[cause] ?? cause}`}
      </span>
    </>
  );
}

function Start({ change }: { change: Change }) {
  const words = useCanaryWords();
  const limits = Object.keys(LIMITS) as (keyof typeof LIMITS)[];
  async function start(field: (name: string) => string) {
    const shares = field("steps")
      .normalize("NFKC")
      .split(/[\s,、%]+/)
      .filter(Boolean);
    if (!shares.every((share) => /^\d+$/.test(share))) throw new Error(words.notShares);
    await change("/v1/routes/canaries", {
      target: field("target"),
      release: field("release"),
      ...(shares.length > 0 && { steps: shares.map(Number) }),
      ...Object.fromEntries(limits.filter(field).map((name) => [name, Number(field(name))])),
    });
  }
  return (
    <Form submit={words.start} does={start}>
      <label className="labelled">
        {words.where}
        <input name="target" className="field" list="turn-targets" required />
      </label>
      <label className="labelled">
        {words.newRelease}
        <input name="release" className="field" list="live-releases" required />
      </label>
      <details className="canary-plan">
        <summary className="small">{words.plan}</summary>
        <div className="fields">
          <label className="labelled">
            {words.steps}
            <input name="steps" className="field" placeholder="10, 25, 50" />
          </label>
          {limits.map((name) => (
            <label key={name} className="labelled">
              {words[name]}
              <input name={name} className="field" type="number" step="any" placeholder={String(LIMITS[name])} />
            </label>
          ))}
        </div>
      </details>
    </Form>
  );
}
