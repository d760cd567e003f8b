import type { Answer, Entry, Mail } from "@moot/client";
import { ArrowRight } from "lucide-react";
import { Markdown } from "../ui/Markdown";
import { Avatar } from "./CrewPanel";
import { useCrewWords } from "./crewWords";
import { OVER } from "./interjections";
import { Stamp } from "./Stamp";

const TONES: Record<string, string> = { question: "warn", result: "good", bounce: "bad" };

/** Only an operator sees mail. */
export function MailMessage({ mail }: { mail: Mail }) {
  const { displayName, senderId, roleId, recipientName, recipientId, mailType, content } = mail;
  const words = useCrewWords();
  const name = displayName || senderId || "";
  return (
    <article className="mail" aria-label={words.mailFrom(name)} data-message="reply">
      <Avatar id={senderId ?? ""} name={name} />
      <div>
        <header className="row small">
          <strong>{name}</strong>
          {roleId !== name.toLowerCase() && <span className="muted">{roleId}</span>}
          <span className="row muted">
            <ArrowRight aria-label={words.to} /> {recipientName || recipientId}
          </span>
          <span className={`tag ${TONES[mailType ?? ""] ?? ""}`}>{words.names[mailType ?? ""] ?? mailType}</span>
          <Stamp at={mail.at} />
        </header>
        {mailType === "command" ? <pre>{content}</pre> : <Markdown>{content || `*${words.noText}*`}</Markdown>}
      </div>
    </article>
  );
}

/** A leader speaks, waits for its sub-agents and speaks again, all in one turn. Put their mail where it fell. */
export function aroundMail(entries: Entry[]): Entry[] {
  if (!entries.some(({ type }) => type === "mail")) return entries;
  return entries
    .flatMap((entry): Entry[] => (entry.type === "answer" ? byRound(entry) : [entry]))
    .sort((a, b) => a.seq - b.seq);
}

function byRound(answer: Answer): Answer[] {
  const starts = [answer.seq, ...answer.rounds];
  return starts.map((seq, index) => {
    const until = starts[index + 1] ?? Infinity;
    const texts = answer.texts.filter((text) => seq < text.seq && text.seq < until);
    const over = until < Infinity && OVER;
    return { ...answer, ...over, seq, texts, content: texts.map((text) => text.content).join("") };
  });
}
