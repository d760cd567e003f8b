import { type Conversation, newMessageId, type View } from "@moot/client";
import { useState } from "react";
import { Act } from "../Act";
import { Form } from "../Form";

/** Lets a person take the conversation from the agents, write in it, and give it back. */
export function HandoverBar({ conversation, handover }: { conversation: Conversation; handover: View["handover"] }) {
  // It changes only once a message is stored, so sending again after an error cannot double it.
  const [messageId, setMessageId] = useState(newMessageId);
  const post = (verb: string, json?: object) =>
    conversation.http.request("POST", `${conversation.path}/handover/${verb}`, { json });
  async function write(field: (name: string) => string) {
    await post("messages", { content: field("content"), messageId });
    setMessageId(newMessageId());
  }
  if (handover !== "taken") {
    return (
      <footer className="row">
        <Act look={handover === "requested" ? "primary" : undefined} does={() => post("take")}>
          Take over
        </Act>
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
