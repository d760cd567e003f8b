// Reads Mermaid texts as a JSON list, and prints each one's type, or why Mermaid refuses it.
import { readFileSync } from "node:fs";
import mermaid from "@mermaid-js/mermaid-base";

await mermaid.registerPlugins([
  { id: "flowchart", loader: () => import("@mermaid-js/diagram-flowchart") },
  { id: "sequence", loader: () => import("@mermaid-js/diagram-sequence") },
]);
const verdicts = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  verdicts.push(await mermaid.parse(text).then((parsed) => parsed.diagramType, (error) => `refused: ${error.message}`));
}
console.log(JSON.stringify(verdicts));
