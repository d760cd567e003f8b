import type { TeamInfo } from "@moot/client";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { useStore } from "zustand";
import { defineWords } from "../text/words";
import { openThread } from "../thread/store";
import { Thread } from "../thread/Thread";
import { isSandbox, SandboxTag } from "./conversation/Fork";
import { Page } from "./Page";
import { moot, useTeams } from "./session";

const useWords = defineWords(
  {
    noWorker: "No live worker has this team.",
    inspect: "Inspect",
    chatWith: (team: string) => `Chat with ${team}`,
  },
  {
    noWorker: "没有运行中的工作进程加载这个团队。",
    inspect: "查看详情",
    chatWith: (team) => `与 ${team} 对话`,
  },
  {
    noWorker: "沒有運行中的工作程序載入這個團隊。",
    inspect: "查看詳情",
    chatWith: (team) => `與 ${team} 對話`,
  },
);

const APPROVES = ["user" as const, "operator" as const];

export function TeamChat({ name, id }: { name: string; id?: string }) {
  const words = useWords();
  const { data, error } = useTeams();
  const team = data?.teams.find((each) => each.name === name);
  if (team) return <Chat team={team} id={id} />;
  return (
    <Page title={name} error={error}>
      {data && <p className="empty">{words.noWorker}</p>}
    </Page>
  );
}

function Chat({ team, id }: { team: TeamInfo; id?: string }) {
  const [, navigate] = useLocation();
  const words = useWords();
  const open = () => openThread({ moot, team, conversationId: id, byOperator: true });
  const [{ thread, opened }, setShown] = useState(() => ({ thread: open(), opened: 0 }));
  useEffect(() => {
    if (id !== thread.getState().conversation?.id) setShown({ thread: open(), opened: opened + 1 });
  }, [id]);
  const conversationId = useStore(thread, ({ conversation }) => conversation?.id);
  useEffect(() => thread.getState().close, [thread]);
  useEffect(() => {
    if (conversationId) navigate(`/teams/${team.name}/chat/${conversationId}`, { replace: true });
  }, [conversationId, team.name, navigate]);
  const inspect = conversationId && (
    <Link href={`/conversations/${conversationId}`} className="button">
      {words.inspect}
    </Link>
  );
  return (
    <Page
      title={words.chatWith(team.name)}
      tools={
        <>
          {isSandbox(conversationId) && <SandboxTag />}
          {inspect}
        </>
      }
      fills
    >
      <div className="pane">
        <Thread key={opened} thread={thread} approves={APPROVES} />
      </div>
    </Page>
  );
}
