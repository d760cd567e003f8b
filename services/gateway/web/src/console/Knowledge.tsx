import { type Document, type Documents, type Passages, route } from "@moot/client";
import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { ExternalLink } from "../ui/ExternalLink";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { Act } from "./Act";
import { Page } from "./Page";
import { moot, useApi, useIsAdmin, useTeams } from "./session";
import { Table } from "./Table";

const UPLOAD_TIMEOUT_MS = 600_000;

export function Knowledge() {
  const { data, error } = useTeams();
  const site = useApi<{ team: string }>("/v1/site").data;
  const [chosen, setChosen] = useState<string>();
  const names = data?.teams.map(({ name }) => name) ?? [];
  const team = site && (names.find((name) => name === (chosen ?? site.team)) ?? names[0]);
  const picker = (
    <select className="field" aria-label="Team" value={team} onChange={({ target }) => setChosen(target.value)}>
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
  return (
    <Page title="Knowledge" tools={picker} error={error}>
      {team && <Shelf key={team} path={route`/v1/teams/${team}/knowledge`} />}
    </Page>
  );
}

function Shelf({ path }: { path: string }) {
  const admin = useIsAdmin();
  const { data, error, mutate } = useApi<Documents>(path);
  const today = new Date().toISOString().slice(0, 10);
  const isOld = ({ reviewAfter }: Document) => Boolean(reviewAfter && reviewAfter < today);
  const old = data?.documents.filter(isOld) ?? [];
  const remove = (name: string) => () => moot.http.request("DELETE", path, { query: { name } }).then(() => mutate());
  return (
    <>
      {old.length > 0 && (
        <p role="alert" className="callout warn">
          {old.length === 1 ? "One document is" : `${old.length} documents are`} past the date for review. The rules may
          have changed since: check them against their sources before clients rely on them.
        </p>
      )}
      <Search path={path} />
      <div className="row apart">
        <h2>Documents</h2>
        {admin && <Uploader path={path} onAdded={mutate} />}
      </div>
      <Problem error={error} />
      <Table
        label="Documents"
        rows={data?.documents.toSorted((a, b) => Number(a.bundled ?? false) - Number(b.bundled ?? false))}
        keyOf={({ name, bundled }) => `${bundled} ${name}`}
        empty="This team has no documents."
        columns={{
          Name: ({ name, warnings }) => (
            <div className="lead-cell">
              {name} <p className="lines warn small">{warnings?.join("\n")}</p>
            </div>
          ),
          Passages: (each) => each.passages,
          Dated: (each) => <time>{each.date}</time>,
          "Review after": (each) => <time className={isOld(each) ? "tag warn" : ""}>{each.reviewAfter}</time>,
          Origin: ({ name, bundled }) =>
            bundled || !admin ? (
              <span className="muted">{bundled ? "Team folder" : "Uploaded"}</span>
            ) : (
              <Act look="danger" confirm={`Agents will no longer find ${name}.`} does={remove(name)}>
                Remove
              </Act>
            ),
        }}
      />
    </>
  );
}

function Uploader({ path, onAdded }: { path: string; onAdded: () => Promise<unknown> }) {
  const picker = useRef<HTMLInputElement>(null);
  const { attempt, busy, error } = useAttempt();
  async function upload(files: File[]) {
    const failures = [];
    for (const file of files) {
      try {
        await moot.http.request("POST", path, { file, query: { name: file.name }, timeoutMs: UPLOAD_TIMEOUT_MS });
      } catch (cause) {
        failures.push(`${file.name} was not added: ${moot.http.explain(cause).message}`);
      }
    }
    await onAdded();
    if (failures.length > 0) throw new Error(failures.join(" "));
  }
  return (
    <div className="row">
      <Problem error={error} />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = "";
          void attempt(() => upload(files));
        }}
      />
      <button type="button" className="button" disabled={busy} onClick={() => picker.current?.click()}>
        <Upload /> {busy ? "Reading…" : "Upload"}
      </button>
    </div>
  );
}

function Search({ path }: { path: string }) {
  const [q, setQuery] = useState("");
  const { data, error } = useApi<Passages>(q.trim() !== "" && `${path}/search`, { q });
  return (
    <search className="stack">
      <input
        type="search"
        className="field"
        aria-label="Search the knowledge"
        placeholder="Ask as a client would, to see what an agent finds"
        maxLength={2000}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Problem error={error} />
      {data?.passages.length === 0 && <p className="empty">Nothing matches.</p>}
      {data?.passages.map(({ title, source, url, text, score, relevant }) => (
        <article key={source + text} className="card stack passage">
          <header className="row apart">
            <h3>{title}</h3>
            <span className="row muted small">
              {relevant === false && <span className="tag warn">Weak match</span>}
              <ExternalLink href={url}>{source}</ExternalLink> · score {score.toFixed(2)}
            </span>
          </header>
          <Markdown>{text}</Markdown>
        </article>
      ))}
    </search>
  );
}
