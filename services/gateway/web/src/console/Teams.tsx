import type { TeamInfo } from "@moot/client";
import { MessagesSquare } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, useParams } from "wouter";
import { humanize } from "../text/format";
import { defineWords } from "../text/words";
import { Page } from "./Page";
import { useTeams } from "./session";
import { Table } from "./Table";

const Diagram = lazy(async () => ({ default: (await import("./Diagram")).Diagram }));

const useWords = defineWords(
  {
    teams: "Teams",
    public: "Public",
    private: "Not public",
    chat: "Chat with it",
    agents: "Agents",
    none: "It has no agents.",
    agent: "Agent",
    shownAs: "Shown as",
    does: "Does",
    definition: "Definition",
  },
  {
    teams: "团队",
    public: "公开",
    private: "不公开",
    chat: "开始对话",
    agents: "智能体",
    none: "这个团队没有智能体。",
    agent: "智能体",
    shownAs: "显示名称",
    does: "职责",
    definition: "定义",
  },
  {
    teams: "團隊",
    public: "公開",
    private: "不公開",
    chat: "開始對話",
    agents: "代理",
    none: "這個團隊沒有代理。",
    agent: "代理",
    shownAs: "顯示名稱",
    does: "職責",
    definition: "定義",
  },
);

export function Teams() {
  const words = useWords();
  const { data, error } = useTeams();
  const { name } = useParams<{ name?: string }>();
  const team = data?.teams.find((each) => each.name === name);
  if (team) return <Team team={team} />;
  return (
    <Page title={words.teams} error={error}>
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
  const words = useWords();
  return (
    <p className="row">
      <span className="tag">{humanize(team.mode)}</span>
      <span className={`tag ${team.public ? "good" : ""}`}>{team.public ? words.public : words.private}</span>
    </p>
  );
}

function Team({ team }: { team: TeamInfo }) {
  const words = useWords();
  const chat = (
    <Link href={`/teams/${team.name}/chat`} className="button primary">
      <MessagesSquare /> {words.chat}
    </Link>
  );
  return (
    <Page title={team.name} tools={chat}>
      <p>{team.description}</p>
      <Traits team={team} />
      <Suspense>{team.diagram && <Diagram source={team.diagram} />}</Suspense>
      <Table
        label={words.agents}
        rows={team.agents}
        keyOf={(agent) => agent.name}
        empty={words.none}
        columns={{
          [words.agent]: (agent) => <code>{agent.name}</code>,
          [words.shownAs]: (agent) => <span className="whole">{agent.displayName}</span>,
          [words.does]: (agent) => <p className="lead-cell">{agent.description}</p>,
        }}
      />
      <p className="muted small">
        {words.definition} <code>{team.hash}</code>
      </p>
    </Page>
  );
}
