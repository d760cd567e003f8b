import {
  type Conversation,
  EMPTY_VIEW,
  type Fact,
  type Facts,
  type Moot,
  MootError,
  newMessageId,
  openQuestions,
  type TeamInfo,
  type Transcript,
  type View,
} from "@moot/client";
import { createStore, type StoreApi } from "zustand";
import { FileProblem } from "../ui/Problem";
import { changeDraft, contentOf, type DraftFile, draftAt, EMPTY_DRAFT, type Message, type Outgoing } from "./drafts";

const MAX_FILE_BYTES = 10_000_000;
const MAX_NAME = 255;

export interface Thread {
  team: TeamInfo;
  conversation?: Conversation;
  view: View;
  loading: boolean;
  connected: boolean;
  /** Why the conversation cannot be read. */
  error?: unknown;
  /** Where its draft and its outbox are kept. */
  draftKey: string;
  /** Why messages of the outbox were not sent, by `messageId`. */
  failures: Record<string, unknown>;
  /** The conversation, ready to be written to. It is not created until it is needed. */
  writable(): Promise<Conversation>;
  /** What is remembered about the user. Neither of these creates the conversation. */
  recall(): Promise<Fact[]>;
  forget(key: string): Promise<void>;
  /** Without a message, the draft is sent. */
  send(message?: Message): void;
  resend(message: Outgoing): void;
  takeBack(message: Outgoing): void;
  /** Read the conversation again, if that has failed. */
  recover(): void;
  close(): void;
}

export type ThreadStore = StoreApi<Thread>;

export interface ThreadOptions {
  moot: Moot;
  team: TeamInfo;
  conversationId?: string;
  /** An operator writes in it, so the user whose memory it uses may be somebody else. */
  byOperator?: boolean;
  beforeWriting?: (conversation: Conversation, view: View) => Promise<void>;
}

/** The team with which a conversation is being created. Its first message is not the next new thread's to send. */
let starting: string | undefined;

