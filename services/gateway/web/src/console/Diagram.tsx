import mermaid from "@mermaid-js/mermaid-base";
import useSWRImmutable from "swr/immutable";
import { Problem } from "../ui/Problem";
import { currentTheme, type Theme, useChosenTheme } from "../ui/theme";

const registered = mermaid.registerPlugins([
  { id: "flowchart", loader: () => import("@mermaid-js/diagram-flowchart") },
  { id: "sequence", loader: () => import("@mermaid-js/diagram-sequence") },
]);
let drawn = 0;

/** As an image, in which nothing that a team's author wrote can run or load. */
async function draw([source, theme]: [string, Theme]): Promise<string> {
  await registered;
  const fontFamily = getComputedStyle(document.body).fontFamily;
  mermaid.initialize({
    theme: theme === "dark" ? "dark" : "neutral",
    securityLevel: "strict",
    fontFamily,
    sequence: { mirrorActors: false, actorMargin: 16, width: 110, height: 44 },
    suppressErrorRendering: true,
  });
  const { svg } = await mermaid.render(`diagram${drawn++}`, source);
  const image = new DOMParser().parseFromString(svg, "text/html").querySelector("svg") as SVGSVGElement;
  image.setAttribute("width", String(image.viewBox.baseVal.width));
  image.setAttribute("height", String(image.viewBox.baseVal.height));
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(image))}`;
}

export function Diagram({ source }: { source: string }) {
  const { data, error } = useSWRImmutable([source, useChosenTheme(currentTheme)], draw);
  return (
    <figure className="card diagram">
      {data && <img src={data} alt="How the team's agents work together" />}
      <Problem error={error} />
    </figure>
  );
}
