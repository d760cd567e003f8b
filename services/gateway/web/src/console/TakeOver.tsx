import { MootError, route } from "@moot/client";
import { defineWords } from "../text/words";
import { Act } from "./Act";
import { moot } from "./session";

const useWords = defineWords(
  {
    take: "Take over",
    giveBack: "Give back to the agents",
    from: (name: string) => `${name} has this conversation. If you take it over, they can no longer write in it.`,
    tooLate: "A colleague has just taken this conversation, so nothing was changed.",
  },
  {
    take: "接管",
    giveBack: "交还给智能体",
    from: (name) => `${name} 正在处理这个对话。你接管后，对方将无法继续回复。`,
    tooLate: "同事刚刚接管了这个对话，所以没有任何改动。",
  },
  {
    take: "接手",
    giveBack: "交回給代理",
    from: (name) => `${name} 正在處理這個對話。你接手後，對方將無法繼續回覆。`,
    tooLate: "同事剛剛接手了這個對話，所以沒有任何改動。",
  },
);

/** The gateway refuses if the holder is not the one on the screen, so nobody is displaced without the warning. */
function useHandover(conversationId: string, heldBy = "") {
  const { tooLate } = useWords();
  return async (verb: "take" | "return") => {
    try {
      await moot.http.request("POST", route`/v1/conversations/${conversationId}/handover/${verb}`, {
        json: { heldBy },
      });
    } catch (error) {
      throw error instanceof MootError && error.code === "held_by_another" ? new Error(tooLate) : error;
    }
  };
}

interface Props {
  conversationId: string;
  /** The colleague who has it. */
  holder?: string;
  urgent: boolean;
  onTaken?: () => void;
}

export function TakeOver({ conversationId, holder, urgent, onTaken }: Props) {
  const words = useWords();
  const ask = useHandover(conversationId, holder);
  return (
    <Act
      look={urgent ? "primary" : undefined}
      confirm={holder && words.from(holder)}
      does={() => ask("take").then(onTaken)}
    >
      {words.take}
    </Act>
  );
}

export function GiveBack({ conversationId }: { conversationId: string }) {
  const ask = useHandover(conversationId);
  return <Act does={() => ask("return")}>{useWords().giveBack}</Act>;
}
