/** What has been written and is not in the log yet. It outlives the screen that shows it, and a reload. */
import { newMessageId } from "@moot/client";
import * as database from "idb-keyval";
import { create } from "zustand";
import { storageFor } from "../ui/storage";

export interface DraftFile {
  id: string;
  name: string;
}

export interface Message {
  content: string;
  files: DraftFile[];
}

/** A message that was sent, and that the log does not show yet. */
export interface Outgoing extends Message {
  messageId: string;
  /** The agent's question that it answers. A flow's is answered by an ordinary message. */
  waitId?: string;
  failed?: boolean;
}

export interface Draft extends Message {
  outbox: Outgoing[];
}

export const EMPTY_DRAFT: Draft = { content: "", files: [], outbox: [] };

const PREFIX = "moot.draft.";
const OWNER = "moot.drafts.owner";

// The console's drafts last as long as its sign-in does: until the tab is closed.
let storage = storageFor("sessionStorage");
/** Whose drafts the chat page has. Only theirs, and their files, outlast the tab. */
let visitor: string | undefined;
const contents = new Map<string, Blob>();
const useDrafts = create<Record<string, Draft | undefined>>(stored);

function stored(): Record<string, Draft> {
  const keys = storage.keys().filter((key) => key.startsWith(PREFIX));
  return Object.fromEntries(keys.map((key) => [key.slice(PREFIX.length), JSON.parse(storage.getItem(key) ?? "null")]));
}

/** Storage may be full or denied. The draft then lasts as long as the page. */
async function ifPossible<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

/**
 * Keep this user's drafts between visits, and delete those of whoever used the browser before. That waits until they
 * write if they are `provisional`: the earlier user may be about to be signed in again.
 */
export function keepDraftsOf(userId: string, provisional: boolean): void {
  [storage, visitor] = [storageFor("localStorage"), userId];
  if (!provisional) takeStorage();
  useDrafts.setState(hasStorage() ? stored() : {}, true);
  addEventListener("storage", ({ key, newValue }) => {
    // Another tab may have another user.
    if (!key?.startsWith(PREFIX) || !hasStorage()) return;
    useDrafts.setState({ [key.slice(PREFIX.length)]: JSON.parse(newValue ?? "null") });
  });
}

const hasStorage = () => !visitor || storage.getItem(OWNER) === visitor;

function takeStorage() {
  if (hasStorage()) return;
  void ifPossible(() => storage.setItem(OWNER, visitor ?? ""));
  clearStorage();
}

function clearStorage() {
  for (const key of storage.keys()) if (key.startsWith(PREFIX)) storage.removeItem(key);
  if (visitor) void ifPossible(database.clear);
}

/** For a sign-out. */
export function clearDrafts(): void {
  clearStorage();
  useDrafts.setState({}, true);
  contents.clear();
}

/** Those of a conversation that is deleted. Their keys begin with its id. */
export function dropDraftsOf(conversationId: string): void {
  for (const key of Object.keys(useDrafts.getState()))
    if (key.startsWith(conversationId)) changeDraft(key, EMPTY_DRAFT);
}

/** `key` names the box that it is written in. */
export function useDraft(key: string): Draft {
  return useDrafts((drafts) => drafts[key] ?? EMPTY_DRAFT);
}

export function draftAt(key: string): Draft {
  return useDrafts.getState()[key] ?? EMPTY_DRAFT;
}

export function changeDraft(key: string, change: Partial<Draft>): void {
  takeStorage();
  const before = draftAt(key);
  const draft = { ...before, ...change };
  const empty = !draft.content && draft.files.length + draft.outbox.length === 0;
  useDrafts.setState({ [key]: empty ? undefined : draft });
  void ifPossible(() =>
    empty ? storage.removeItem(PREFIX + key) : storage.setItem(PREFIX + key, JSON.stringify(draft)),
  );
  const needed = Object.values(useDrafts.getState()).flatMap((each) => fileIds(each ?? EMPTY_DRAFT));
  for (const id of fileIds(before).filter((each) => !needed.includes(each))) {
    contents.delete(id);
    if (visitor) void ifPossible(() => database.del(id));
  }
}

const fileIds = (draft: Draft) => [draft, ...draft.outbox].flatMap(({ files }) => files.map(({ id }) => id));

export function keepFile(file: File): DraftFile {
  const id = newMessageId();
  takeStorage();
  contents.set(id, file);
  if (visitor) void ifPossible(() => database.set(id, file));
  return { id, name: file.name };
}

/** Undefined if the browser could not keep it over a reload. */
export async function contentOf({ id }: DraftFile): Promise<Blob | undefined> {
  return contents.get(id) ?? (visitor ? ifPossible(() => database.get<Blob>(id)) : undefined);
}

/**
 * Send the text of a box that has no outbox to show. It stays until it is stored, and what was typed meanwhile
 * stays after that. After an error it may be stored or not, so the same text again has the same `messageId`.
 */
export async function sendDraft(
  key: string,
  write: (message: { content: string; messageId: string }) => Promise<unknown>,
): Promise<void> {
  const { content: typed, outbox } = draftAt(key);
  const content = typed.trim();
  const messageId = outbox.find((message) => message.content === content)?.messageId ?? newMessageId();
  changeDraft(key, { outbox: [{ content, messageId, files: [] }] });
  await write({ content, messageId });
  const now = draftAt(key).content;
  changeDraft(key, { content: now.startsWith(typed) ? now.slice(typed.length).trimStart() : now, outbox: [] });
}
