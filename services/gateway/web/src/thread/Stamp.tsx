import { use } from "react";
import { shortMoment } from "../text/format";
import { useLanguage } from "../text/words";
import { ForVisitor } from "../ui/Problem";

/** When, and for staff who. A name is that of a token, which is not meant for visitors. */
export function Stamp({ at, by }: { at: string; by?: string | null }) {
  const language = useLanguage();
  const named = !use(ForVisitor) && by;
  return (
    <span className="stamp">
      {named && `${by} · `}
      <time dateTime={at} title={new Date(at).toLocaleString(language)}>
        {shortMoment(at, language)}
      </time>
    </span>
  );
}
