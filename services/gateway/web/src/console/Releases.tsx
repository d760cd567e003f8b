import type { Route, RouteTable, Workers } from "@moot/client";
import { Undo2 } from "lucide-react";
import { moment } from "../text/format";
import { Act } from "./Act";
import { Form } from "./Form";
import { Page } from "./Page";
import { moot, useApi } from "./session";
import { Table } from "./Table";

export function Releases() {
  const table = useApi<RouteTable>("/v1/routes", undefined, 3000);
  const { data, error } = useApi<Workers>("/v1/workers", undefined, 3000);
  const targets = new Set(data?.workers.flatMap(({ service, teams }) => [service, ...Object.keys(teams ?? {})]));
  async function change(path: string, json: object) {
    await moot.http.request("POST", path, { json });
    await table.mutate();
  }
  return (
    <Page title="Releases" error={table.error ?? error}>
      <h2>Routes</h2>
      <Table
        label="Routes"
        rows={table.data && Object.entries(table.data.routes ?? {})}
        keyOf={([target]) => target}
        empty="There are no routes, so all work goes to the release “stable”."
        columns={{
          Target: ([target]) => <strong>{target}</strong>,
          "Goes to": ([, history]) => <span className="whole">{shares(history.at(-1))}</span>,
          Undo: ([target, history]) =>
            Object.keys(history.at(-1)?.weights ?? {}).length > 0 && (
              <Act
                confirm={`New turns of ${target} go where they went before. Running turns finish.`}
                does={() => change("/v1/routes/rollback", { target })}
              >
                <Undo2 /> Roll back
              </Act>
            ),
          History: ([, history]) => <History history={history} />,
        }}
      />
      <Form
        submit="Set route"
        does={async (field) => change("/v1/routes", { target: field("target"), weights: weights(field("releases")) })}
      >
        <label className="labelled">
          Target
          <input name="target" className="field" list="targets" placeholder="service, team or team/agent" required />
        </label>
        <label className="labelled">
          Releases
          <input name="releases" className="field" placeholder="stable=90 canary=10" required />
        </label>
        <datalist id="targets">
          {[...targets].map((target) => (
            <option key={target} value={target} />
          ))}
        </datalist>
      </Form>
      <h2>Live workers</h2>
      <Table
        label="Live workers"
        rows={data?.workers}
        keyOf={({ workerId, release }) => workerId + release}
        empty="No worker is live."
        columns={{
          Service: (worker) => worker.service,
          Release: (worker) => <span className="tag">{worker.release}</span>,
          Teams: (worker) => Object.keys(worker.teams ?? {}).join(", "),
          Process: (worker) => <code className="muted">{`${worker.host} ${worker.pid}`}</code>,
        }}
      />
    </Page>
  );
}

function History({ history }: { history: Route[] }) {
  const [last, ...earlier] = history.toReversed();
  const line = (route: Route) => `${moment(route.at)}, ${route.rollback ? "rolled back" : "set"} by ${route.by}`;
  return (
    <details>
      <summary className="whole">{last && line(last)}</summary>
      <p className="lines muted">
        {earlier.map((route) => `${line(route)}: ${shares(route)}`).join("\n") || "Nothing earlier."}
      </p>
    </details>
  );
}

function shares(route?: Route): string {
  const weights = Object.entries(route?.weights ?? {});
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return (
    weights.map(([release, weight]) => `${release} ${+((100 * weight) / total).toFixed(1)}%`).join(", ") ||
    "No route of its own"
  );
}

/** As `moot route set` takes them. */
function weights(text: string): Record<string, number> {
  const parts = text
    .replace(/\s*=\s*/g, "=")
    .split(/[\s,]+/)
    .filter(Boolean);
  const pairs = parts.map((part) => {
    const [, release, weight = "100"] = /^([^=]+)(?:=(\d+)%?)?$/.exec(part) ?? [];
    if (!release) throw new Error(`“${part}” is not RELEASE or RELEASE=WEIGHT, with a whole number.`);
    return [release, Number(weight)] as const;
  });
  if (new Map(pairs).size < pairs.length) throw new Error("A release is named twice.");
  return Object.fromEntries(pairs);
}
