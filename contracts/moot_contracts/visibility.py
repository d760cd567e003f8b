"""What a customer sees of the log: an allow-list of types and fields, the same on every transport."""

from moot_contracts.base import Json

ENVELOPE = ("v", "id", "conversationId", "seq", "at", "type", "turnId", "runId")

CUSTOMER_FIELDS: dict[str, tuple[str, ...]] = {
    "user_message": ("messageId", "content", "attachments", "messageSource", "visibility", "startsWork", "by"),
    "turn_start": ("messageIds",),
    "text": ("content", "agentName", "source"),
    "text_retracted": ("fromSeq",),
    "agent_start": ("agentName", "displayName", "toolUseId", "parentRunId", "coordinatorTurn"),
    "agent_progress": ("agentName", "turn", "maxTurns"),
    "agent_complete": ("agentName", "toolUseId", "durationMs", "status"),
    "tool_start": ("toolName", "toolUseId"),
    "tool_status": ("toolUseId", "message"),
    "tool_complete": ("toolName", "toolUseId", "durationMs"),
    "tool_error": ("toolName", "toolUseId", "durationMs", "code"),
    "model_queued": ("message",),
    "model_admitted": (),
    "state_update": ("state",),
    "error": ("code", "message"),
    "end": ("turnsUsed", "agentsCalled", "reason", "source", "output", "waiting"),
    "turn_rated": ("rating", "comment"),
    "action_complete": ("toolName", "input", "output", "by"),
    "notice_accepted": ("notice",),
    "payment_link_created": ("paymentId", "product", "url", "amount", "currency", "expiresAt"),
    "payment_recorded": ("paymentId", "product", "amount", "currency"),
    "payment_link_settled": ("paymentId",),
    "approval_requested": ("decisionId", "toolName", "toolUseId", "approver", "expiresAt", "question"),
    "approval_decided": ("decisionId", "verdict"),
    "handover_requested": ("handoverId", "expiresAt"),
    "handover_taken": ("handoverId",),
    "human_message": ("messageId", "content"),
    "handover_ended": ("handoverId", "outcome", "message"),
    "question_asked": ("waitId", "question", "answerSchema", "toolUseId", "until"),
    "wait_ended": ("waitId", "outcome", "answer", "messageId"),
    "flow_paused": ("flowId",),
    "flow_ended": ("flowId", "status"),
    "handed_to": ("agentName", "displayName"),
    # Without it, a fork that was cut at a message would seem to owe an answer.
    "conversation_forked": (),
}


def for_customer(record: Json) -> Json | None:
    """The part of a stored event that a customer may see, if any."""
    fields = CUSTOMER_FIELDS.get(record["type"])
    if fields is None or record.get("visibility", "user") != "user":
        return None
    seen = {name: record[name] for name in (*ENVELOPE, *fields) if name in record}
    if "state" in seen:
        seen["state"] = public_state(seen["state"], record.get("publicFields"))
    return seen


def public_state(state: Json, public_fields: list[str] | None) -> Json:
    if public_fields is None:
        return {key: value for key, value in state.items() if key != "nextAction"}
    return {key: value for key, value in state.items() if key in public_fields}
