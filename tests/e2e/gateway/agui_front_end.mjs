// Runs the official client once for each line of input, printing each event and then what the client made of them.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { HttpAgent } = createRequire(`${process.cwd()}/`)("@ag-ui/client");
const print = (value) => console.log(JSON.stringify(value));

let agent;
for await (const line of createInterface({ input: process.stdin })) {
  const { url, token, threadId, message, resume } = JSON.parse(line);
  if (url) agent = new HttpAgent({ url, threadId, headers: { Authorization: `Bearer ${token}` } });
  if (message) agent.addMessage({ id: crypto.randomUUID(), role: "user", content: message });
  let failure = null;
  await agent.runAgent({ resume }, { onEvent: ({ event }) => print(event) }).catch((error) => {
    failure = String(error);
  });
  print({ type: "done", failure, messages: agent.messages, state: agent.state });
}
