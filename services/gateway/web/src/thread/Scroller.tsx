import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useWords } from "../text/words";
import { IconButton } from "../ui/IconButton";

const NEAR_END_PX = 60;

interface Props {
  label: string;
  /** How many messages are on their way. Sending one brings the reader back to the end. */
  sent?: number;
  children: ReactNode;
}

/** Stays at the end as text arrives, unless the reader has scrolled up. */
export function Scroller({ label, sent, children }: Props) {
  const words = useWords();
  const frame = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);

  useEffect(() => {
    if (sent) setFollowing(true);
  }, [sent]);

  useEffect(() => {
    const element = frame.current;
    if (!following || !element) return;
    const observer = new ResizeObserver(() => element.scrollTo({ top: element.scrollHeight }));
    for (const watched of [element, ...element.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, [following]);

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="scroller">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section ref={frame} aria-label={label} tabIndex={0} onScroll={onScroll}>
        <div className="column">{children}</div>
      </section>
      {!following && (
        <IconButton icon={ArrowDown} label={words.latest} className="to-end" onClick={() => setFollowing(true)} />
      )}
    </div>
  );
}
