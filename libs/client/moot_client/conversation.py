"""One conversation. Events are plain JSON, so that a newer gateway's types and fields pass through."""

import contextlib
import dataclasses
from collections.abc import AsyncGenerator, Sequence
from typing import Any
from urllib.parse import quote

from pydantic_core import to_jsonable_python

from moot_client.answer import Answer
from moot_client.errors import ApiError, TurnFailed
from moot_client.results import Goal, Progress, Result, T, answer_taken_up, flow_over, message_answered
from moot_client.transport import Transport
from moot_contracts.base import Json, new_id
from moot_contracts.events import Attachment, QuestionAsked, Rating
from moot_contracts.http import Accepted, Cancelled, Decided, SignalAccepted, Transcript, WaitOutcome
from moot_contracts.http_console import OpenWait, OpenWaits

__all__ = ["Answer", "Conversation"]


class Conversation:
    def __init__(self, transport: Transport, conversation_id: str) -> None:
        self.id, self._transport = conversation_id, transport
        self._path = f"/v1/conversations/{quote(conversation_id, safe='')}"

    async def ask(self, content: str, *, attachments: Sequence[str] = ()) -> str:
        """Send a message and return the final text of its answer."""
        answer = Answer()
        async for event in self.stream(content, attachments=attachments):
            answer.add(event)
        if answer.error and answer.end and answer.end["reason"] == "error":
            raise TurnFailed(answer.error["code"], answer.error["message"], answer.text)
        return answer.text

    async def run(
        self,
        content: str,
        *,
        output: type[T] | None = None,
        attachments: Sequence[str] = (),
        message_id: str | None = None,
    ) -> Result[T]:
        """Send a message, and return once its turn has ended, however it did, or an agent has asked a question."""
        sent = await self.send(content, attachments=attachments, message_id=message_id)
        result = await self._until(message_answered(sent.message_id), output, after=sent.seq)
        if result.waiting and not result.question:  # One from an earlier turn may be open.
            return dataclasses.replace(result, question=next(iter(await self.questions()), None))
        return result

    async def resume(self, wait_id: str, answer: Any, *, output: type[T] | None = None) -> Result[T]:
        """Answer a question, and return as `run` does with the turn that goes on from it."""
        if (outcome := await self.reply(wait_id, answer)) != "answered":
            how = "had timed out" if outcome == "time" else "was cancelled"
            raise ApiError(409, "not_answered", f"the question {how}, so the answer was not taken")
        return await self._until(answer_taken_up(wait_id), output)

    async def outcome(self, since: int = 0, *, output: type[T] | None = None) -> Result[T]:
        """The result of the first flow to end from this `seq` on, however many turns and days that takes."""
        return await self._until(flow_over(since), output)

    async def _until(self, reached: Goal, output: type[T] | None, after: int = 0) -> Result[T]:
        progress, stored = Progress(), await self.stored_events(after)
        for event in stored:
            progress.add(event)
            if reached(progress, event, event is stored[-1]):
                return progress.result(event, output)
        async with contextlib.aclosing(self.events(progress.seq or after)) as events:
            while True:
                progress.add(event := await anext(events))
                if reached(progress, event, True):
                    return progress.result(event, output)

    async def stream(self, content: str, *, attachments: Sequence[str] = ()) -> AsyncGenerator[Json]:
        """Send a message and yield the events of its answer."""
        async with contextlib.aclosing(self.answer(await self.send(content, attachments=attachments))) as events:
            async for event in events:
                yield event

    async def send(
        self,
        content: str,
        *,
        attachments: Sequence[str] = (),
        message_id: str | None = None,
        device_info: Json | None = None,
    ) -> Accepted:
        """Store a message. Every try has the same `messageId`, so it is answered once."""
        body = {
            "content": content,
            "messageId": message_id or new_id("msg"),
            "attachments": list(attachments),
            "deviceInfo": device_info,
        }
        return Accepted.model_validate(await self._transport.request("POST", f"{self._path}/messages", json=body))

    async def answer(self, sent: Accepted) -> AsyncGenerator[Json]:
        """From the message to the `end` of the turn that takes it up, or to a person's reply. Skips other turns."""
        turn_id = None
        async with contextlib.aclosing(self.events(after=sent.seq - 1)) as events:
            async for event in events:
                if event["type"] == "turn_start" and sent.message_id in event["messageIds"]:
                    turn_id = event["turnId"]
                if event.get("turnId") in (None, turn_id):
                    yield event
                    if event["type"] in ("end", "human_message"):
                        return

    def events(self, after: int = 0) -> AsyncGenerator[Json]:
        """The stored events after a `seq`, and then new ones for as long as it is read."""
        return self._transport.follow(f"{self._path}/events", after)

    async def stored_events(self, after: int = 0) -> list[Json]:
        events: list[Json] = []
        cursor: int | None = after
        while cursor is not None:
            page = await self._transport.request("GET", f"{self._path}/events", params={"after": cursor})
            events, cursor = events + page["events"], page["next"]
        return events

    async def transcript(self, at: int | None = None) -> Transcript:
        params = {} if at is None else {"at": at}
        return Transcript.model_validate(await self._transport.request("GET", self._path, params=params))

    async def cancel(self, *, only_turn: bool = False) -> bool:
        """Stop the running turn or, with none and unless `only_turn`, the flow that waits. False if nothing stopped."""
        params = {"only": "turn"} if only_turn else {}
        reply = await self._transport.request("POST", f"{self._path}/cancel", params=params, repeatable=False)
        return Cancelled.model_validate(reply).cancelled

    async def delete(self) -> None:
        """For good, with its files and the facts that were saved in it."""
        await self._transport.request("DELETE", self._path, repeatable=False)

    async def questions(self) -> list[QuestionAsked]:
        """Those that are open, oldest first."""
        progress = Progress()
        for event in await self.stored_events():
            progress.add(event)
        return [QuestionAsked.model_validate(each) for each in progress.questions.values()]

    async def reply(self, wait_id: str, answer: Any) -> str:
        """Only store an answer. The first one counts. Returns `answered`, or else `time` or `cancelled`."""
        path = f"{self._path}/answers/{quote(wait_id, safe='')}"
        reply = await self._transport.request("POST", path, json={"answer": to_jsonable_python(answer)})
        return WaitOutcome.model_validate(reply).outcome

    async def signal(self, name: str, data: Any = None, *, key: str | None = None) -> int:
        """Give a flow news, and return its `seq`. Every try has the same `key`, so it is stored once."""
        path, headers = f"{self._path}/signals/{quote(name, safe='')}", {"Idempotency-Key": key or new_id("key")}
        reply = await self._transport.request("POST", path, json=to_jsonable_python(data), headers=headers)
        return SignalAccepted.model_validate(reply).seq

    async def waits(self) -> list[OpenWait]:
        """Questions, sleeps, waits for a signal and scheduled messages. A customer is shown only the questions."""
        return OpenWaits.model_validate(await self._transport.request("GET", f"{self._path}/waits")).waits

    async def cancel_wait(self, wait_id: str) -> str:
        """With the flow or the turn that waits. Returns `cancelled`, or how it had ended."""
        reply = await self._transport.request("DELETE", f"{self._path}/waits/{quote(wait_id, safe='')}")
        return WaitOutcome.model_validate(reply).outcome

    async def decide(self, decision_id: str, approved: bool, comment: str | None = None) -> str:
        """Answer an `approval_requested`. Returns the verdict that counts, which is the first one given."""
        path = f"{self._path}/decisions/{quote(decision_id, safe='')}"
        reply = await self._transport.request("POST", path, json={"approved": approved, "comment": comment})
        return Decided.model_validate(reply).verdict

    async def rate(self, turn_id: str, rating: Rating, comment: str | None = None) -> None:
        """Give a turn's answer a thumb `up` or `down`. The last rating counts."""
        body = {"turnId": turn_id, "rating": rating, "comment": comment}
        await self._transport.request("POST", f"{self._path}/feedback", json=body)

    async def act(self, tool: str, input: Json, *, language: str | None = None) -> object:
        """Run a tool that the team offers as a form, and return its output."""
        path = f"{self._path}/actions/{quote(tool, safe='')}"
        params = {"language": language} if language else {}
        return (await self._transport.request("POST", path, json=input, params=params, repeatable=False)).get("output")

    async def upload(self, name: str, data: bytes) -> Attachment:
        """Store an image or a PDF, whose `attachment_id` a message can then name."""
        reply = await self._transport.request("POST", f"{self._path}/attachments", params={"name": name}, data=data)
        return Attachment.model_validate(reply)
