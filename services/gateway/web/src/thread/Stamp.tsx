import { use } from "react";
import { shortMoment } from "../text/format";
import { useLanguage, useWords } from "../text/words";
import { ForVisitor } from "../ui/Problem";
import { useIsUser } from "./reading";

/** When, and for staff who. A name is that of a token, which is not meant for visitors. */
export function Stamp({ at, by }: { at: string; by?: string | null }) {
  const language = useLanguage();
  const words = useWords();
  const name = useIsUser(by) ? words.client : by;
  return (
    <span className="stamp">
      {!use(ForVisitor) && name && `${name} · `}
      <time dateTime={at} title={new Date(at).toLocaleString(language)}>
        {shortMoment(at, language)}
      </time>
    </span>
  );
}
