import type { Answer, TurnRated } from "@moot/client";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { defineWords } from "../text/words";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useAttempt } from "../ui/useAttempt";
import { changeDraft, useDraft } from "./drafts";
import { useReading } from "./reading";
import { Stamp } from "./Stamp";

const MAX_COMMENT = 2000;
const ICONS = { up: ThumbsUp, down: ThumbsDown };

const useRatingWords = defineWords(
  {
    up: "Helpful",
    down: "Not helpful",
    rated: { up: "Rated helpful", down: "Rated not helpful" },
    comment: "Comment (optional)",
    send: "Send comment",
    skip: "No comment",
  },
  {
    up: "有帮助",
    down: "没帮助",
    rated: { up: "评价：有帮助", down: "评价：没帮助" },
    comment: "补充意见（选填）",
    send: "提交意见",
    skip: "不用了",
  },
  {
    up: "有幫助",
    down: "沒有幫助",
    rated: { up: "評價：有幫助", down: "評價：沒有幫助" },
    comment: "補充意見（選填）",
    send: "提交意見",
    skip: "不用了",
  },
);

/** Thumbs for the user, and for anybody else what the user chose. */
export function Rating({ answer }: { answer: Answer }) {
  const words = useRatingWords();
  const { rated } = answer;
  if (useReading().approves.includes("user")) return <Thumbs answer={answer} />;
  if (!rated) return null;
  const Icon = ICONS[rated.rating];
  return (
    <div className="rating">
      <span className={`tag ${rated.rating === "up" ? "good" : "bad"}`}>
        <Icon /> {words.rated[rated.rating]}
      </span>
      <Stamp at={rated.at} by={rated.by} />
      {rated.comment && <q>{rated.comment}</q>}
    </div>
  );
}

function Thumbs({ answer: { turnId, rated } }: { answer: Answer }) {
  const words = useRatingWords();
  const { conversation } = useReading();
  const { attempt, busy, error } = useAttempt();
  const key = `${conversation?.id}.comment.${turnId}`;
  const { content } = useDraft(key);
  const [asking, setAsking] = useState(Boolean(content));

  async function rate(rating: TurnRated["rating"]) {
    await conversation?.feedback(turnId, rating);
    setAsking(true);
  }

  function close() {
    setAsking(false);
    changeDraft(key, { content: "" });
  }

  function comment(event: SubmitEvent) {
    event.preventDefault();
    if (rated) void attempt(async () => conversation?.feedback(turnId, rated.rating, content).then(close));
  }

  return (
    <div className="rating">
      {(["up", "down"] as const).map((rating) => (
        <IconButton
          key={rating}
          icon={ICONS[rating]}
          label={words[rating]}
          aria-pressed={rated?.rating === rating}
          data-effect
          onClick={() => attempt(() => rate(rating))}
        />
      ))}
      {!asking && rated?.comment && <q>{rated.comment}</q>}
      {asking && rated && (
        <form className="row" onSubmit={comment}>
          <input
            className="field"
            aria-label={words.comment}
            placeholder={words.comment}
            maxLength={MAX_COMMENT}
            value={content}
            onChange={({ target }) => changeDraft(key, { content: target.value })}
          />
          <button type="submit" className="button" data-effect disabled={busy || !content.trim()}>
            {words.send}
          </button>
          <button type="button" className="link-button small" onClick={close}>
            {words.skip}
          </button>
        </form>
      )}
      <Problem error={error} />
    </div>
  );
}
