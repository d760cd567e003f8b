import { type Conversation, newMessageId, type View } from "@moot/client";
import { useRef } from "react";
import { Act } from "../Act";
import { Form } from "../Form";
import { useName } from "../session";

/** Lets a person take the conversation from the agents, write in it, and give it back. */
export function HandoverBar({ conversation, view }: { conversation: Conversation; view: View }) {
  const { handover, entries } = view;
  const holder = handover === "taken" && entries.findLast((entry) => entry.type === "handover_taken")?.by;
  const me = useName();
  // After an error it may be stored or not. The same text again must not double it, and another must not be dropped.
  const unconfirmed = useRef<{ content: string; messageId: string }>(undefined);
  const post = (verb: string, json?: object) =>
    conversation.http.request("POST", `${conversation.path}/handover/${verb}`, { json });
  async function write(field: (name: string) => string) {
    const content = field("content");
    if (unconfirmed.current?.content !== content) unconfirmed.current = { content, messageId: newMessageId() };
    await post("messages", unconfirmed.current);
    unconfirmed.current = undefined;
  }
  if (holder !== me) {
    return (
      <footer className="row">
        <Act look={handover === "requested" ? "primary" : undefined} does={() => post("take")}>
          Take over
        </Act>
        {holder && <span className="tag good">With {holder}</span>}
        {handover === "requested" && <span className="tag warn">The user is waiting for a person</span>}
      </footer>
    );
  }
  return (
    <footer className="row handover">
      <Form submit="Send" does={write}>
        <textarea
          name="content"
          className="field"
          rows={2}
          aria-label="Your reply"
          placeholder="Write to the user"
          required
        />
      </Form>
      <Act does={() => post("return")}>Give back to the agents</Act>
    </footer>
  );
}
