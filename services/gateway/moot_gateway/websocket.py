"""One client's WebSocket: its frames in order, and a task that sends the events of each conversation it follows."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncGenerator
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from moot_bus.errors import MootError
from moot_contracts import http_socket as f
from moot_contracts.base import Contract, Json
from moot_contracts.http import Accepted
from moot_contracts.text import clean
from moot_gateway import chat, feed
from moot_gateway.access import bearer_token, check_may_write
from moot_gateway.answers import take_answer
from moot_gateway.bodies import parse_json
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem, as_problem
from moot_gateway.tokens import Caller

_SIGN_IN_S = 10
_MAX_SUBSCRIPTIONS = 1000
_POLICY, _RESTART, _LATER = 1008, 1012, 1013
_REFUSALS = (HttpProblem, MootError, ValidationError)
# Starlette raises RuntimeError for a write after the close.
_GONE = (WebSocketDisconnect, RuntimeError)

_SAME_FIELDS: dict[str, tuple[str, type[Contract]]] = {
    "text": ("stream_chunk", f.StreamChunkFrame),
    "text_retracted": ("stream_retract", f.StreamRetractFrame),
    "agent_start": ("agent_start", f.AgentStartFrame),
    "agent_progress": ("agent_progress", f.AgentProgressFrame),
    "agent_complete": ("agent_complete", f.AgentCompleteFrame),
}


class Connection:
    def __init__(self, gateway: Gateway, socket: WebSocket) -> None:
        self._gateway, self._socket = gateway, socket
        self._token = bearer_token(socket)
        self._subscriptions: dict[str, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        await self._socket.accept()
        with contextlib.suppress(WebSocketDisconnect):
            try:
                caller = await self._sign_in()
                async with self._gateway.streams.hold(caller):
                    await self._send_frame(f.ReadyFrame(user_id=caller.user_id, role=caller.role))
                    while True:
                        await self._handle_next_frame()
                code = _RESTART
            except _REFUSALS as error:
                await self._refuse(error, {})
                code = _LATER if as_problem(error).status_code in (429, 503) else _POLICY
            finally:
                for task in self._subscriptions.values():
                    task.cancel()
            with contextlib.suppress(*_GONE):
                await self._socket.close(code)

    async def _sign_in(self) -> Caller:
        if self._token is None:
            with contextlib.suppress(TimeoutError, HttpProblem, ValidationError):
                async with asyncio.timeout(_SIGN_IN_S):
                    self._token = f.AuthFrame.model_validate(await self._receive()).token
        if self._token is None:
            raise HttpProblem(401, "unauthorized", 'Send {"type": "auth", "token": TOKEN} first.')
        return await self._gateway.identify(self._token)

    async def _handle_next_frame(self) -> None:
        """Raises only what ends the connection."""
        received: Json = {}
        try:
            received = await self._receive()
            caller = await self._gateway.identify(self._token)
            await self._carry_out(caller, _parser().validate_python(received))
        except _REFUSALS as error:
            if as_problem(error).status_code == 401:
                raise
            await self._refuse(error, received)

    async def _carry_out(self, caller: Caller, frame: f.ClientFrame) -> None:
        gateway, after, sent, outcome = self._gateway, None, None, None
        if isinstance(frame, f.AuthFrame):
            return await self._renew(caller, frame.token)
        if not isinstance(frame, f.SubscribeFrame | f.UnsubscribeFrame):
            check_may_write(caller)
        if isinstance(frame, f.SendFrame):
            conversation_id, sent = await self._send(caller, frame)
            after = None if conversation_id in self._subscriptions else sent.seq - 1
        elif isinstance(frame, f.AnswerFrame):
            if not (follows := (conversation_id := frame.conversation_id) in self._subscriptions):
                self._check_room(caller)
            end = await take_answer(gateway, caller, conversation_id, frame.wait_id, frame.answer)
            after, outcome = None if follows else end.seq - 1, end.outcome
        elif isinstance(frame, f.CancelFrame):
            await chat.cancel(gateway, caller, conversation_id := frame.conversation_id)
        elif isinstance(frame, f.SubscribeFrame):
            await gateway.check(caller, conversation_id := frame.conversation_id)
            await self._unsubscribe(conversation_id)
            self._check_room(caller)
            after = frame.after
        else:
            await self._unsubscribe(conversation_id := frame.conversation_id)
        ack = f.AckFrame(request_id=frame.request_id, conversation_id=conversation_id, outcome=outcome)
        if sent:
            ack.message_id, ack.message_seq = sent.message_id, sent.seq
        await self._send_frame(ack)
        if after is not None:
            self._subscriptions[conversation_id] = gateway.bus.spawn(self._follow(caller, conversation_id, after))
        return None

    async def _send(self, caller: Caller, frame: f.SendFrame) -> tuple[str, Accepted]:
        if frame.conversation_id not in self._subscriptions:
            self._check_room(caller)
        if (conversation_id := frame.conversation_id) is None:
            if not frame.content.strip():
                raise chat.empty_message()
            # By the message's id, so that a first message is as safe to repeat as any other.
            named = chat.conversation_named(caller, frame.team, frame.message_id) if frame.message_id else None
            conversation_id = await chat.create(self._gateway, caller, frame.team, named)
        return conversation_id, await chat.send(self._gateway, caller, conversation_id, frame)

    async def _renew(self, caller: Caller, token: str) -> None:
        fresh = await self._gateway.identify(token)
        if (fresh.user_id, fresh.role, fresh.teams) != (caller.user_id, caller.role, caller.teams):
            raise HttpProblem(403, "forbidden", "This connection is another user's: open a new one.")
        self._token = token
        await self._send_frame(f.ReadyFrame(user_id=caller.user_id, role=caller.role))

    def _check_room(self, caller: Caller) -> None:
        self._gateway.streams.admit(caller)
        if len(self._subscriptions) >= _MAX_SUBSCRIPTIONS:
            raise HttpProblem(429, "too_many_streams", f"A connection follows {_MAX_SUBSCRIPTIONS} at most.")

    async def _unsubscribe(self, conversation_id: str) -> None:
        if task := self._subscriptions.pop(conversation_id, None):
            task.cancel()
            await asyncio.wait([task])

    async def _follow(self, caller: Caller, conversation_id: str, after: int) -> None:
        source = frames(self._gateway, caller, lambda: self._token, conversation_id, after)
        with contextlib.suppress(*_GONE):
            try:
                async with self._gateway.streams.hold(caller), contextlib.aclosing(source):
                    async for frame in source:
                        await self._send_frame(frame)
            except _REFUSALS as error:
                await self._refuse(error, {"conversationId": conversation_id})
            finally:
                self._subscriptions.pop(conversation_id, None)

    async def _receive(self) -> Json:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        data = (message.get("text") or "").encode() or message.get("bytes") or b""
        if not isinstance(received := parse_json(data, "frame"), dict):
            raise HttpProblem(422, "invalid_request", "A frame is a JSON object with a `type`.")
        return clean(received)

    async def _send_frame(self, frame: Contract) -> None:
        """Waits while the client's buffer is full, so nothing piles up for one that reads slowly."""
        try:
            await self._socket.send_text(frame.encode().decode())
        except RuntimeError:
            raise WebSocketDisconnect from None

    async def _refuse(self, error: Exception, received: Json) -> None:
        echoed = {
            key: received[key][:200] for key in ("requestId", "conversationId") if isinstance(received.get(key), str)
        }
        await self._send_frame(f.ProblemFrame.model_validate(as_problem(error).body().as_json() | echoed))


