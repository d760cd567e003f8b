import { type ClientChange, type ClientNote, type ClientRecord, newMessageId, route } from "@moot/client";
import { type SubmitEvent, useRef, useState } from "react";
import { moment } from "../../text/format";
import { useLanguage } from "../../text/words";
import { changeDraft, draftAt, useDraft } from "../../thread/drafts";
import { Problem } from "../../ui/Problem";
import { useAttempt } from "../../ui/useAttempt";
import { Act, useAllowed } from "../Act";
import { useName } from "../session";
import { useCommonWords } from "../words";
import type { Send } from "./ClientPage";
import { writtenDay } from "./due";
import { useClientWords, wordFor } from "./words";

export function Notes({ client, teams, send }: { client: ClientRecord; teams: string[]; send: Send }) {
  const words = useClientWords();
  const language = useLanguage();
  const me = useName();
  const entries: (ClientNote | ClientChange)[] = [...client.notes, ...client.changes];
  entries.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return (
    <section className="card stack" aria-label={words.notes}>
      <h2>{words.notes}</h2>
      {teams.length > 0 && <NewNote userId={client.userId} teams={teams} send={send} />}
      <ul className="plain-list client-list">
        {entries.map((entry) => (
          <li key={`${entry.at} ${entry.by}`}>
            <div className="row apart">
              <span className="muted small">
                <bdi>{entry.by}</bdi> · <time>{moment(entry.at, language)}</time>
                {teams.length > 1 && ` · ${entry.team}`}
              </span>
              {"noteId" in entry && entry.by === me && (
                <Act confirm={words.removeNoteQuestion} does={() => send("DELETE", route`/notes/${entry.noteId}`)}>
                  {words.removeNote}
                </Act>
              )}
            </div>
            {"noteId" in entry ? <p className="lines wrapping">{entry.text}</p> : <Change change={entry} />}
          </li>
        ))}
      </ul>
    </section>
  );
}

function NewNote({ userId, teams, send }: { userId: string; teams: string[]; send: Send }) {
  const words = useClientWords();
  const common = useCommonWords();
  const { attempt, busy, error } = useAttempt();
  const [team, setTeam] = useState(teams[0]);
  const key = `note.${userId}`;
  const text = useDraft(key).content;
  // The same until the note is stored, so that to try again after a lost answer adds no second one.
  const noteId = useRef(newMessageId());
  const allowed = useAllowed(busy || !text.trim());
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    void attempt(async () => {
      await send("POST", "/notes", { text, team, noteId: noteId.current });
      noteId.current = newMessageId();
      const { content } = draftAt(key);
      changeDraft(key, { content: content.startsWith(text) ? content.slice(text.length).trimStart() : content });
    });
  }
  return (
    <form className="stack tight" onSubmit={onSubmit}>
      <textarea
        className="field"
        rows={3}
        aria-label={words.note}
        placeholder={words.notePlaceholder}
        value={text}
        onChange={({ target }) => changeDraft(key, { content: target.value })}
      />
      <div className="row">
        <button type="submit" className="button primary" {...allowed} data-effect>
          {words.addNote}
        </button>
        {teams.length > 1 && (
          <select className="field" aria-label={common.team} onChange={({ target }) => setTeam(target.value)}>
            {teams.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </div>
      <Problem error={error} />
    </form>
  );
}

function Change({ change }: { change: ClientChange }) {
  const words = useClientWords();
  const language = useLanguage();
  const shown = {
    ...change,
    status: change.status && wordFor(words.statuses, change.status),
    nextDate: change.nextDate && writtenDay(change.nextDate, language),
  };
  const lines = (["name", "wechat", "phone", "email", "owner", "status", "nextDate"] as const)
    .filter((field) => typeof shown[field] === "string")
    .map((field) => `${words[field]} → ${shown[field] || words.cleared}`);
  if (change.reminded) lines.push(`${words.reminder} → ${words.reminderStatuses.followed_up}`);
  return <p className="lines wrapping small">{lines.join("\n")}</p>;
}
