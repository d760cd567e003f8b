import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY_VIEW, fold } from "../dist/index.js";

const IN_TURN = { turnId: "turn", runId: "turn" };
const START = { type: "turn_start", messageIds: ["m"] };
const text = (content, runId = "turn") => ({ type: "text", content, runId });
const numbered = (...events) => events.map((event, index) => ({ v: 1, seq: index + 1, ...IN_TURN, ...event }));
const answer = (events) => events.reduce(fold, EMPTY_VIEW).entries.at(-1);

test("a retraction drops only its own run's text, from its seq on", () => {
  const events = numbered(
    START,
    text("a"),
    text("b"),
    text("X", "other"),
    { type: "text_retracted", fromSeq: 3 },
    text("c"),
  );
  assert.equal(answer(events).content, "aXc");
});

test("an event that comes twice counts once", () => {
  const events = numbered(START, text("a"), text("b"));
  assert.equal(answer([...events, ...events]).content, "ab");
});

test("unknown types, fields and versions are passed over, and the cursor moves on", () => {
  const events = numbered(START, { type: "hologram" }, { ...text("a"), mood: "new" }, { ...text("b"), v: 2 });
  assert.equal(answer(events).content, "a");
  assert.equal(events.reduce(fold, EMPTY_VIEW).seq, 4);
});

test("folding leaves the earlier view as it was", () => {
  const [start, first, second] = numbered(START, text("a"), text("b"));
  const earlier = [start, first].reduce(fold, EMPTY_VIEW);
  const copy = structuredClone(earlier);
  fold(earlier, second);
  assert.deepEqual(earlier, copy);
});

test("a fork waits for no answer, even if it was cut just after a message", () => {
  const events = numbered({ type: "user_message", messageId: "m", content: "Hi" }, { type: "conversation_forked" });
  assert.deepEqual(fold(EMPTY_VIEW, events[0]).unanswered, ["m"]);
  assert.deepEqual(events.reduce(fold, EMPTY_VIEW).unanswered, []);
});
