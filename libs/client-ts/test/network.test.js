// A gateway that fails in ways that the real one cannot be made to on demand.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import { test } from "node:test";
import { Moot } from "../dist/index.js";

async function conversationWith(t, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return new Moot({ url: `http://127.0.0.1:${server.address().port}`, token: "t" }).conversation("c");
}

const frame = (seq) => `id: ${seq}\ndata: ${JSON.stringify({ v: 1, seq, type: "text", content: `第${seq}` })}\n\n`;

test("a send whose answer is lost is repeated with the same messageId", async (t) => {
  const ids = [];
  const conversation = await conversationWith(t, async (request, response) => {
    const { messageId } = JSON.parse(await readAll(request));
    ids.push(messageId);
    if (ids.length === 1) response.destroy();
    else if (ids.length === 2) response.writeHead(502).end("<html>Bad gateway</html>");
    else response.writeHead(202).end(JSON.stringify({ messageId, seq: 2 }));
  });
  const { messageId } = await conversation.send("hello");
  assert.deepEqual(ids, [messageId, messageId, messageId]);
});

test("a stream that is cut inside an event, or falls silent, resumes from the last whole one", async (t) => {
  const cursors = [];
  const conversation = await conversationWith(t, (request, response) => {
    cursors.push(new URL(request.url, "http://gateway").searchParams.get("after"));
    if (cursors.length === 1) response.end(Buffer.from(frame(1) + frame(2)).subarray(0, -7));
    else response.write(cursors.length === 2 ? frame(1) + frame(2) : frame(5));
  });
  const seen = [];
  for await (const { seq, content } of conversation.events({ silenceMs: 1000 })) {
    seen.push(content);
    if (seq === 5) break;
  }
  assert.deepEqual(seen, ["第1", "第2", "第5"]);
  assert.deepEqual(cursors, ["0", "1", "2"]);
});

test("a refusal is thrown with its code, and is not repeated", async (t) => {
  let requests = 0;
  const conversation = await conversationWith(t, (_, response) => {
    requests++;
    response.writeHead(404).end(JSON.stringify({ code: "not_found", detail: "No such conversation." }));
  });
  await assert.rejects(conversation.send("hello"), { code: "not_found", message: "No such conversation." });
  await assert.rejects(conversation.events().next(), { code: "not_found", status: 404 });
  assert.equal(requests, 2);
});
