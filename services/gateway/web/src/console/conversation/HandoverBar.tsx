import type { Conversation, View } from "@moot/client";
import { changeDraft, sendDraft, useDraft } from "../../thread/drafts";
import { Form } from "../Form";
import { useInboxWords } from "../inboxWords";
import { useName } from "../session";
import { GiveBack, TakeOver } from "../TakeOver";
import { useInbox } from "../useInbox";

/** Lets a person take the conversation from the agents, write in it, and give it back. */
export function HandoverBar({ conversation, view }: { conversation: Conversation; view: View }) {
  const words = useInboxWords();
  const { handover, entries } = view;
  const holder = handover === "taken" ? entries.findLast((entry) => entry.type === "handover_taken")?.by : undefined;
  const me = useName();
  const draft = `reply.${conversation.id}`;
  const { content } = useDraft(draft);
  const inbox = useInbox();
  const listed = inbox.data?.handovers.find(({ conversationId }) => conversationId === conversation.id);
  async function send() {
    await sendDraft(draft, (json) =>
      conversation.http.request("POST", `${conversation.path}/handover/messages`, { json }),
    );
    void inbox.mutate();
  }
  if (!holder || holder !== me) {
    return (
      <footer className="row">
        <TakeOver conversationId={conversation.id} holder={holder} urgent={handover === "requested"} />
        {holder && <span className="tag good">{words.heldBy(holder)}</span>}
        {handover === "requested" && <span className="tag warn">{words.waiting}</span>}
        {content && (
          <p className="unsent muted small">
            {words.unsent} {content}
          </p>
        )}
      </footer>
    );
  }
  return (
    <footer className="row handover">
      <Form submit={words.send} does={send}>
        <textarea
          className="field"
          rows={2}
          aria-label={words.yourReply}
          placeholder={words.replyHint}
          required
          value={content}
          onChange={({ target }) => changeDraft(draft, { content: target.value })}
        />
      </Form>
      <GiveBack conversationId={conversation.id} />
      {listed?.replyUnseen && <span className="tag">{words.notSeen}</span>}
    </footer>
  );
}
