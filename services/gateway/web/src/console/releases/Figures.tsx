import type { Canary, Figure, Reading } from "@moot/client";
import { dollars, duration } from "../../text/format";
import { Table } from "../Table";
import { useCanaryWords } from "./words";

export function Figures({ canary, figures }: { canary: Canary; figures: Figure[] }) {
  const words = useCanaryWords();
  function name({ measure, detail }: Figure) {
    const kind = measure === "errors" && detail ? (words.errorKinds[detail] ?? detail) : detail;
    return [words.names[measure] ?? measure, kind].filter(Boolean).join(" · ");
  }
  function side(measure: string, { of, bad, median, p95 }: Reading) {
    if (!of) return "–";
    if (typeof bad === "number") return (measure === "ratings" ? words.ofUsers : words.ofConversations)(bad, of);
    const amount = measure === "cost" ? dollars : (seconds: number) => duration(1000 * seconds);
    return words.amounts(amount(median ?? 0), amount(p95 ?? 0));
  }
  return (
    <>
      <Table
        label={words.figures}
        rows={figures}
        keyOf={({ measure }) => measure}
        empty={words.noFigures}
        columns={{
          [words.measure]: (figure) => <strong>{name(figure)}</strong>,
          // With a space, a release named "2" keeps its place among the keys.
          [`${canary.release} `]: (figure) => side(figure.measure, figure.canary),
          [`${canary.incumbent} `]: (figure) => side(figure.measure, figure.incumbent),
          [words.evidence]: ({ evidence, limit }) => (
            <span className={`tag whole ${evidence >= limit ? "bad" : ""}`}>
              {evidence.toLocaleString("en", { maximumFractionDigits: 1 })} / {limit.toLocaleString("en")}
            </span>
          ),
        }}
      />
      {figures.length > 0 && <p className="muted small">{words.aboutEvidence}</p>}
    </>
  );
}
