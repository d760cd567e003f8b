import type { Conversation, View } from "@moot/client";
import type { KeyboardEvent } from "react";
import { changeDraft, sendDraft, useDraft } from "../../thread/drafts";
import { Form } from "../Form";
import { useInboxWords } from "../inboxWords";
import { useName } from "../session";
import { GiveBack, TakeOver } from "../TakeOver";
import { useInbox } from "../useInbox";
import { type Deliveries, ReplyWindow } from "./Deliveries";

interface Props {
  conversation: Conversation;
  view: View;
  deliveries: Deliveries;
}

/** Lets a person take the conversation from the agents, write in it, and give it back. */
export function HandoverBar({ conversation, view, deliveries }: Props) {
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
      <ReplyWindow deliveries={deliveries} />
      <Form submit={words.send} does={send}>
        <textarea
          className="field"
          rows={2}
          aria-label={words.yourReply}
          placeholder={words.replyHint}
          title="Ctrl/⌘ + Enter"
          onKeyDown={sendOnControlEnter}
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

/** Enter alone starts a line: a chat app counts each message, and cannot take one back. */
function sendOnControlEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.querySelector<HTMLElement>("[type=submit]")?.click();
}
