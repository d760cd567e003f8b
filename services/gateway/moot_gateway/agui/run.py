"""One run: the thread as it stands, then what happens in it, until the team has answered or waits for a person."""

import contextlib
from collections.abc import AsyncGenerator

from pydantic_core import to_json

from moot_contracts.base import Json
from moot_gateway import feed, sse
from moot_gateway.agui.intake import RunInput
from moot_gateway.agui.thread import Thread
from moot_gateway.callers import Caller

_ANSWER = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}, "comment": {"type": "string"}},
    "required": ["approved"],
}


class Run:
    def __init__(self, caller: Caller, conversation_id: str, given: RunInput, since: int) -> None:
        """The events up to `since` go into the first snapshot."""
        self._caller, self._conversation_id, self._since = caller, conversation_id, since
        self._ids = {"threadId": given.thread_id, "runId": given.run_id}
        self._thread = Thread()
        self._working = self._over = False
        self._approvals: dict[str, Json] = {}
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

    def farewell(self) -> bytes:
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
                self._working = record["type"] == "run_ordered"
            case "approval_requested" if record["approver"] == "user" or self._caller.is_staff:
                self._approvals[record["decisionId"]] = record
            case "approval_decided":
                self._approvals.pop(record["decisionId"], None)
        if record["seq"] <= self._since:
            return self._thread.begin() if record["seq"] == self._since else []
        self._last[record["type"]] = record
        return said

    def _ending(self) -> Json:
        reason, error = self._last.get("end", {}).get("reason"), self._last.get("error")
        if reason == "error" and error:
            return {"type": "RUN_ERROR", "code": error["code"], "message": error["message"]}
        outcome: Json = {"type": "cancelled" if reason == "cancelled" else "success"}
        if self._approvals and reason != "cancelled":
            outcome = {"type": "interrupt", "interrupts": [_interrupt(each) for each in self._approvals.values()]}
        return {"type": "RUN_FINISHED", "outcome": outcome, **self._ids}


def _interrupt(request: Json) -> Json:
    return {
        "id": request["decisionId"],
        "reason": "confirmation",
        "message": request.get("question") or request["toolName"],
        "responseSchema": _ANSWER,
        "expiresAt": request["expiresAt"],
    }


def _encode(events: list[Json]) -> bytes:
    return b"".join(b"data: %b\n\n" % to_json(event) for event in events)
