"""What a run brings: new messages, and answers to interrupts. The log is the history, so the rest is passed over."""

import base64
import itertools
import json
from typing import Any, Literal

from pydantic import Field

from moot_contracts.base import Contract, Incoming
from moot_contracts.http import Decision, NewMessage
from moot_gateway import chat
from moot_gateway.bodies import refuse_deep_nesting
from moot_gateway.callers import Caller
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem


class _Source(Contract):
    type: str
    value: str


class _Part(Contract):
    type: str
    text: str = ""
    source: _Source | None = None


class _UserMessage(Contract):
    id: str
    content: str | list[_Part] = Field(union_mode="left_to_right")


class _Answer(Contract):
    interrupt_id: str
    status: Literal["resolved", "cancelled"]
    payload: Any = None


class RunInput(Incoming):
    thread_id: str = Field(min_length=1, max_length=200)
    run_id: str = Field(max_length=200)
    messages: list[dict[str, Any]]
    resume: list[_Answer] | None = Field(None, max_length=100)


def parse(body: bytes) -> RunInput:
    refuse_deep_nesting(body)
    try:
        value = json.loads(body)
    except ValueError as error:
        raise HttpProblem(400, "invalid_json", f"The body is not valid JSON: {error}.") from None
    return RunInput.model_validate(value)


async def take_in(gateway: Gateway, caller: Caller, conversation_id: str, run: RunInput) -> int:
    """Store what is new. Returns the `seq` after which the run's own events begin."""
    latest = itertools.takewhile(lambda each: each.get("role") == "user", reversed(run.messages))
    messages = [_UserMessage.model_validate(each) for each in latest][::-1]
    decisions = {answer.interrupt_id: _decision(answer) for answer in run.resume or ()}
    async with gateway.open(caller, conversation_id) as conversation:
        since = conversation.state.seq
        messages = [each for each in messages if each.id not in conversation.state.message_seqs]
    for decision_id, decision in decisions.items():
        await chat.decide(gateway, caller, conversation_id, decision_id, decision)
    for message in messages:
        body = await _message(gateway, caller, conversation_id, message)
        since = (await chat.send(gateway, caller, conversation_id, body)).seq
    return since


def _decision(answer: _Answer) -> Decision:
    if answer.status == "cancelled":
        return Decision(approved=False)
    return Decision.model_validate({"approved": answer.payload} if isinstance(answer.payload, bool) else answer.payload)


async def _message(gateway: Gateway, caller: Caller, conversation_id: str, message: _UserMessage) -> NewMessage:
    if isinstance(message.content, str):
        return NewMessage(message_id=message.id, content=message.content)
    text = "\n".join(part.text for part in message.content if part.type == "text")
    files = [part for part in message.content if part.type != "text"]
    # Checked first, so that nothing is stored for a message that will be refused.
    body = NewMessage(message_id=message.id, content=text, attachments=[part.type for part in files])
    for index, part in enumerate(files):
        if caller.is_customer:
            gateway.limits.uploads.take(caller.user_id)
        attachment = await gateway.attachments.add(conversation_id, part.type[:50], _bytes(part))
        body.attachments[index] = attachment.attachment_id
    return body


def _bytes(part: _Part) -> bytes:
    if part.source is None or part.source.type != "data":
        raise HttpProblem(422, "invalid_request", "The gateway fetches no file: send it with a source of type `data`.")
    try:
        return base64.b64decode(part.source.value)
    except ValueError:
        raise HttpProblem(422, "invalid_request", "A file's `value` must be base64.") from None
