import type { Figures, Stats } from "@moot/client";
import { type ReactElement, useState } from "react";
import {
  Bar,
  BarChart,
  CartesianGrid,
  Legend,
  Line,
  LineChart,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { viewOf } from "../teamViews";
import { dollars, duration, humanize } from "../text/format";
import { useLanguage } from "../text/words";
import { ModelNotes } from "./ModelProblems";
import { useOverviewWords } from "./overviewWords";
import { Page } from "./Page";
import { useApi, useTeams } from "./session";
import { Table } from "./Table";
import "./overview.css";

const DAY_MS = 86_400_000;
const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
const STILL = { isAnimationActive: false };

export function Overview() {
  const words = useOverviewWords();
  const language = useLanguage();
  const [days, setDays] = useState(14);
  const [team, setTeam] = useState("");
  const teams = useTeams().data?.teams;
  const { data, error } = useApi<Stats>("/v1/stats", { days, team: team || undefined }, 30_000);
  const stages = Object.assign({}, ...(teams ?? []).map((each) => viewOf(each)?.words(language).stages));
  const filters = (
    <>
      <select className="field" aria-label={words.team} value={team} onChange={({ target }) => setTeam(target.value)}>
        <option value="">{words.allTeams}</option>
        {teams?.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select
        className="field"
        aria-label={words.period}
        value={days}
        onChange={({ target }) => setDays(Number(target.value))}
      >
        {[7, 14, 30, 90].map((count) => (
          <option key={count} value={count}>
            {words.lastDays(count)}
          </option>
        ))}
      </select>
    </>
  );
  return (
    <Page title={words.overview} tools={filters} error={error}>
      {data && (
        <>
          <Totals total={data.total} />
          <ModelNotes />
          <div className="charts">
            <Daily figures={data.by.day ?? {}} days={days} />
            <Funnel funnel={data.total.funnel} stages={stages} />
          </div>
          <div className="breakdowns">
            <Breakdown by="release" figures={data.by.release} />
            <Breakdown by="agent" figures={data.by.agent} />
          </div>
        </>
      )}
    </Page>
  );
}

const count = (value = 0) => value.toLocaleString("en");
const ratings = ({ ratedUp, ratedDown }: Figures) => `${count(ratedUp)} / ${count(ratedDown)}`;

function Totals({ total }: { total: Figures }) {
  const words = useOverviewWords();
  const figures = {
    [words.conversations]: count(total.conversations),
    [words.turns]: count(total.turns),
    [words.cost]: dollars(total.costUsd),
    [words.medianTurn]: total.latencyMs ? duration(total.latencyMs.p50) : "–",
    [words.cacheHits]: `${Math.round(total.cacheHitRate * 100)}%`,
    [words.failedTurns]: count(total.errors),
    [words.toolErrors]: count(total.failedToolCalls),
    [words.fallbacks]: count(total.fallbacks),
    [words.references]: count(total.referenceAnswers),
    [words.ratings]: ratings(total),
  };
  return (
    <dl className="totals ten">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name} className="card">
          <dt className="muted small">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Daily({ figures, days }: { figures: Record<string, Figures>; days: number }) {
  const words = useOverviewWords();
  const rows = Array.from({ length: days }, (_, index) => {
    const day = new Date(Date.now() - (days - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { costUsd: 0, errors: 0, ...figures[day], ...figures[day]?.latencyMs, day: day.slice(5) };
  });
  const frame = (format: (value: number) => string, allowDecimals = true) => (
    <>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="day" minTickGap={24} {...AXIS} />
      <YAxis width={64} tickFormatter={format} allowDecimals={allowDecimals} {...AXIS} />
      <Tooltip
        formatter={(value) => format(Number(value))}
        cursor={{ fill: "var(--hover)" }}
        contentStyle={{ background: "var(--card)", borderColor: "var(--line)", borderRadius: 9 }}
        {...STILL}
      />
    </>
  );
  return (
    <>
      <Chart title={words.costByDay}>
        <BarChart data={rows}>
          {frame(dollars)}
          <Bar dataKey="costUsd" name={words.cost} fill="var(--accent)" radius={3} {...STILL} />
        </BarChart>
      </Chart>
      <Chart title={words.latency}>
        <LineChart data={rows}>
          {frame(duration)}
          <Legend iconSize={9} />
          <Line dataKey="p50" name={words.median} stroke="var(--accent)" strokeWidth={2} connectNulls {...STILL} />
          <Line dataKey="p95" name={words.p95} stroke="var(--warn)" strokeWidth={2} connectNulls {...STILL} />
        </LineChart>
      </Chart>
      <Chart title={words.errors}>
        <BarChart data={rows}>
          {frame(String, false)}
          <Legend iconSize={9} />
          <Bar dataKey="errors" name={words.failedTurns} fill="var(--bad)" stackId="a" {...STILL} />
          <Bar dataKey="failedToolCalls" name={words.toolErrors} fill="var(--warn)" stackId="a" {...STILL} />
          <Bar dataKey="failedModelCalls" name={words.failedModelCalls} fill="var(--ink)" stackId="a" {...STILL} />
          <Bar dataKey="fallbacks" name={words.fallbacks} fill="var(--accent)" stackId="a" {...STILL} />
          <Bar dataKey="referenceAnswers" name={words.references} fill="var(--muted)" stackId="a" {...STILL} />
        </BarChart>
      </Chart>
    </>
  );
}

function Chart({ title, children }: { title: string; children: ReactElement }) {
  return (
    <figure className="card stack" aria-label={title}>
      <h2>{title}</h2>
      <ResponsiveContainer height={200}>{children}</ResponsiveContainer>
    </figure>
  );
}

function Funnel({ funnel, stages }: { funnel: Record<string, number>; stages: Record<string, string> }) {
  const words = useOverviewWords();
  const most = Math.max(0, ...Object.values(funnel));
  return (
    <figure className="card stack" aria-label={words.funnel}>
      <h2>{words.funnel}</h2>
      {most === 0 ? (
        <p className="muted">{words.noStage}</p>
      ) : (
        <dl className="funnel">
          {Object.keys({ ...stages, ...funnel }).map((stage) => (
            <div key={stage}>
              <dt>{stages[stage] ?? humanize(stage)}</dt>
              <dd>
                <span style={{ width: `${(85 * (funnel[stage] ?? 0)) / most}%` }} /> {funnel[stage] ?? 0}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </figure>
  );
}

function Breakdown({ by, figures = {} }: { by: "release" | "agent"; figures?: Record<string, Figures> }) {
  const words = useOverviewWords();
  return (
    <Table
      label={words[by].label}
      rows={Object.entries(figures).sort(([, a], [, b]) => b.costUsd - a.costUsd)}
      keyOf={([name]) => name}
      empty={words[by].empty}
      columns={{
        [words[by].name]: ([name]) => <strong>{name}</strong>,
        [words.runs]: ([, each]) => count(each.runs),
        [words.troubled]: ([, { troubledRuns }]) =>
          troubledRuns ? <span className="tag warn">{count(troubledRuns)}</span> : 0,
        [words.failed]: ([, each]) => count(each.failedRuns),
        [words.toolErrors]: ([, each]) => count(each.failedToolCalls),
        [words.fallbacks]: ([, each]) => count(each.fallbacks),
        [words.references]: ([, each]) => count(each.referenceAnswers),
        [words.ratings]: ([, each]) => ratings(each),
        [words.modelCalls]: ([, each]) => count(each.modelCalls),
        [words.median]: ([, each]) => each.latencyMs && duration(each.latencyMs.p50),
        [words.p95]: ([, each]) => each.latencyMs && duration(each.latencyMs.p95),
        [words.cost]: ([, each]) => dollars(each.costUsd),
      }}
    />
  );
}
