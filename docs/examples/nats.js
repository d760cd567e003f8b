// Replays a conversation straight from NATS and checks each event against its JSON Schema.
// Usage: env $(moot credentials) node nats.js CONVERSATION_ID [--follow]
import { readFileSync } from "node:fs";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const [conversationId, follow] = process.argv.slice(2);
if (!/^[\w-]+$/.test(conversationId ?? "")) throw new Error("give the id of a conversation");

const schema = JSON.parse(readFileSync(new URL("../../contracts/schemas/events.json", import.meta.url), "utf8"));
const known = new Set(Object.values(schema.$defs).map((model) => model.properties?.type?.const));
const valid = addFormats(new Ajv({ strict: false })).compile(schema);

const { NATS_URL: servers, NATS_USER: user, NATS_PASSWORD: pass } = process.env;
const nats = await connect({ servers, user, pass, maxReconnectAttempts: -1 });
const { direct } = await jetstreamManager(nats);
// In a log with several partitions, an id's ending says which stream has the conversation.
const partition = /_p(\d+)$/.exec(conversationId)?.[1];
const stream = partition ? `MOOT_LOG_${partition}` : "MOOT_LOG";
const events = partition ? `moot.events-${partition}` : "moot.events";
let position = 0;

/** Print what the stream holds after `position`. One message is one commit: an array of events. */
async function catchUp() {
  for (;;) {
    const commit = await direct.getMessage(stream, {
      seq: position + 1,
      next_by_subj: `${events}.${conversationId}.>`,
    });
    if (!commit) return;
    position = commit.seq;
    for (const event of commit.json()) {
      // A newer release may write types that this copy of the schema lacks.
      if (event.v === 1 && known.has(event.type) && !valid(event)) {
        throw new Error(`event ${event.seq} does not fit the schema of ${event.type}`);
      }
      console.log(JSON.stringify(event));
    }
  }
}

if (follow) {
  // A live message can be lost, so it only wakes the reader, as does a quiet spell.
  let wake = Promise.resolve();
  const read = () => {
    wake = wake.then(catchUp).catch((error) => console.error(error.message));
  };
  nats.subscribe(`moot.live.${conversationId}.>`, { callback: read });
  setInterval(read, 5000);
  read();
} else {
  await catchUp();
  await nats.close();
}
