import type { Answer, Entry } from "@moot/client";

/** A turn's answer, or a part of one. */
export type AnswerPart = Answer & { goesOn?: boolean };

/** What is true of every part but the last. */
export const OVER = {
  status: "complete",
  reason: "completed",
  error: undefined,
  output: undefined,
  goesOn: true,
} as const;

/** A turn goes on after the user's answer to an agent, an approval or a hand-off. Put what it says then below them. */
export function aroundInterjections(entries: Entry[]): Entry[] {
  const cuts = entries.filter(
    (entry) =>
      entry.type === "wait_ended" ||
      entry.type === "handed_to" ||
      (entry.type === "approval_requested" && entry.runId === entry.turnId),
  );
  if (cuts.length === 0) return entries;
  const within = (answer: Answer) =>
    cuts.filter((cut) => cut.turnId === answer.turnId && hasMoreAfter(answer, cut.seq)).map(({ seq }) => seq);
  return entries
    .flatMap((entry): Entry[] => (entry.type === "answer" ? split(entry, within(entry)) : [entry]))
    .sort((a, b) => a.seq - b.seq);
}

function hasMoreAfter({ reason, output, texts }: Answer, seq: number): boolean {
  return reason !== "completed" || (output ?? "") !== "" || texts.some((text) => text.seq > seq);
}

function split(answer: Answer, cuts: number[]): Answer[] {
  if (cuts.length === 0) return [answer];
  return [answer.seq, ...cuts].map((from, index) => {
    const until = cuts[index] ?? Infinity;
    const texts = answer.texts.filter(({ seq }) => from < seq && seq < until);
    const rounds = answer.rounds.filter((seq) => from < seq && seq < until);
    const content = texts.map((text) => text.content).join("");
    // Half a step on, so that it sorts after its cut and has a key of its own.
    const seq = index === 0 ? from : from + 0.5;
    return { ...answer, ...(until < Infinity && { ...OVER, agents: [] }), seq, texts, rounds, content };
  });
}
