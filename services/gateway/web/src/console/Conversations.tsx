import type { Conversations as Listing } from "@moot/client";
import { useState } from "react";
import { Link } from "wouter";
import { moment } from "../text/format";
import { Page } from "./Page";
import { useApi } from "./session";
import { Table } from "./Table";

const PAGE = 50;

export function Conversations() {
  const [{ q, offset }, setQuery] = useState({ q: "", offset: 0 });
  const { data, error } = useApi<Listing>("/v1/conversations", { q, offset, limit: PAGE }, 2000);
  const search = (
    <input
      type="search"
      className="field search"
      aria-label="Search conversations"
      placeholder="Search by title, team, user or id"
      maxLength={200}
      onChange={({ target }) => setQuery({ q: target.value, offset: 0 })}
    />
  );
  return (
    <Page title="Conversations" tools={search} error={error}>
      <Table
        label="Conversations"
        rows={data?.conversations}
        keyOf={(row) => row.conversationId}
        empty={q ? "No conversation matches." : "There are no conversations yet."}
        columns={{
          Conversation: (row) => (
            <Link href={`/conversations/${row.conversationId}`} className="lead-cell one-line" title={row.title}>
              {row.title || "No message yet"}
            </Link>
          ),
          Status: (row) => (
            <span className={`tag ${row.running ? "good" : ""}`}>{row.running ? "Answering" : "Idle"}</span>
          ),
          Team: (row) => row.team,
          User: (row) => <code className="muted">{row.userId}</code>,
          "Last event": (row) => <time>{moment(row.updatedAt ?? row.createdAt)}</time>,
        }}
      />
      <div className="row">
        {offset > 0 && (
          <button type="button" className="button" onClick={() => setQuery({ q, offset: offset - PAGE })}>
            Newer
          </button>
        )}
        {data?.next && (
          <button type="button" className="button" onClick={() => setQuery({ q, offset: offset + PAGE })}>
            Older
          </button>
        )}
      </div>
    </Page>
  );
}
