import { type ConversationForked, type ConversationRef, route } from "@moot/client";
import { GitFork } from "lucide-react";
import { Link, useLocation } from "wouter";
import { defineWords } from "../../text/words";
import { Act } from "../Act";
import { moot } from "../session";

const useWords = defineWords(
  {
    fork: (seq: number) => `Fork from event ${seq}`,
    withEffects: "Fork with real effects",
    confirm:
      "In the new fork every tool really runs: it may record a lead, open a payment link or change your own systems.",
    goOn: "Continue as the user",
    forkedAt: (seq: number) => `Forked at event ${seq}`,
    sandbox: "Sandbox",
    unseen: "The client cannot see it, and it has its own copy of their memory.",
    noEffects: "Tools with effects are not run.",
    allEffects: "Every tool really runs.",
    someEffects: (tools: string) => `These tools really run: ${tools}.`,
  },
  {
    fork: (seq) => `从事件 ${seq} 创建分支`,
    withEffects: "创建有实际效果的分支",
    confirm: "新分支中的所有工具都会真正运行：可能登记线索、生成付款链接，或改动你们自己的系统。",
    goOn: "以客户身份继续",
    forkedAt: (seq) => `分支自事件 ${seq}`,
    sandbox: "沙盒",
    unseen: "客户看不到它，它使用客户记忆的独立副本。",
    noEffects: "有实际效果的工具不会运行。",
    allEffects: "所有工具都会真正运行。",
    someEffects: (tools) => `这些工具会真正运行：${tools}。`,
  },
  {
    fork: (seq) => `從事件 ${seq} 建立分支`,
    withEffects: "建立有實際效果的分支",
    confirm: "新分支中的所有工具都會真正運行：可能登記潛在客戶、產生付款連結，或改動你們自己的系統。",
    goOn: "以客戶身份繼續",
    forkedAt: (seq) => `分支自事件 ${seq}`,
    sandbox: "沙盒",
    unseen: "客戶看不到它，它使用客戶記憶的獨立副本。",
    noEffects: "有實際效果的工具不會運行。",
    allEffects: "所有工具都會真正運行。",
    someEffects: (tools) => `這些工具會真正運行：${tools}。`,
  },
);

interface Props {
  id: string;
  team: string;
  /** The last event to copy. */
  at: number;
  forked?: ConversationForked;
}

/** The console makes only sandboxes. Real effects are offered once the operator is in one. */
export function ForkButtons({ id, team, at, forked }: Props) {
  const words = useWords();
  const [, navigate] = useLocation();
  async function fork(runTools: string[]) {
    const json = { at, sandbox: true, runTools };
    const made = await moot.http.request<ConversationRef>("POST", route`/v1/conversations/${id}/fork`, { json });
    navigate(`/conversations/${made.conversationId}`);
  }
  return (
    <>
      {forked && (
        <Link href={`/teams/${team}/chat/${id}`} className="button">
          {words.goOn}
        </Link>
      )}
      <Act does={() => fork([])} effect="fork">
        <GitFork /> {words.fork(at)}
      </Act>
      {forked?.sandbox && (
        <Act does={() => fork(["*"])} confirm={words.confirm}>
          {words.withEffects}
        </Act>
      )}
    </>
  );
}

export function ForkMark({ forked }: { forked: ConversationForked }) {
  const words = useWords();
  const tools = forked.runTools ?? [];
  const named = tools.includes("*") ? words.allEffects : words.someEffects(tools.join(", "));
  return (
    <p className="muted small">
      {forked.sandbox && (
        <>
          <SandboxTag /> {words.unseen} {tools.length > 0 ? <strong>{named}</strong> : words.noEffects}{" "}
        </>
      )}
      <Link href={`/conversations/${forked.fromConversationId}`}>{words.forkedAt(forked.atSeq)}</Link>
    </p>
  );
}

export const isSandbox = (id?: string) => id?.startsWith("conv_sandbox_");

export function SandboxTag() {
  return <span className="tag warn">{useWords().sandbox}</span>;
}
