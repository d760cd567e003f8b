import { useLayoutEffect, useRef } from "react";

/** Text is spread over this many times the wait for it, so that it lasts until the next piece even if that is late. */
const SPREAD = 1.5;
const LONGEST_MS = 1200;
const STILL = "(prefers-reduced-motion: reduce), (forced-colors: active)";
/** What has a bullet, a border or a background, which a highlight does not hide. */
const DECORATED = "li, tr, .table-scroll, pre, code, blockquote, hr";

const unrevealed = "Highlight" in window && "Segmenter" in Intl ? new Highlight() : undefined;
if (unrevealed) CSS.highlights.set("unrevealed", unrevealed);

/**
 * Reveals a growing text evenly, though it arrives in pieces of half a second. Give the result as its element's `ref`.
 *
 * The element always holds the whole text, and only the paint of its end is held back. So a screen reader is given
 * whole pieces, and Markdown is parsed once for each piece and not for each frame.
 */
export function useReveal(text: string, isGrowing: boolean) {
  const ref = useRef<HTMLElement>(null);
  const last = useRef({ text: "", arrivedAt: 0, shown: 0 });

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element || !unrevealed || !isGrowing) return;
    const before = last.current;
    const painted = element.textContent ?? "";
    const now = { text, arrivedAt: performance.now(), shown: painted.length };
    last.current = now;
    // The first words, what a reload finds, and what is left after a retraction are shown at once.
    if (!before.text || !text.startsWith(before.text) || matchMedia(STILL).matches) return;

    const takesMs = Math.min((now.arrivedAt - before.arrivedAt) * SPREAD, LONGEST_MS);
    const characters = new Intl.Segmenter().segment(painted);
    const range = new Range();
    const decorated = [...element.querySelectorAll(DECORATED)];
    let frame = 0;
    const finish = () => {
      cancelAnimationFrame(frame);
      unrevealed.delete(range);
      for (const each of decorated) each.classList.toggle("unrevealed", false);
    };
    const paint = () => {
      const share = takesMs ? (performance.now() - now.arrivedAt) / takesMs : 1;
      const due = before.shown + Math.floor((painted.length - before.shown) * Math.min(share, 1));
      now.shown = characters.containing(due)?.index ?? painted.length;
      selectFrom(range, element, now.shown);
      if (now.shown === painted.length) return finish();
      for (const each of decorated) each.classList.toggle("unrevealed", range.isPointInRange(each, 0));
      frame = requestAnimationFrame(paint);
    };
    unrevealed.add(range);
    paint();
    return finish;
  }, [text, isGrowing]);

  return ref;
}

function selectFrom(range: Range, element: Element, offset: number) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  range.selectNodeContents(element);
  for (let left = offset; texts.nextNode(); ) {
    const { length } = texts.currentNode as Text;
    if (left < length) return range.setStart(texts.currentNode, left);
    left -= length;
  }
  range.collapse();
}
