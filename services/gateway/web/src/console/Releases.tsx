import type { Announcement, CanaryStatuses, Route, RouteTable, Workers } from "@moot/client";
import { Undo2 } from "lucide-react";
import { moment } from "../text/format";
import { useLanguage } from "../text/words";
import { Act } from "./Act";
import { Form } from "./Form";
import { Page } from "./Page";
import { Canaries, type Change } from "./releases/Canaries";
import { useReleaseWords } from "./releases/words";
import { moot, useApi } from "./session";
import { Table } from "./Table";

type Words = ReturnType<typeof useReleaseWords>;

export function Releases() {
  const words = useReleaseWords();
  const table = useApi<RouteTable>("/v1/routes", undefined, 3000);
  const canaries = useApi<CanaryStatuses>("/v1/routes/canaries", undefined, 3000);
  const { data, error } = useApi<Workers>("/v1/workers", undefined, 3000);
  async function change(path: string, json: object) {
    await moot.http.request("POST", path, { json });
    await Promise.all([table.mutate(), canaries.mutate()]);
  }
  return (
    <Page title={words.title} error={table.error ?? canaries.error ?? error}>
      <Canaries all={canaries.data?.canaries ?? []} change={change} />
      <h2>{words.routes}</h2>
      <Table
        label={words.routes}
        rows={table.data && Object.entries(table.data.routes ?? {})}
        keyOf={([target]) => target}
        empty={words.noRoutes}
        columns={{
          [words.target]: ([target]) => <strong>{target}</strong>,
          [words.goesTo]: ([, history]) => <span className="whole">{shares(history.at(-1), words)}</span>,
          [words.undo]: ([target, history]) => <Undo target={target} route={history.at(-1)} change={change} />,
          [words.history]: ([, history]) => <History history={history} />,
        }}
      />
      <Form
        submit={words.setRoute}
        does={async (field) =>
          change("/v1/routes", { target: field("target"), weights: weights(field("releases"), words) })
        }
      >
        <label className="labelled">
          {words.target}
          <input name="target" className="field" list="targets" placeholder={words.targetHint} required />
        </label>
        <label className="labelled">
          {words.releases}
          <input name="releases" className="field" placeholder="stable=90 v2=10" required />
        </label>
      </Form>
      <h2>{words.workers}</h2>
      <Table
        label={words.workers}
        rows={data?.workers}
        keyOf={({ workerId, release }) => workerId + release}
        empty={words.noWorkers}
        columns={{
          [words.service]: (worker) => worker.service,
          [words.release]: (worker) => <span className="tag">{worker.release}</span>,
          [words.teams]: (worker) => Object.keys(worker.teams ?? {}).join(", "),
          [words.process]: (worker) => <code className="muted">{`${worker.host} ${worker.pid}`}</code>,
        }}
      />
      <Suggestions workers={data?.workers ?? []} />
    </Page>
  );
}

function Undo({ target, route, change }: { target: string; route?: Route; change: Change }) {
  const words = useReleaseWords();
  if (!route || Object.keys(route.weights).length === 0) return null;
  const id = route.canary?.status === "running" ? route.canary.id : undefined;
  // A canary may roll itself back while the question is open, and a second rollback would go further.
  return (
    <Act
      key={id ?? route.at}
      confirm={words.sureToRollBack(target)}
      does={() => change(id ? "/v1/routes/canaries/stop" : "/v1/routes/rollback", { target, id })}
    >
      <Undo2 /> {words.rollBack}
    </Act>
  );
}

function History({ history }: { history: Route[] }) {
  const words = useReleaseWords();
  const language = useLanguage();
  const [last, ...earlier] = history.toReversed();
  const line = (route: Route) => words.changed(moment(route.at, language), route.by, route.rollback ?? false);
  return (
    <details>
      <summary className="whole">{last && line(last)}</summary>
      <p className="lines muted">
        {earlier.map((route) => `${line(route)}: ${shares(route, words)}`).join("\n") || words.nothingEarlier}
      </p>
    </details>
  );
}

/** For the fields of both forms. */
function Suggestions({ workers }: { workers: Announcement[] }) {
  const targets = ({ service, teams }: Announcement) => [service, ...Object.keys(teams ?? {})];
  const runningTurns = workers.filter(({ service }) => service === "coordinator" || service === "specialists");
  const lists = {
    targets: workers.flatMap(targets),
    "turn-targets": runningTurns.flatMap(targets),
    "live-releases": runningTurns.map(({ release }) => release),
  };
  return Object.entries(lists).map(([id, values]) => (
    <datalist key={id} id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  ));
}

function shares(route: Route | undefined, words: Words): string {
  const weights = Object.entries(route?.weights ?? {});
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return (
    weights.map(([release, weight]) => `${release} ${+((100 * weight) / total).toFixed(1)}%`).join(", ") ||
    words.noOwnRoute
  );
}

/** As `moot route set` takes them. */
function weights(text: string, words: Words): Record<string, number> {
  const parts = text
    .normalize("NFKC")
    .replace(/\s*=\s*/g, "=")
    .split(/[\s,]+/)
    .filter(Boolean);
  const pairs = parts.map((part) => {
    const [, release, weight = "100"] = /^([^=]+)(?:=(\d+)%?)?$/.exec(part) ?? [];
    if (!release) throw new Error(words.notAWeight(part));
    return [release, Number(weight)] as const;
  });
  if (new Map(pairs).size < pairs.length) throw new Error(words.namedTwice);
  return Object.fromEntries(pairs);
}
