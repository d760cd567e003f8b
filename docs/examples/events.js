// Prints each turn of a team as it ends, after those that are stored. MOOT_TOKEN is an admin's or an auditor's.
import { Moot } from "@moot/client";

const [team, after] = process.argv.slice(2);
const moot = new Moot({ url: process.env.MOOT_URL, token: process.env.MOOT_TOKEN });

for await (const event of moot.events({ after, teams: [team], types: ["end"] })) {
  console.log(event.conversationId, event.turnId, event.cursor);
}
