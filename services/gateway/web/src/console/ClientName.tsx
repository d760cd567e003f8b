import useSWR from "swr";
import { Link } from "wouter";
import { defineWords } from "../text/words";
import { moot } from "./session";

const useWords = defineWords(
  { visitor: (tail: string) => `Visitor ${tail}` },
  { visitor: (tail) => `访客 ${tail}` },
  { visitor: (tail) => `訪客 ${tail}` },
);

const BATCH = 25;
type Names = Map<string, string>;
let batch: { userIds: string[]; names: Promise<Names> } | undefined;

/** Those that are asked for in the same moment share a request. */
async function fetchName(userId: string): Promise<string | null> {
  if (!batch || batch.userIds.length === BATCH) {
    const userIds: string[] = [];
    const names = new Promise((resolve) => setTimeout(resolve, 20)).then(async () => {
      if (batch?.userIds === userIds) batch = undefined;
      const path = `/v1/client-names?${new URLSearchParams(userIds.map((id) => ["userId", id]))}`;
      const found = await moot.http.request<{ names: Record<string, string> }>("GET", path, { repeatable: false });
      return new Map(Object.entries(found.names));
    });
    batch = { userIds, names };
  }
  batch.userIds.push(userId);
  return (await batch.names).get(userId) ?? null;
}

export function nameKey(userId: string) {
  return ["client-name", userId];
}

export function clientPath(userId: string): string {
  return `/clients/${encodeURIComponent(userId)}`;
}

/** The client's name, or else a contact, or else a short form of their id. */
export function useClientName(userId: string): string {
  const words = useWords();
  const options = { refreshInterval: 30_000, shouldRetryOnError: false };
  const { data } = useSWR(userId ? nameKey(userId) : null, () => fetchName(userId), options);
  const generated = /^user_([0-9a-f]{6})[0-9a-f]+$/.exec(userId)?.[1];
  return data ?? (generated ? words.visitor(generated) : userId.replace(/^token:/, ""));
}

export function ClientName({ userId }: { userId: string }) {
  return (
    <Link href={clientPath(userId)} className="client-name" title={userId}>
      <bdi>{useClientName(userId)}</bdi>
    </Link>
  );
}
