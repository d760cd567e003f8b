import type { HumanMessage } from "@moot/client";
import { Headset } from "lucide-react";
import { useWords } from "../text/words";
import { PlainText } from "../ui/PlainText";
import { Stamp } from "./Stamp";

export function StaffMessage({ message }: { message: HumanMessage }) {
  const words = useWords();
  return (
    <article className="named-message" aria-label={words.staff} data-message="reply">
      <header className="byline">
        <Headset /> {message.by || words.staff} <Stamp at={message.at} />
      </header>
      <PlainText>{message.content}</PlainText>
    </article>
  );
}
