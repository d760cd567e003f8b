import { ArrowDown } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { useWords } from "../text/words";
import { IconButton } from "../ui/IconButton";

const NEAR_END_PX = 60;
const ABOVE_REPLY_PX = 12;

interface Props {
  label: string;
  /** How many messages are on their way. Sending one brings the reader back to the end. */
  sent?: number;
  children: ReactNode;
}

const isNearEnd = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) =>
  scrollHeight - scrollTop - clientHeight < NEAR_END_PX;

/**
 * Follows new text until the start of the latest reply is at the top, so that a long one is read from its beginning.
 * A reader who goes to the end is kept there until the next message, and one who scrolls elsewhere is left alone.
 */
export function Scroller({ label, sent, children }: Props) {
  const words = useWords();
  const frame = useRef<HTMLElement>(null);
  const place = useRef<{ keepTo?: "start" | "end"; top: number; latest?: Element }>({ keepTo: "start", top: 0 });
  const [atEnd, setAtEnd] = useState(true);

  const follow = useCallback((keepTo = place.current.keepTo) => {
    const element = frame.current;
    if (!element) return;
    const latest = [...element.querySelectorAll<HTMLElement>("[data-message]")].at(-1);
    const goal = keepTo && latest !== place.current.latest ? "start" : keepTo;
    if (goal === "start" && latest?.dataset.message === "reply") {
      const below = latest.getBoundingClientRect().top - element.getBoundingClientRect().top;
      element.scrollBy({ top: below - ABOVE_REPLY_PX });
    } else if (goal) element.scrollTo({ top: element.scrollHeight });
    place.current = { keepTo: goal, top: element.scrollTop, latest };
    setAtEnd(isNearEnd(element));
  }, []);

  useEffect(() => {
    if (sent) follow("start");
  }, [sent, follow]);

  useEffect(() => {
    const observer = new ResizeObserver(() => follow());
    if (frame.current) for (const watched of [frame.current, ...frame.current.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, [follow]);

  function onScroll({ currentTarget: element }: { currentTarget: HTMLElement }) {
    const moved = element.scrollTop - place.current.top;
    if (Math.abs(moved) < 1) return;
    // Near the end, the browser itself moves it up when the text gets shorter.
    const keepTo = !isNearEnd(element) ? undefined : moved > 0 ? "end" : place.current.keepTo;
    place.current = { ...place.current, keepTo, top: element.scrollTop };
    setAtEnd(isNearEnd(element));
  }

  return (
    <div className="scroller">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section ref={frame} aria-label={label} tabIndex={0} onScroll={onScroll}>
        <div className="column">{children}</div>
      </section>
      {!atEnd && <IconButton icon={ArrowDown} label={words.latest} className="to-end" onClick={() => follow("end")} />}
    </div>
  );
}