/** One conversation as its user has it open. All that it shows comes from the log, except the outbox. */
export function openThread({ moot, team, conversationId, byOperator, beforeWriting }: ThreadOptions): ThreadStore {
  const closed = new AbortController();
  let queue: Promise<unknown> = Promise.resolve();

  const store = createStore<Thread>((_, get) => ({
    team,
    view: EMPTY_VIEW,
    loading: conversationId !== undefined,
    connected: true,
    draftKey: conversationId ?? `new.${team.name}`,
    failures: {},
    writable: () => inTurn(() => prepare()),
    recall: async () => (await memory("GET")).facts,
    forget: async (key) => void (await memory("DELETE", key)),
    send(given) {
      const { view, draftKey } = get();
      const { outbox, ...draft } = draftAt(draftKey);
      const { content, files } = given ?? draft;
      const question = openQuestions(view).find(
        ({ toolUseId, answerSchema, waitId }) =>
          toolUseId && !answerSchema && !outbox.some((each) => each.waitId === waitId),
      );
      const waitId = files.length ? undefined : question?.waitId;
      const message = { content: content.trim(), files, messageId: newMessageId(), waitId };
      changeDraft(draftKey, { ...(!given && EMPTY_DRAFT), outbox: [...outbox, message] });
      get().resend(message);
    },
    resend(message) {
      mark(message, undefined);
      inTurn(() => deliver(message)).then(
        // An open thread shows it until the log does.
        () => closed.signal.aborted && keepInOutbox(({ messageId }) => messageId !== message.messageId),
        (error) => mark(message, error),
      );
    },
    takeBack({ messageId, content, files }) {
      const draft = draftAt(get().draftKey);
      changeDraft(get().draftKey, {
        content: [content, draft.content].filter(Boolean).join("\n"),
        files: [...files, ...draft.files],
        outbox: draft.outbox.filter((message) => message.messageId !== messageId),
      });
    },
    recover() {
      const { conversation, error } = get();
      if (conversation && error) void watch(conversation);
    },
    close: () => closed.abort(),
  }));

  /** One write at a time, so that messages keep their order and only one conversation is created. */
  function inTurn<T>(write: () => Promise<T>): Promise<T> {
    const done = queue.then(write, write);
    queue = done;
    return done;
  }

  async function prepare(key?: string): Promise<Conversation> {
    // Otherwise the message would be stored and answered, and the page would show neither.
    store.getState().recover();
    let { conversation } = store.getState();
    if (!conversation) {
      starting = team.name;
      conversation = await moot.start(team.name, { key }).finally(() => {
        starting = undefined;
      });
      moveDraft(conversation.id);
      void watch(conversation);
    }
    await beforeWriting?.(conversation, store.getState().view);
    return conversation;
  }

  /** Once this thread is closed, what is typed under its old key is meant for the next new conversation. */
  function moveDraft(draftKey: string) {
    const from = store.getState().draftKey;
    const draft = draftAt(from);
    const { outbox } = draft;
    changeDraft(draftKey, closed.signal.aborted ? { outbox } : draft);
    changeDraft(from, closed.signal.aborted ? { outbox: [] } : EMPTY_DRAFT);
    store.setState({ draftKey });
  }

  async function memory(method: "GET" | "DELETE", key?: string): Promise<Facts> {
    const path = byOperator && conversationId && moot.conversation(conversationId).path;
    const userId = path ? (await moot.http.request<Transcript>("GET", path, { query: { at: 1 } })).userId : undefined;
    // One try for a read: the page goes on without memory, as a turn does.
    return moot.http.request(method, "/v1/memory", { query: { userId, key }, repeatable: method === "DELETE" });
  }

  async function deliver({ content, files, messageId, waitId }: Outgoing) {
    // With this key, a first message that is sent again after a reload finds the conversation that it began.
    const conversation = await prepare(messageId);
    if (waitId && (await conversation.reply(waitId, content)) === "answered") return;
    const uploads = await Promise.all(files.map((file) => upload(conversation, file)));
    const attachments = uploads.map(({ attachmentId }) => attachmentId);
    await conversation.send(content, { messageId, attachments, deviceInfo: device() });
  }

  function mark({ messageId }: Outgoing, error: unknown) {
    const { draftKey, failures } = store.getState();
    const failed = error !== undefined;
    store.setState({ failures: { ...failures, [messageId]: error } });
    changeDraft(draftKey, {
      outbox: draftAt(draftKey).outbox.map((each) => (each.messageId === messageId ? { ...each, failed } : each)),
    });
  }

  function keepInOutbox(wanted: (message: Outgoing) => boolean) {
    const { draftKey } = store.getState();
    const { outbox } = draftAt(draftKey);
    if (!outbox.every(wanted)) changeDraft(draftKey, { outbox: outbox.filter(wanted) });
  }

  /** Those that were on their way when the page was left. Each is stored once, however often it is sent. */
  function sendInterrupted() {
    const { draftKey, resend } = store.getState();
    for (const message of draftAt(draftKey).outbox) if (!message.failed) resend(message);
  }

  async function watch(conversation: Conversation) {
    store.setState({ conversation, error: undefined });
    const onConnection = (connected: boolean) => store.setState({ connected });
    try {
      for await (const view of conversation.watch({ signal: closed.signal, onConnection })) {
        const stored = ({ messageId, waitId }: Outgoing) =>
          view.entries.some((entry) =>
            entry.type === "wait_ended"
              ? entry.waitId === waitId
              : entry.type === "user_message" && entry.messageId === messageId,
          );
        const { loading } = store.getState();
        store.setState({ view, loading: false });
        keepInOutbox((message) => !stored(message));
        if (loading) sendInterrupted();
      }
    } catch (error) {
      store.setState({ error, loading: false });
    }
  }

  if (conversationId) void watch(moot.conversation(conversationId));
  else if (team.name !== starting) queueMicrotask(sendInterrupted);
  return store;
}

async function upload(conversation: Conversation, file: DraftFile) {
  const content = await contentOf(file);
  try {
    if (!content) throw new MootError("lost_file", "the browser did not keep the file");
    // The gateway would hang up in mid-upload, which a browser reports as a lost connection.
    if (content.size > MAX_FILE_BYTES) throw new MootError("too_large", "the file is too large");
    return await conversation.upload(content, file.name.slice(-MAX_NAME));
  } catch (cause) {
    throw new FileProblem(file.name, conversation.http.explain(cause));
  }
}

function device() {
  return {
    locale: document.documentElement.lang,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    type: matchMedia("(pointer: coarse)").matches ? "phone" : "desktop",
  };
}
