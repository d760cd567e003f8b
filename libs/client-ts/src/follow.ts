import { createParser } from "eventsource-parser";
import { backOff } from "./backoff.js";
import type { MootError } from "./errors.js";
import type { MootEvent } from "./generated/contracts.js";
import type { Http } from "./http.js";

export interface FollowOptions {
  /** The last `seq` that the caller has. */
  after?: number;
  /** Ends the iteration. */
  signal?: AbortSignal;
  /** Told when the stream opens, and when it is lost. */
  onConnection?: (connected: boolean) => void;
  /** The gateway sends a heartbeat on a quiet stream, so a longer silence is a dead connection. */
  silenceMs?: number;
}

/** An event of the whole log. */
export type LogEvent = MootEvent & { cursor: string; copied?: true; wholeOutput?: string };

/** Where a stream begins: after a conversation's `seq`, or after a cursor of the whole log. */
type Start = Omit<FollowOptions, "after"> & { after?: number | string; filters?: Record<string, string> };

/** Each event once and in order, in the batches that arrive, across any reconnections. Only a refusal is thrown. */
export async function* follow(http: Http, path: string, options: Start): AsyncGenerator<MootEvent[]> {
  const { signal, onConnection } = options;
  let { after = 0 } = options;
  let failures = 0;
  while (!signal?.aborted) {
    let error: MootError | undefined;
    try {
      for await (const batch of stream(http, path, { ...options, after })) {
        const fresh = batch.filter((event) => typeof after === "string" || event.seq > after);
        const last = fresh.at(-1);
        if (last && !signal?.aborted) {
          [after, failures] = [typeof after === "string" ? (last as LogEvent).cursor : last.seq, 0];
          yield fresh;
        }
      }
    } catch (cause) {
      error = http.explain(cause);
      if (!error.transient && error.status !== 429 && error.status !== 500) throw error;
    }
    if (signal?.aborted) return;
    onConnection?.(false);
    await backOff(failures++, error, signal);
  }
}

async function* stream(http: Http, path: string, options: Start): AsyncGenerator<MootEvent[]> {
  const { after, filters, onConnection, silenceMs = 40_000 } = options;
  const hangUp = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, hangUp.signal]) : hangUp.signal;
  const unlessSilent = <T>(pending: Promise<T>) => {
    const timer = setTimeout(() => hangUp.abort(), silenceMs);
    return pending.finally(() => clearTimeout(timer));
  };

  const arrived: MootEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(JSON.parse(data)) });
  try {
    const { body } = await unlessSilent(
      http.open("GET", path, { query: { after, ...filters }, accept: "text/event-stream", signal }),
    );
    if (!body) return;
    onConnection?.(true);
    // A reader, because Safari cannot iterate over a stream.
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (;;) {
      const { done, value } = await unlessSilent(reader.read());
      if (done) return;
      parser.feed(value);
      yield arrived.splice(0);
    }
  } finally {
    hangUp.abort();
  }
}
