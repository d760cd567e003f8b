import type { Answer } from "@moot/client";
import { BookOpen, Sparkles } from "lucide-react";
import { Fragment } from "react";
import { useWords } from "../text/words";
import { Markdown } from "../ui/Markdown";
import { AgentHistory } from "./AgentHistory";
import type { AnswerPart } from "./interjections";
import { Output } from "./Output";
import { Rating } from "./Rating";
import { useAgentName } from "./reading";
import { useReveal } from "./reveal";
import { Stamp } from "./Stamp";

/** The runtime ends a reference answer with this line, for clients that show only text. Here it becomes the label. */
const REFERENCE_LINE = /(?:^|\n\n)_((?:Reference answer:|参考答案：|參考答案：)[^\n]*)_$/;
/** A piece, or a stopped answer, can end inside a link's address. Half an address leads elsewhere: show only the label. */
const CUT_LINK = /\[([^[\]\n]*)\]\((?:h[^\s)]*)?$/;

export function AnswerMessage({ answer }: { answer: AnswerPart }) {
  const words = useWords();
  const nameOf = useAgentName();
  const { status, reason, error } = answer;
  const article = useReveal(answer.content, status === "streaming");
  const speeches = bySpeaker(answer);
  const isReference = answer.source === "reference";
  const referenceLine = isReference ? answer.content.match(REFERENCE_LINE)?.[1] : undefined;
  const last = speeches.at(-1);
  if (last && reason !== "completed") last.content = last.content.replace(CUT_LINK, "$1");
  const silent = !answer.content.trim();
  const output = silent && answer.output !== "" ? (answer.output ?? undefined) : undefined;
  if (silent && reason === "completed" && output === undefined && answer.agents.length === 0) return null;
  const says = !silent || output !== undefined;
  const shown = says || status !== "streaming";
  const byModel = !isReference && (output !== undefined || answer.texts.some(({ source }) => source !== "reference"));
  return (
    <div className="reply" data-message={shown ? "reply" : undefined}>
      {shown && (
        <header className="byline">
          {byModel && (
            <span className="ai-mark">
              <Sparkles /> {words.byAi}
            </span>
          )}
          <Stamp at={answer.texts[0]?.at ?? answer.at} />
        </header>
      )}
      <article ref={article} className="answer" aria-label={words.assistant} aria-busy={status === "streaming"}>
        {isReference && (
          <p className="reference-mark">
            <BookOpen /> {referenceLine ?? words.reference}
          </p>
        )}
        {speeches.map((speech) => (
          <Fragment key={speech.seq}>
            {speeches.length > 1 && <h3 className="speaker">{nameOf(speech)}</h3>}
            <Markdown>{isReference ? speech.content.replace(REFERENCE_LINE, "") : speech.content}</Markdown>
          </Fragment>
        ))}
        {output !== undefined && <Output value={output} />}
        {error && (
          <p role="alert" className="failure">
            {error.message}
          </p>
        )}
        {status === "cancelled" && <span className="tag">{words.stopped}</span>}
        {status === "complete" && reason !== "completed" && <span className="tag warn">{words.unfinished}</span>}
        {status !== "streaming" && answer.agents.length > 0 && <AgentHistory agents={answer.agents} />}
      </article>
      {status !== "streaming" && (says || error) && !answer.goesOn && <Rating answer={answer} />}
    </div>
  );
}

/** In some modes several agents speak to the user in one turn. */
function bySpeaker({ texts, agents }: Answer) {
  const speeches: { seq: number; agentName: string; displayName: string; content: string }[] = [];
  for (const { seq, agentName, content } of texts) {
    const last = speeches.at(-1);
    if (last?.agentName === agentName) last.content += content;
    else {
      const displayName = agents.find((agent) => agent.agentName === agentName)?.displayName ?? agentName;
      speeches.push({ seq, agentName, displayName, content });
    }
  }
  return speeches;
}
