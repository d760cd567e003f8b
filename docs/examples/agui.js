// Asks a question with AG-UI's own client. Usage: node agui.js QUESTION [TEAM]
import { HttpAgent } from "@ag-ui/client";

const [question, team = "consulting"] = process.argv.slice(2);
const url = process.env.MOOT_URL ?? "http://127.0.0.1:8000";
const token = process.env.MOOT_TOKEN ?? (await (await fetch(`${url}/v1/tokens`, { method: "POST" })).json()).token;

const agent = new HttpAgent({ url: `${url}/v1/agui/${team}`, headers: { Authorization: `Bearer ${token}` } });
agent.addMessage({ id: crypto.randomUUID(), role: "user", content: question });
const { newMessages } = await agent.runAgent();
for (const { role, content } of newMessages) if (role === "assistant" && content) console.log(content);
