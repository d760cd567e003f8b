"""Reading a streamed reply from its raw bytes, at a fraction of the cost of the SDK's event objects.

It bears with compatible servers: `message_start`, `message_stop`, usage and a tool's first `input` may be missing.
"""

import contextlib
import json
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json

from moot_agents.models.failures import ModelFailed, failure_in_stream
from moot_agents.models.loose_json import is_storable, parse_object
from moot_contracts.base import Json
from moot_contracts.events import TokenUsage
from moot_contracts.text import clean

INVALID_JSON = "INVALID_JSON"
"""The only key of the input of a tool call that could not be read."""

_USAGE = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
}
_GROWING = {"text": "text", "thinking": "thinking", "tool_use": "partial_json"}
_LARGEST_BYTES = 64 << 20


class Reply:
    def __init__(self, on_text: Callable[[str], None], expected_s: float | None = None) -> None:
        self.expected_s = expected_s
        """The longest that it should take, if nobody needs any of it sooner. It may then come in one piece."""
        self.stop_reason: str | None = None
        self.usage = TokenUsage()
        self.began = False
        """The model did some work, which is charged for."""
        self._on_text = on_text
        self._blocks: dict[int, tuple[Json, list[str]]] = {}
        self._unread, self._size = b"", 0
        self._half_character = ""

    def feed(self, chunk: bytes) -> None:
        """Raises ModelFailed for an error in the stream, or a stream that makes no sense."""
        self._size += len(chunk)
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        with _making_sense():
            if self._size > _LARGEST_BYTES:
                raise ValueError("it does not end")
            for line in lines:
                if line.startswith(b"data:") and (data := line[5:].strip()) not in (b"", b"[DONE]"):
                    self._read(_parse(data))

    def take_whole(self, body: bytes) -> None:
        """A reply that was not streamed. Raises ModelFailed."""
        with _making_sense():
            if (message := _parse(body)).get("type") == "error":
                self._read(message)
            for index, block in enumerate(message["content"]):
                self._read({"type": "content_block_start", "index": index, "content_block": block})
            self._read({"type": "message_delta", "delta": message, "usage": message.get("usage")})

    def content(self) -> list[Json]:
        """Its blocks, as they may be sent back: none blank, and none of a kind that is unknown."""
        blocks: list[Json] = []
        for start, pieces in self._blocks.values():
            whole = "".join(pieces)
            match start["type"]:
                case "text" if whole.strip():
                    blocks.append({"type": "text", "text": whole})
                case "thinking" if start.get("signature"):
                    blocks.append({"type": "thinking", "thinking": whole, "signature": str(start["signature"])})
                case "redacted_thinking" if start.get("data"):
                    blocks.append({"type": "redacted_thinking", "data": str(start["data"])})
                case "tool_use":
                    given = parse_object(whole) if whole.strip() else start.get("input") or {}
                    usable = isinstance(given, dict) and is_storable(given)
                    call = {"id": str(start.get("id") or ""), "name": str(start.get("name") or "unnamed")}
                    blocks.append(
                        {"type": "tool_use", **call, "input": given if usable else {INVALID_JSON: whole[:2000]}}
                    )
        return clean(blocks)

    def written(self) -> str:
        """All that the model has produced, for an estimate of its tokens."""
        return "".join(piece for _, pieces in self._blocks.values() for piece in pieces)

    def _read(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                delta = event["delta"]
                start, pieces = self._blocks.get(event.get("index", 0)) or self._open(event, {"type": "text"})
                if "signature" in delta:
                    start["signature"] = (start.get("signature") or "") + delta["signature"]
                self._grow(start, pieces, delta)
            case "content_block_start":
                self._grow(*self._open(event, event["content_block"]), event["content_block"])
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self.stop_reason = str(event["delta"].get("stop_reason") or "end_turn")
                self._count(event.get("usage"))
            case "error":
                raise failure_in_stream(event.get("error"))

    def _open(self, event: Json, start: Json) -> tuple[Json, list[str]]:
        self.began = True
        return self._blocks.setdefault(event.get("index", 0), (start | {"type": str(start["type"])}, []))

    def _grow(self, start: Json, pieces: list[str], delta: Json) -> None:
        if piece := delta.get(_GROWING.get(start["type"], "")):
            piece = self._whole_characters(piece)
            pieces.append(piece)
            if start["type"] == "text":
                self._on_text(piece)

    def _whole_characters(self, piece: str) -> str:
        """A server may cut an emoji between its two JSON escapes."""
        piece, self._half_character = self._half_character + piece, ""
        if piece.isascii():
            return piece.replace("\0", "\ufffd")
        if "\ud800" <= piece[-1] <= "\udbff":
            piece, self._half_character = piece[:-1], piece[-1]
        return clean(piece.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))

    def _count(self, usage: Any) -> None:
        self.began = True
        for theirs, ours in _USAGE.items():
            if type(count := (usage or {}).get(theirs)) is int and 0 < count < 10**9:
                setattr(self.usage, ours, count)


def _parse(data: bytes) -> Any:
    try:
        return from_json(data, cache_strings="keys")
    except ValueError:
        # Slower, but it bears with half a character.
        return json.loads(data.decode(errors="replace"))


@contextlib.contextmanager
def _making_sense() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelFailed("transient", f"the reply could not be read: {error!r:.200}") from error
