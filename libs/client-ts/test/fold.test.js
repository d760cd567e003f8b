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

test("the last rating counts, for its own turn, even in the middle of another", () => {
  const rated = (rating) => ({ type: "turn_rated", rating, runId: undefined });
  const events = numbered(START, { type: "end" }, rated("up"), { ...START, turnId: "next" }, rated("down"));
  const ratings = events.reduce(fold, EMPTY_VIEW).entries.map((entry) => entry.rated?.rating);
  assert.deepEqual(ratings, ["down", undefined]);
});

test("what is approved during a handover is held until that ends", () => {
  const events = numbered(
    { type: "approval_requested", decisionId: "d" },
    { type: "handover_taken" },
    { type: "approval_decided", decisionId: "d", verdict: "approved", runId: undefined },
    { type: "handover_ended" },
  );
  const heldAfter = (count) => events.slice(0, count).reduce(fold, EMPTY_VIEW).entries[0].held;
  assert.deepEqual([heldAfter(3), heldAfter(4)], [true, false]);
});

const queued = (runId) => ({ type: "model_queued", message: `${runId} waits`, runId });
const waiting = (...events) => answer(numbered(START, ...events)).queued?.map(({ message }) => message);

test("each run waits until it is admitted or complete, whatever the others do", () => {
  const events = [text("So far"), queued("a"), queued("b"), text("more", "c")];
  assert.deepEqual(waiting(...events), ["a waits", "b waits"]);
  events.push({ type: "model_admitted", runId: "a" });
  assert.deepEqual(waiting(...events), ["b waits"]);
  events.push({ type: "agent_complete", runId: "b", status: "timeout" });
  assert.equal(waiting(...events), undefined);
  assert.deepEqual(waiting(...events, queued("a")), ["a waits"]);
});

test("the turn's end ends every wait", () => {
  assert.equal(waiting(queued("turn"), queued("a"), { type: "end", reason: "cancelled" }), undefined);
});

test("a run that is queued again after a takeover is admitted once", () => {
  assert.deepEqual(waiting(queued("a"), queued("a")), ["a waits"]);
  assert.equal(waiting(queued("a"), queued("a"), { type: "model_admitted", runId: "a" }), undefined);
});

test("a run that is at work again waits no more, even if nobody said that it was admitted", () => {
  const hired = { type: "agent_start", runId: "a", parentRunId: "turn" };
  for (const work of [text("a"), { type: "tool_start" }, { type: "model_start" }, hired]) {
    assert.equal(waiting(queued("turn"), work), undefined, work.type);
  }
});

test("a wait outside the turn is not its answer's", () => {
  assert.equal(waiting({ ...queued("task"), turnId: undefined }), undefined);
});

test("an event that changes no wait keeps the answer that was drawn", () => {
  const [start, wait, other] = numbered(START, queued("a"), { type: "model_admitted", runId: "b" });
  const earlier = [start, wait].reduce(fold, EMPTY_VIEW);
  assert.equal(fold(earlier, other).entries, earlier.entries);
});
