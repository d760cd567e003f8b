import type { HumanMessage } from "@moot/client";
import { Headset } from "lucide-react";
import { useWords } from "../text/words";
import { Markdown } from "../ui/Markdown";

export function StaffMessage({ message }: { message: HumanMessage }) {
  const words = useWords();
  return (
    <article className="named-message" aria-label={words.staff}>
      <header>
        <Headset /> {words.staff}
      </header>
      <Markdown>{message.content}</Markdown>
    </article>
  );
}
