"""Delivers one reply to one client, and keeps the record of how that went."""

import asyncio
import functools
import time
from dataclasses import dataclass, field

from tests.support.model_cache import PromptCache
from tests.support.model_content import Block, Content, new_id
from tests.support.model_faults import Fault
from tests.support.model_http import STREAM_END, STREAM_HEAD, error, error_response, event, response
from tests.support.model_replies import Reply
from tests.support.model_requests import Json, Request

TOKEN_COUNTS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
DELTAS = {
    "text": ("text_delta", "text"),
    "thinking": ("thinking_delta", "thinking"),
    "tool_use": ("input_json_delta", "partial_json"),
}


@dataclass
class Call:
    request: Request
    # What a provider would bill: nothing before the answer begins, and then the output sent so far.
    usage: dict[str, int] = field(default_factory=lambda: dict.fromkeys(TOKEN_COUNTS, 0))
    outcome: str = "open"  # then "completed", "fault" or "disconnected"
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    deltas_sent: int = 0

    def end(self, outcome: str) -> None:
        if self.outcome == "open":
            self.ended = time.monotonic()
            self.outcome = outcome


@dataclass
class Delivery:
    call: Call
    reply: Reply
    content: Content
    cache: PromptCache
    writer: asyncio.StreamWriter
    _unsent: list[bytes] = field(default_factory=list)

    async def run(self, fault: Fault | None) -> None:
        try:
            last_bytes = await (self._fail(fault) if fault else self._succeed())
            # Recorded first, so that a client that has its answer never finds the call still open.
            self.call.end("fault" if fault else "completed")
            self.writer.write(b"".join([*self._unsent, last_bytes]))
        finally:
            self.call.end("disconnected")
        if fault and fault.kind == "drop":
            raise ConnectionAbortedError

    async def _succeed(self) -> bytes:
        stop = {"stop_reason": self.content.stop_reason, "stop_sequence": None}
        if self.call.request.body.get("stream"):
            await self._stream(limit=None)
            last = event("message_delta", delta=stop, **self._reported({"output_tokens": self.content.tokens}))
            return last + (b"" if "no_message_stop" in self.reply.quirks else event("message_stop")) + STREAM_END
        self.call.usage |= self.cache.charge(self.call.request)
        await asyncio.sleep(self.reply.first_token_s + self.reply.delta_s * max(0, self.content.tokens - 1))
        await self._hold()
        self.call.usage["output_tokens"] = self.content.tokens
        content = [block.whole for block in self.content.blocks]
        return response(200, self._message(self.call.usage) | stop | {"content": content})

    async def _fail(self, fault: Fault) -> bytes:
        streamed = self.call.request.body.get("stream")
        if streamed and fault.kind == "stream_error":
            await self._stream(limit=fault.after_deltas or 0)
            return event("error", error=error(fault.status, fault.message)) + STREAM_END
        if streamed and fault.kind != "status" and fault.after_deltas is not None:
            await self._stream(limit=fault.after_deltas)
        else:
            await self._hold()
        if fault.kind == "hang":
            await self._flush()
            await asyncio.Event().wait()
        if fault.kind == "drop":
            return b""
        retry = f"retry-after: {fault.retry_after}\r\n" if fault.status == 429 else ""
        return error_response(fault.status, fault.message, retry)

    async def _stream(self, limit: int | None) -> None:
        """Send the message's start and its blocks, stopping short after `limit` deltas."""
        call, reply = self.call, self.reply
        call.usage |= self.cache.charge(call.request)
        self._unsent.append(STREAM_HEAD)
        if "no_message_start" not in reply.quirks:
            self._unsent.append(event("message_start", message=self._message(call.usage | {"output_tokens": 1})))
        self._unsent.append(event("ping"))
        due = time.monotonic() + reply.first_token_s  # absolute, so that late wake-ups do not add up
        for index, block in enumerate(self.content.blocks):
            self._unsent.append(event("content_block_start", index=index, content_block=self._opening(block)))
            for piece in block.pieces:
                if reply.hold and call.deltas_sent == reply.hold_after:
                    await self._hold()
                    due = max(due, time.monotonic())
                if call.deltas_sent == limit:
                    return
                if due > time.monotonic():
                    await self._flush()
                    await asyncio.sleep(due - time.monotonic())
                self._unsent.append(_delta(index, *DELTAS[block.whole["type"]], piece))
                call.usage["output_tokens"] = call.deltas_sent = call.deltas_sent + 1
                due += reply.delta_s
            if signature := block.whole.get("signature"):
                self._unsent.append(_delta(index, "signature_delta", "signature", signature))
            self._unsent.append(event("content_block_stop", index=index))
        if reply.hold_after >= call.deltas_sent:
            await self._hold()

    async def _hold(self) -> None:
        # Polled, because a thread blocked on the event could not be cancelled when the client leaves.
        while self.reply.hold and not self.reply.hold.is_set():
            await self._flush()
            await asyncio.sleep(0.005)

    async def _flush(self) -> None:
        self.writer.write(b"".join(self._unsent))
        self._unsent.clear()
        await self.writer.drain()

    def _message(self, usage: dict[str, int]) -> Json:
        head = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": self.call.request.model}
        return head | {"content": [], "stop_reason": None, "stop_sequence": None} | self._reported(usage)

    def _reported(self, usage: dict[str, int]) -> Json:
        return {} if "no_usage" in self.reply.quirks else {"usage": usage}

    def _opening(self, block: Block) -> Json:
        empty = {"text": "", "thinking": "", "signature": "", "input": {}}
        opening = {key: empty.get(key, value) for key, value in block.whole.items()}
        if "no_tool_input_at_start" in self.reply.quirks:
            opening.pop("input", None)
        return opening


@functools.lru_cache(maxsize=4096)  # a benchmark sends the same hundred deltas again and again
def _delta(index: int, kind: str, key: str, piece: str) -> bytes:
    return event("content_block_delta", index=index, delta={"type": kind, key: piece})
