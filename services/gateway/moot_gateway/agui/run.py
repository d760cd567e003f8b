"""One run: store its new messages and answers, then stream the thread until the team has answered or waits."""

import base64
import contextlib
import itertools
from collections.abc import AsyncGenerator
from typing import Any, Literal

from pydantic import Field
from pydantic_core import to_json

from moot_contracts.base import Contract, Incoming, Json
from moot_contracts.http import Decision, NewMessage
from moot_gateway import chat, feed, sse
from moot_gateway.agui.thread import Thread
from moot_gateway.answers import take_answer
from moot_gateway.bodies import parse_json
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.decisions.waits import cancel_wait

_ANSWER = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}, "comment": {"type": "string"}},
    "required": ["approved"],
}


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
    """The log is the history, so only the newest messages and the answers to interrupts are used."""

    thread_id: str = Field(min_length=1, max_length=200)
    run_id: str = Field(max_length=200)
    messages: list[dict[str, Any]]
    resume: list[_Answer] | None = Field(None, max_length=100)


def parse(body: bytes) -> RunInput:
    return RunInput.model_validate(parse_json(body, "body"))


async def take_in(gateway: Gateway, caller: Caller, conversation_id: str, run: RunInput) -> int:
    """Store what is new. Returns the `seq` after which the run's own events begin."""
    latest = itertools.takewhile(lambda each: each.get("role") == "user", reversed(run.messages))
    messages = [_UserMessage.model_validate(each) for each in latest][::-1]
    async with gateway.open(caller, conversation_id) as conversation:
        since = conversation.state.seq
        messages = [each for each in messages if each.id not in conversation.state.message_seqs]
        questions = {key for key, wait in conversation.state.waits.items() if wait.start.type == "question_asked"}
    replies = [each for each in run.resume or () if each.interrupt_id in questions]
    decisions = {each.interrupt_id: _decision(each) for each in run.resume or () if each not in replies}
    for reply in replies:
        if reply.status == "resolved":
            await take_answer(gateway, caller, conversation_id, reply.interrupt_id, reply.payload)
        elif not messages:  # AG-UI's client sends no message until it has resolved or cancelled every interrupt.
            await _cancel(gateway, caller, conversation_id, reply.interrupt_id)
    for decision_id, decision in decisions.items():
        await chat.decide(gateway, caller, conversation_id, decision_id, decision)
    for message in messages:
        body = await _message(gateway, caller, conversation_id, message)
        since = (await chat.send(gateway, caller, conversation_id, body)).seq
    return since


async def _cancel(gateway: Gateway, caller: Caller, conversation_id: str, wait_id: str) -> None:
    async with gateway.open(caller, conversation_id) as conversation:
        await gateway.write(conversation, lambda draft, release: cancel_wait(draft, wait_id, caller.name, release))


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
            await gateway.limits.uploads.take(caller.user_id)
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


class Run:
    def __init__(self, caller: Caller, conversation_id: str, given: RunInput, since: int) -> None:
        """The events up to `since` go into the first snapshot."""
        self._caller, self._conversation_id, self._since = caller, conversation_id, since
        self._ids = {"threadId": given.thread_id, "runId": given.run_id}
        self._thread = Thread()
        self._working = self._over = False
        self._interrupts: dict[str, Json] = {}
        self._output: Any = None
        """The latest turn's, even if that ended between two runs."""
        self._last: dict[str, Json] = {}

    async def chunks(self, batches: AsyncGenerator[list[Json]], until: int) -> AsyncGenerator[bytes]:
        """`batches` are whole commits from the conversation's start. The run cannot end before the event `until`."""
        where = {"type": "CUSTOM", "name": "conversation", "value": {"conversationId": self._conversation_id}}
        yield _encode([{"type": "RUN_STARTED", "protocolVersion": "1.0", **self._ids}, where])
        async with contextlib.aclosing(batches):
            async for records in batches:
                said = [each for record in records for each in self._add(record)]
                if records and records[-1]["seq"] >= until and not self._working:
                    self._over = True
                    yield _encode([*said, *self._thread.pause(), self._ending()])
                    return
                if said or not records:
                    yield _encode(said) or sse.KEEP_ALIVE

    def last_chunk(self) -> bytes:
        """AG-UI's client takes a stream that merely stops for a success."""
        message = "The stream was cut, but the turn goes on. Run again to take it up."
        return b"" if self._over else _encode([{"type": "RUN_ERROR", "code": "stream_cut", "message": message}])

    def _add(self, record: Json) -> list[Json]:
        said: list[Json] = []
        # What is outside every turn, and yet in a run, is the team's work among themselves.
        if "turnId" in record or "runId" not in record:
            for event in feed.visible(self._caller, [record]):
                said += self._thread.add(event)
        match record["type"]:
            case "run_ordered" | "run_suspended" | "end" if record.get("runId") == record.get("turnId"):
                self._working, self._output = record["type"] == "run_ordered", record.get("output")
            case "approval_requested" if record["approver"] == "user" or self._caller.is_staff:
                self._interrupts[record["decisionId"]] = _confirmation(record)
            case "approval_decided":
                self._interrupts.pop(record["decisionId"], None)
            # A flow's other questions are answered by the next message.
            case "question_asked" if "toolUseId" in record or "answerSchema" in record:
                self._interrupts[record["waitId"]] = _question(record)
            case "wait_ended":
                self._interrupts.pop(record["waitId"], None)
        if record["seq"] <= self._since:
            return self._thread.begin() if record["seq"] == self._since else []
        self._last[record["type"]] = record
        return said

    def _ending(self) -> Json:
        # A flow that is cancelled while it waits has no last turn.
        reason = self._last.get("end", {}).get("reason") or self._last.get("flow_ended", {}).get("status")
        error = self._last.get("error")
        if reason == "error" and error:
            return {"type": "RUN_ERROR", "code": error["code"], "message": error["message"]}
        outcome: Json = {"type": "cancelled" if reason == "cancelled" else "success"}
        if self._interrupts and reason != "cancelled":
            outcome = {"type": "interrupt", "interrupts": [*self._interrupts.values()]}
        result = {} if self._output is None else {"result": self._output}
        return {"type": "RUN_FINISHED", "outcome": outcome, **result, **self._ids}


def _question(asked: Json) -> Json:
    return {
        "id": asked["waitId"],
        "reason": "input_required",
        "message": asked["question"],
        "responseSchema": asked.get("answerSchema", {"type": "string"}),
        **({"expiresAt": asked["until"]} if "until" in asked else {}),
    }


def _confirmation(request: Json) -> Json:
    return {
        "id": request["decisionId"],
        "reason": "confirmation",
        "message": request.get("question") or request["toolName"],
        "responseSchema": _ANSWER,
        "expiresAt": request["expiresAt"],
    }


def _encode(events: list[Json]) -> bytes:
    return b"".join(b"data: %b\n\n" % to_json(event) for event in events)
