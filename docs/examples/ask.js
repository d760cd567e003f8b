// Asks a question with the TypeScript client. Usage: node ask.js QUESTION [TEAM]
import { Moot } from "@moot/client";

const [question, team] = process.argv.slice(2);
const moot = new Moot({ url: process.env.MOOT_URL, token: process.env.MOOT_TOKEN });
console.log(await moot.ask(question, team));
