import mermaid from "@mermaid-js/mermaid-base";
import useSWRImmutable from "swr/immutable";
import { defineWords } from "../text/words";
import { Problem } from "../ui/Problem";
import { currentTheme, type Theme, useChosenTheme } from "../ui/theme";
import "./diagram.css";

const registered = mermaid.registerPlugins([
  { id: "flowchart", loader: () => import("@mermaid-js/diagram-flowchart") },
  { id: "sequence", loader: () => import("@mermaid-js/diagram-sequence") },
]);
let drawn = 0;

/** Its text is 16 px. One that does not fit at this scale scrolls. */
const SMALLEST = 0.75;
const useAlt = defineWords("How the team's agents work together", "团队中各智能体如何协作", "團隊中各代理如何協作");

/** As an image, in which nothing that a team's author wrote can run or load. */
async function draw([source, theme]: [string, Theme]): Promise<{ src: string; width: number }> {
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
  const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(image))}`;
  return { src, width: image.viewBox.baseVal.width };
}

export function Diagram({ source }: { source: string }) {
  const alt = useAlt();
  const { data, error } = useSWRImmutable([source, useChosenTheme(currentTheme)], draw);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <figure className="card diagram" tabIndex={0}>
      {data && <img src={data.src} alt={alt} style={{ minWidth: data.width * SMALLEST }} />}
      <Problem error={error} />
    </figure>
  );
}
