import { MootError } from "./errors.js";
import { fold } from "./fold.js";
import { type FollowOptions, follow } from "./follow.js";
import type * as c from "./generated/contracts.js";
import { type Http, route } from "./http.js";
import { answerTakenUp, flowOver, type Goal, latestAnswer, messageAnswered, type Result, resultOf } from "./results.js";
import { EMPTY_VIEW, openQuestions, type Question, type View } from "./view.js";

const UPLOAD_TIMEOUT_MS = 300_000;
const ACTION_TIMEOUT_MS = 70_000;

export type SendOptions = Omit<c.NewMessage, "content">;

export interface AskOptions extends SendOptions {
  /** Told the whole text so far each time that it changes. After a retraction it is shorter. */
  onText?: (text: string) => void;
  /** Stops waiting. To stop the turn, call `cancel`. */
  signal?: AbortSignal;
}

export type ResultOptions = Pick<AskOptions, "onText" | "signal">;

/** Not `crypto.randomUUID`, which a page that is served over plain HTTP lacks. */
export function newMessageId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return `msg_${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export class Conversation {
  readonly path: string;

  constructor(
    readonly http: Http,
    readonly id: string,
  ) {
    this.path = route`/v1/conversations/${id}`;
  }

  /** Send a message and return the final text of its answer, or of a person's reply. A failed turn throws. */
  async ask(content: string, { onText, signal, ...options }: AskOptions = {}): Promise<string> {
    const { messageId, seq } = await this.send(content, options);
    let [view, text] = [EMPTY_VIEW, ""];
    for await (const event of this.events({ after: seq, signal })) {
      if (event.type === "human_message") return event.content;
      view = fold(view, event);
      const answer = view.entries.find((entry) => entry.type === "answer" && entry.messageIds.includes(messageId));
      if (answer?.type !== "answer") continue;
      if (answer.content !== text) onText?.(answer.content);
      text = answer.content;
      if (answer.status === "failed") {
        throw new MootError(answer.error?.code ?? "turn_failed", answer.error?.message ?? "the turn failed");
      }
      if (answer.status !== "streaming") return text;
    }
    throw signal?.reason;
  }

  /** Send a message, and return once its turn has ended, however it did, or an agent has asked a question. */
  async run<T = unknown>(content: string, { onText, signal, ...options }: AskOptions = {}): Promise<Result<T>> {
    const { messageId, seq } = await this.send(content, options);
    const result = await this.#until<T>(messageAnswered(messageId), { onText, signal }, seq);
    // One from an earlier turn may be open.
    return result.waiting && !result.question ? { ...result, question: (await this.questions())[0] } : result;
  }

  /** Answer a question, and return as `run` does with the turn that goes on from it. */
  async resume<T = unknown>(waitId: string, answer: unknown, options: ResultOptions = {}): Promise<Result<T>> {
    const outcome = await this.reply(waitId, answer);
    if (outcome !== "answered") {
      const how = outcome === "time" ? "had timed out" : "was cancelled";
      throw new MootError("not_answered", `the question ${how}, so the answer was not taken`, 409);
    }
    return this.#until(answerTakenUp(waitId), options);
  }

  /** The result of the first flow to end from this `seq` on, however many turns and days that takes. */
  outcome<T = unknown>(since = 0, options: ResultOptions = {}): Promise<Result<T>> {
    return this.#until(flowOver(since), options);
  }

  async #until<T>(reached: Goal, { onText, signal }: ResultOptions, after = 0): Promise<Result<T>> {
    let [view, text] = [{ ...EMPTY_VIEW, seq: after }, ""];
    const take = (batch: c.MootEvent[]) => {
      const last = batch.find((event) => {
        view = fold(view, event);
        return reached(view, event, event === batch.at(-1));
      });
      const result = last && resultOf<T>(view, last);
      const answer = latestAnswer(view);
      const soFar = result?.text ?? (answer?.status === "streaming" ? answer.content : text);
      if (soFar !== text) onText?.(soFar);
      text = soFar;
      return result;
    };
    const stored = take(await this.storedEvents({ after, signal }));
    if (stored) return stored;
    for await (const batch of this.batches({ after: view.seq, signal })) {
      const result = take(batch);
      if (result) return result;
    }
    throw signal?.reason;
  }

  /** Store a message. Every try has the same `messageId`, so it is answered once. */
  send(content: string, options: SendOptions = {}): Promise<c.Accepted> {
    const json = { ...options, content, messageId: options.messageId ?? newMessageId() };
    return this.http.request("POST", `${this.path}/messages`, { json, repeatable: true });
  }

  /** The conversation as it stands, and then again whenever it changes. */
  async *watch(options: Omit<FollowOptions, "after"> = {}): AsyncGenerator<View> {
    let view = (await this.storedEvents(options)).reduce(fold, EMPTY_VIEW);
    yield view;
    for await (const batch of this.batches({ ...options, after: view.seq })) {
      view = batch.reduce(fold, view);
      yield view;
    }
  }

  /** The stored events after a `seq`, and then new ones for as long as it is read. */
  async *events(options: FollowOptions = {}): AsyncGenerator<c.MootEvent> {
    for await (const batch of this.batches(options)) yield* batch;
  }

  /** The same, in the groups in which they arrive. */
  batches(options: FollowOptions = {}): AsyncGenerator<c.MootEvent[]> {
    return follow(this.http, `${this.path}/events`, options);
  }

  async storedEvents({ after = 0, signal }: Pick<FollowOptions, "after" | "signal"> = {}): Promise<c.MootEvent[]> {
    const events: c.MootEvent[] = [];
    for (let next: number | null = after; next !== null; ) {
      const page: { events: c.MootEvent[]; next: number | null } = await this.http.request(
        "GET",
        `${this.path}/events`,
        { query: { after: next }, signal },
      );
      events.push(...page.events);
      next = page.next;
    }
    return events;
  }

  /** The gateway's own fold: all of it, or as of the event `at`. */
  transcript(at?: number): Promise<c.Transcript> {
    return this.http.request("GET", this.path, { query: { at } });
  }

  /** Stop the running turn or, with none and unless `onlyTurn`, the flow that waits. False if nothing stopped. */
  async cancel({ onlyTurn = false } = {}): Promise<boolean> {
    const query = { only: onlyTurn ? "turn" : undefined };
    return (await this.http.request<c.Cancelled>("POST", `${this.path}/cancel`, { query })).cancelled;
  }

  /** For good, with its files and the facts that were saved in it. */
  async delete(): Promise<void> {
    await this.http.request("DELETE", this.path);
  }

  /** Those that are open, oldest first. */
  async questions(): Promise<Question[]> {
    return openQuestions((await this.storedEvents()).reduce(fold, EMPTY_VIEW));
  }

  /** Only store an answer. The first one counts. Returns `answered`, or else `time` or `cancelled`. */
  async reply(waitId: string, answer: unknown): Promise<string> {
    const options = { json: { answer }, repeatable: true };
    return (await this.http.request<c.WaitOutcome>("POST", this.path + route`/answers/${waitId}`, options)).outcome;
  }

  /** Give a flow news, and return its `seq`. Every try has the same `key`, so it is stored once. */
  async signal(name: string, data?: unknown, { key = newMessageId() } = {}): Promise<number> {
    const options = { json: data, headers: { "Idempotency-Key": key }, repeatable: true };
    return (await this.http.request<c.SignalAccepted>("POST", this.path + route`/signals/${name}`, options)).seq;
  }

  /** Questions, sleeps, waits for a signal and scheduled messages. A customer is shown only the questions. */
  async waits(): Promise<c.OpenWait[]> {
    return (await this.http.request<c.OpenWaits>("GET", `${this.path}/waits`)).waits;
  }

  /** With the flow or the turn that waits. Returns `cancelled`, or how it had ended. */
  async cancelWait(waitId: string): Promise<string> {
    const path = this.path + route`/waits/${waitId}`;
    return (await this.http.request<c.WaitOutcome>("DELETE", path, { repeatable: true })).outcome;
  }

  /** Answer an `approval_requested`. The first verdict holds, and is the one returned. */
  async decide(decisionId: string, json: c.Decision): Promise<string> {
    const path = this.path + route`/decisions/${decisionId}`;
    return (await this.http.request<c.Decided>("POST", path, { json, repeatable: true })).verdict;
  }

  /** Rate an answer. The last rating counts, and without a comment the same one keeps its earlier comment. */
  async feedback(turnId: string, rating: c.TurnRated["rating"], comment?: string): Promise<void> {
    await this.http.request("POST", `${this.path}/feedback`, { json: { turnId, rating, comment }, repeatable: true });
  }

  /** Run a tool that the team offers as a form, and return its output. */
  async act(tool: string, json: Record<string, unknown>, language?: string): Promise<unknown> {
    const options = { json, query: { language }, timeoutMs: ACTION_TIMEOUT_MS };
    return (await this.http.request<c.ActionResult>("POST", this.path + route`/actions/${tool}`, options)).output;
  }

  /** Store an image or a PDF, whose `attachmentId` a message can then name. */
  upload(file: Blob, name: string): Promise<c.Attachment> {
    const options = { file, query: { name }, repeatable: true, timeoutMs: UPLOAD_TIMEOUT_MS };
    return this.http.request("POST", `${this.path}/attachments`, options);
  }

  download(attachmentId: string): Promise<Blob> {
    return this.http.download(this.path + route`/attachments/${attachmentId}`);
  }

  /** Record that the user accepted this text. */
  async acceptNotice(notice: string): Promise<void> {
    await this.http.request("POST", `${this.path}/notice`, { json: { notice }, repeatable: true });
  }

  async askForPerson(reason = ""): Promise<void> {
    await this.http.request("POST", `${this.path}/handover`, { json: { reason }, repeatable: true });
  }
}
