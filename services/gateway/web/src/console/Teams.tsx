import type { TeamInfo } from "@moot/client";
import { MessagesSquare } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, useParams } from "wouter";
import { humanize } from "../text/format";
import { Page } from "./Page";
import { useTeams } from "./session";
import { Table } from "./Table";

const Diagram = lazy(async () => ({ default: (await import("./Diagram")).Diagram }));

export function Teams() {
  const { data, error } = useTeams();
  const { name } = useParams<{ name?: string }>();
  const team = data?.teams.find((each) => each.name === name);
  if (team) return <Team team={team} />;
  return (
    <Page title="Teams" error={error}>
      <div className="tiles">
        {data?.teams.map((each) => (
          <Link key={each.name} href={`/teams/${each.name}`} className="card stack team-card">
            <h2>{each.name}</h2>
            <p className="muted small">{each.description}</p>
            <Traits team={each} />
          </Link>
        ))}
      </div>
    </Page>
  );
}

function Traits({ team }: { team: TeamInfo }) {
  return (
    <p className="row">
      <span className="tag">{humanize(team.mode)}</span>
      <span className={`tag ${team.public ? "good" : ""}`}>{team.public ? "Public" : "Not public"}</span>
    </p>
  );
}

function Team({ team }: { team: TeamInfo }) {
  const chat = (
    <Link href={`/teams/${team.name}/chat`} className="button primary">
      <MessagesSquare /> Chat with it
    </Link>
  );
  return (
    <Page title={team.name} tools={chat}>
      <p>{team.description}</p>
      <Traits team={team} />
      <Suspense>{team.diagram && <Diagram source={team.diagram} />}</Suspense>
      <Table
        label="Agents"
        rows={team.agents}
        keyOf={(agent) => agent.name}
        empty="It has no agents."
        columns={{
          Agent: (agent) => <code>{agent.name}</code>,
          "Shown as": (agent) => <span className="whole">{agent.displayName}</span>,
          Does: (agent) => <p className="lead-cell">{agent.description}</p>,
        }}
      />
      <p className="muted small">
        Definition <code>{team.hash}</code>
      </p>
    </Page>
  );
}
