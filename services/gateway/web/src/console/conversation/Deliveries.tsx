import type { ChannelReceived, Entry, MootEvent } from "@moot/client";
import { useEffect, useState } from "react";
import { moment } from "../../text/format";
import { useLanguage } from "../../text/words";
import { type Failure, isKept, useChannelWords, WhyUndelivered } from "../channels";

/** What a chat app has done with a conversation's messages. */
export interface Deliveries {
  /** The client's last message, by the platform's clock. */
  latest?: ChannelReceived;
  /** Replies since then. */
  used: number;
  /** By the `seq` of the event that holds the message, or begins it. */
  undelivered: Map<number, Failure>;
}

export function deliveriesIn(events: MootEvent[]): Deliveries {
  const found: Deliveries = { used: 0, undelivered: new Map() };
  const { undelivered } = found;
  const carried = new Map<string, number[]>();
  const clear = (seqs: number[], isOver: (failure: Failure) => boolean) => {
    for (const [seq, failure] of undelivered) if (seqs.includes(seq) && isOver(failure)) undelivered.delete(seq);
  };
  for (const event of events) {
    const { latest } = found;
    if (event.type === "conversation_forked") return { used: 0, undelivered: new Map() };
    if (event.type === "channel_received" && !(latest && Date.parse(event.sentAt) < Date.parse(latest.sentAt))) {
      Object.assign(found, { latest: event, used: 0 });
    } else if (event.type === "human_message" && latest && endOf(latest) <= Date.parse(event.at)) {
      // No failure is recorded while a template asks the client to write.
      undelivered.set(event.seq, { channel: latest.channel, code: "outside_window" });
    } else if (event.type === "delivery_started" && !carried.has(event.deliveryId)) {
      const { channel, messageSeqs: seqs = [], cutAt } = event;
      carried.set(event.deliveryId, seqs);
      if (event.template) for (const seq of seqs) undelivered.set(seq, { channel, code: "outside_window" });
      else {
        found.used += 1;
        clear(typeof cutAt === "number" ? seqs.slice(0, -1) : seqs, isKept);
      }
    } else if (event.type === "delivery_accepted") {
      clear(carried.get(event.deliveryId) ?? [], ({ code }) => code === "unavailable");
    } else if (event.type === "delivery_failed") {
      for (const seq of carried.get(event.deliveryId ?? "") ?? [event.messageSeq]) undelivered.set(seq, event);
    }
  }
  return found;
}

function endOf({ windowEndsAt }: ChannelReceived): number {
  return windowEndsAt ? Date.parse(windowEndsAt) : Infinity;
}

/** Below an entry that the client has not got. */
export function NotDelivered({ entry, deliveries }: { entry: Entry; deliveries: Deliveries }) {
  const words = useChannelWords();
  const parts = entry.type === "answer" ? [...entry.texts, ...(entry.error ? [entry.error] : [])] : [entry];
  const failure = parts.map(({ seq }) => deliveries.undelivered.get(seq)).find(Boolean);
  if (!failure) return null;
  return (
    <p className="not-delivered bad small">
      <strong>{words.notDelivered}</strong> · <WhyUndelivered failure={failure} />
    </p>
  );
}

/** Tells staff, before they write, whether the chat app will take it. */
export function ReplyWindow({ deliveries: { latest, used } }: { deliveries: Deliveries }) {
  const words = useChannelWords();
  const language = useLanguage();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  if (!latest?.windowEndsAt) return null;
  const app = words.names[latest.channel] ?? latest.channel;
  const left = (latest.mostReplies ?? Infinity) - used;
  const isClosed = left <= 0 || endOf(latest) <= now;
  return (
    <p role="note" className={`reply-window small ${isClosed || left === 1 ? "warn" : "muted"}`}>
      {isClosed ? words.closed(app) : words.open(app, moment(latest.windowEndsAt, language))}
      {!isClosed && left < Infinity && ` · ${words.left(left)}`}
    </p>
  );
}
