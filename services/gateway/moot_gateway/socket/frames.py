"""A conversation's events as the frames of a subscription."""

import contextlib
from collections.abc import AsyncGenerator

from moot_contracts import http_socket as f
from moot_contracts.base import Contract, Json
from moot_gateway import feed
from moot_gateway.callers import Caller
from moot_gateway.gateway import Gateway

_SAME_FIELDS: dict[str, tuple[str, type[Contract]]] = {
    "text": ("stream_chunk", f.StreamChunkFrame),
    "text_retracted": ("stream_retract", f.StreamRetractFrame),
    "agent_start": ("agent_start", f.AgentStartFrame),
    "agent_progress": ("agent_progress", f.AgentProgressFrame),
    "agent_complete": ("agent_complete", f.AgentCompleteFrame),
}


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
                        for frame in _said_at_once(event, event["content"], "human"):
                            yield frame
                    case "handover_ended" if event.get("message"):
                        for frame in _said_at_once(event, event["message"], "notice"):
                            yield frame


def _joined(texts: list[Json]) -> Json:
    return {"content": "".join(text["content"] for text in texts)}


async def _reread(gateway: Gateway, caller: Caller, end: Json) -> Json:
    transcript = await feed.transcript(gateway, caller, end["conversationId"], end["seq"])
    answers = [message for message in transcript.messages if message.turn_id == end["turnId"]]
    return {"content": answers[0].content, "error": answers[0].error} if answers else {"content": ""}


def _said_at_once(event: Json, content: str, source: str) -> list[Contract]:
    """So that a client that knows only these two frames shows what a person writes, too."""
    fields = {"conversation_id": event["conversationId"], "seq": event["seq"], "content": content}
    end = f.StreamEndFrame.model_validate(fields | {"reason": "completed", "source": source})
    return [f.StreamChunkFrame.model_validate(fields), end]
