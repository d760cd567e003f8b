"""Reading a reply from its raw bytes, at a fraction of the cost of the SDKs' event objects.

It reads the events of the Messages API, whose blocks the log keeps. Another format is translated into those.
It bears with compatible servers: `message_start`, `message_stop`, usage and a tool's first `input` may be missing.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from moot_agents.models.failures import ModelFailed, failure_in_stream
from moot_agents.models.loose_json import is_storable, parse_object
from moot_agents.models.think_tags import ThinkTags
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
_DATA = re.compile(rb"\ndata:(.*)")
_SENSELESS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


@dataclass(slots=True)
class _Block:
    start: Json
    tags: ThinkTags | None
    """For text."""
    pieces: list[str] = field(default_factory=list)


class Reply:
    def __init__(
        self,
        on_text: Callable[[str], None],
        expected_s: float | None = None,
        on_withdrawal: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_withdrawal` is called if the text so far turns out to have been reasoning."""
        self.expected_s = expected_s
        """The longest that it should take, if nobody needs any of it sooner. It may then come in one piece."""
        self.stop_reason: str | None = None
        self.usage = TokenUsage()
        self.cost_usd: float | None = None
        """If the provider said what it charged."""
        self.began = False
        """The model did some work, which is charged for."""
        self.translate: Callable[[Any], Iterable[Json]] | None = None
        """From what another format sends, or from None for its `[DONE]`, to events of the Messages API."""
        self.origin: Json = {}
        """What that format needs in order to send the reasoning back."""
        self.think_opened = False
        """The reply begins within `<think>`. Beforehand, whether that is expected. Afterwards, whether it was so."""
        self._on_text, self._on_withdrawal = on_text, on_withdrawal
        self._blocks: dict[int, _Block] = {}
        self._unread, self._size = b"", 0
        self._half_character = ""

    def feed(self, chunk: bytes) -> None:
        """Raises ModelFailed for an error in the stream, or a stream that makes no sense."""
        self._size += len(chunk)
        lines, _, self._unread = (self._unread + chunk).rpartition(b"\n")
        try:
            if self._size > _LARGEST_BYTES:
                raise ValueError("it does not end")
            for line in _DATA.findall(b"\n" + lines):
                if data := line.strip():
                    if self.translate:
                        for event in self.translate(None if data == b"[DONE]" else _parse(data)):
                            self._read(event)
                    elif data != b"[DONE]":
                        self._read(_parse(data))
        except _SENSELESS as error:
            raise _unreadable(error) from error

    def take_whole(self, body: bytes) -> None:
        """A reply that has come in one piece, which a server may still have written as a stream. Raises ModelFailed."""
        if body.lstrip().startswith((b"data:", b"event:", b":")):
            return self.feed(body + b"\n")
        try:
            message = _parse(body)
            for event in [*self.translate(message), *self.translate(None)] if self.translate else _events(message):
                self._read(event)
        except _SENSELESS as error:
            raise _unreadable(error) from error
        return None

    def content(self) -> list[Json]:
        """Its blocks, as the log keeps them: none blank, and none of a kind that is unknown."""
        blocks: list[Json] = []
        unsigned: list[str] = []
        for block in self._blocks.values():
            start, whole = block.start, "".join(block.pieces)
            match start["type"]:
                case "text" if block.tags:
                    unsigned += block.tags.reasoning
                    if (answer := "".join(block.tags.answer)).strip():
                        blocks.append({"type": "text", "text": answer})
                case "thinking" if start.get("signature"):
                    blocks.append({"type": "thinking", "thinking": whole, "signature": str(start["signature"])})
                case "thinking":
                    unsigned.append(whole)
                case "redacted_thinking" if start.get("data"):
                    blocks.append({"type": "redacted_thinking", "data": str(start["data"])})
                case "tool_use":
                    given = parse_object(whole) if whole.strip() else start.get("input") or {}
                    usable = isinstance(given, dict) and is_storable(given)
                    call = {"id": str(start.get("id") or ""), "name": str(start.get("name") or "unnamed")}
                    blocks.append(
                        {"type": "tool_use", **call, "input": given if usable else {INVALID_JSON: whole[:2000]}}
                    )
        origin = {"origin": self.origin} if self.origin and is_storable(self.origin) else {}
        if (reasoning := "".join(unsigned)).strip() or origin:
            blocks.insert(0, {"type": "thinking", "thinking": reasoning, **origin})
        return clean(blocks)

    def written(self) -> str:
        """All that the model has produced, for an estimate of its tokens."""
        return "".join(piece for block in self._blocks.values() for piece in block.pieces)

    def _read(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                delta = event["delta"]
                block = self._blocks.get(event.get("index", 0)) or self._open(event, {"type": "text"})
                if "signature" in delta:
                    block.start["signature"] = (block.start.get("signature") or "") + delta["signature"]
                self._grow(block, delta)
            case "content_block_start":
                self._grow(self._open(event, event["content_block"]), event["content_block"])
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self._count(event.get("usage"))
                self._stop(str(event["delta"].get("stop_reason") or self.stop_reason or "end_turn"))
            case "error":
                raise failure_in_stream(event.get("error"))

    def _open(self, event: Json, start: Json) -> _Block:
        self.began = True
        tags = None
        if start["type"] == "text":
            # Only Chat Completions servers pass on raw text, and not those that have separated the reasoning from it.
            is_raw = bool(self.translate) and not self._blocks
            tags = ThinkTags(opened=is_raw and self.think_opened, may_be_opened=is_raw)
        return self._blocks.setdefault(event.get("index", 0), _Block(start | {"type": str(start["type"])}, tags))

    def _grow(self, block: _Block, delta: Json) -> None:
        if piece := delta.get(_GROWING.get(block.start["type"], "")):
            piece = self._whole_characters(piece)
            block.pieces.append(piece)
            if tags := block.tags:
                withdrawn, answer = tags.closed_unopened, tags.add(piece)
                if tags.closed_unopened and not withdrawn:
                    self.think_opened = True
                    self._on_withdrawal()
                if answer:
                    self._on_text(answer)

    def _stop(self, reason: str) -> None:
        self.stop_reason = reason
        for block in self._blocks.values():
            if block.tags and (rest := block.tags.finish(cut_off=reason == "max_tokens")):
                self.think_opened &= not block.tags.was_not_opened
                self._on_text(rest)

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


def _events(message: Any) -> Iterator[Json]:
    if message.get("type") == "error" or message.get("error"):
        yield message | {"type": "error"}
    for index, block in enumerate(message["content"]):
        yield {"type": "content_block_start", "index": index, "content_block": block}
    yield {"type": "message_delta", "delta": message, "usage": message.get("usage")}


def _parse(data: bytes) -> Any:
    try:
        return from_json(data, cache_strings="keys")
    except ValueError:
        # Slower, but it accepts half a character.
        return json.loads(data.decode(errors="replace"))


def _unreadable(error: Exception) -> ModelFailed:
    return ModelFailed("transient", f"the reply could not be read: {error!r:.200}")