@functools.cache
def _parser() -> TypeAdapter[f.ClientFrame]:
    return TypeAdapter(Annotated[f.ClientFrame, Field(discriminator="type")])


async def frames(
    gateway: Gateway, caller: Caller, token: feed.CurrentToken, conversation_id: str, after: int
) -> AsyncGenerator[Contract]:
    texts: list[Json] | None = None  # Unknown for a turn that began before the cursor.
    error: Json = {}
    async with contextlib.aclosing(feed.follow(gateway, caller, token, conversation_id, after)) as batches:
        async for batch in batches:
            for event in batch:
                if same := _SAME_FIELDS.get(event["type"]):
                    yield same[1].model_validate(event | {"type": same[0]})
                elif event["type"] != "end":
                    yield f.EventFrame.model_validate(event | {"type": "event", "event": event})
                match event["type"]:
                    case "turn_start":
                        texts, error = [], {}
                    case "text" if texts is not None:
                        texts.append(event)
                    case "text_retracted" if texts is not None:
                        texts = [t for t in texts if t["runId"] != event["runId"] or t["seq"] < event["fromSeq"]]
                    case "error":
                        error = {"code": event["code"], "error": event["message"]}
                    case "end":
                        whole = await _reread(gateway, caller, event) if texts is None else _joined(texts)
                        yield f.StreamEndFrame.model_validate(event | {"type": "stream_end"} | whole | error)
                    case "human_message":
                        for frame in _whole_message(event, event["content"], "human"):
                            yield frame
                    case "handover_ended" if event.get("message"):
                        for frame in _whole_message(event, event["message"], "notice"):
                            yield frame


def _joined(texts: list[Json]) -> Json:
    return {"content": "".join(text["content"] for text in texts)}


async def _reread(gateway: Gateway, caller: Caller, end: Json) -> Json:
    transcript = await feed.transcript(gateway, caller, end["conversationId"], end["seq"])
    answers = [message for message in transcript.messages if message.turn_id == end["turnId"]]
    return {"content": answers[0].content, "error": answers[0].error} if answers else {"content": ""}


def _whole_message(event: Json, content: str, source: str) -> list[Contract]:
    """So that a client that knows only these two frames shows what a person writes, too."""
    fields = {"conversation_id": event["conversationId"], "seq": event["seq"], "content": content}
    end = f.StreamEndFrame.model_validate(fields | {"reason": "completed", "source": source})
    return [f.StreamChunkFrame.model_validate(fields), end]
