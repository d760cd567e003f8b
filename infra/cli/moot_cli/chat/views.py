"""A turn as it happens: the answer on standard output, and what the agents are doing on standard error."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator

from moot_cli import console
from moot_cli.chat.reveal import Reveal
from moot_client import Answer
from moot_contracts.base import Json

REFERENCE = "[Reference answer: from the team's own sources and rules, not written by a model]"
NO_KEY = "[To have a model answer, put ANTHROPIC_API_KEY or another provider's settings in .env, and start Moot again]"
RETRACTED = "[The text above was withdrawn. The answer starts again.]"
_REFERENCE_LINE = re.compile(r"(?:^|\n\n)_(?:Reference answer:|参考答案：|參考答案：)[^\n]*_$")
"""The runtime ends a reference answer with this line, for clients that do not mark one themselves."""
_RECOVERED = (None, "rate_limited", "adapted", "no_room")
"""Failures of a model call that are retried without the answer being any worse."""
_LIMITS = {"budget": "its budget", "max_turns": "its limit of rounds", "timeout": "its time limit"}
_FRAME_S = 0.03


class View:
    """Shows every event as a line of JSON."""

    def show(self, event: Json, answer: Answer) -> None:
        console.say_json(event)

    async def animate(self) -> None:
        await asyncio.Future()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """While an approval prompt uses the terminal."""
        yield

    def close(self) -> None:
        pass


class TextView(View):
    def __init__(self, *, stream: bool = True) -> None:
        self._stream, self._live = stream, sys.stderr.isatty()
        self._is_smooth = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._reveal = Reveal()
        self._printed = self._text = ""
        """`_printed` includes what is still being revealed."""
        self._mid_line = self._marked = self._status_shown = self._paused = self._model_asked = False
        self._queued = self._flow_ended = False
        self._failures: dict[str, str | None] = {}
        """By model, the provider's last error message."""
        self._working: dict[str, tuple[str, float]] = {}
        """By run: the agent's name, and when it began."""

    def show(self, event: Json, answer: Answer) -> None:
        match event["type"]:
            case "text" | "text_retracted" | "human_message":
                if event.get("source") == "reference" and not self._marked:
                    self._marked = True
                    self._write("\n" * self._mid_line + REFERENCE + "\n")
                self._text = _REFERENCE_LINE.sub("", answer.text) if self._marked else answer.text
                if self._stream:
                    self._catch_up(final=False, smoothly=self._is_smooth and event["type"] == "text")
            case "agent_start":
                name = console.one_line(event.get("displayName") or event["agentName"])
                self._working[event["runId"]] = name, time.monotonic()
                if not self._live:
                    self._remark(f"{name} is working")
            case "agent_complete":
                name, _ = self._working.pop(event["runId"], (event["agentName"], 0))
                outcome = "finished" if event["status"] == "completed" else f"stopped ({event['status']})"
                self._remark(f"{name} {outcome} after {event['durationMs'] / 1000:.1f} s")
            case "tool_status":
                self._remark(event["message"])
            case "payment_link_created":
                self._remark(f"Pay at {event['url']}")
            case "handed_to":
                self._remark(f"{event['displayName'] or event['agentName']} answers from here on")
            case "flow_ended" if "runId" not in event:
                self._remark("The flow was cancelled")
            case "flow_ended":
                self._flow_ended = True
            # A flow's text result, and a lead's typed one, have been shown as text.
            case "end" if not isinstance(event.get("output", ""), str) and (self._flow_ended or not self._text):
                self.close()
                self._write(json.dumps(event["output"], ensure_ascii=False, indent=2) + "\n")
            case "handover_requested":
                self._remark("A person has been asked to join")
            case "user_message" if event.get("startsWork") is False:
                self._remark("Waiting for a person to answer")
            case "model_start":
                self._model_asked = True
            case "model_queued" if not self._queued:
                self._queued = True
                self._remark(event["message"])
            case "model_complete" if event.get("failure") not in _RECOVERED:
                self._failures[event["model"]] = event.get("detail")
            case "end" if limit := _LIMITS.get(event["reason"]):
                self.close()
                self._remark(f"The team reached {limit}: the answer may be unfinished")
            case "end" if self._marked and not self._model_asked and "totalCostUsd" in event:
                # Only the firm's own tokens are shown costs and model calls.
                self.close()
                self._write(NO_KEY + "\n")
        # An error has them already. An answer may be a fallback's, or a reference answer.
        if event["type"] == "end" and event["reason"] != "error" and self._failures:
            self.close()
            for model, detail in self._failures.items():
                self._remark(f"A call to {model} failed: {detail}")

    async def animate(self) -> None:
        await asyncio.gather(self._show_status(), self._keep_revealing())

    async def _keep_revealing(self) -> None:
        while self._is_smooth:
            if due := self._reveal.due(time.monotonic()):
                self._print(due)
            await asyncio.sleep(_FRAME_S)

    async def _show_status(self) -> None:
        while True:
            if self._live and self._working and not self._paused:
                self._make_room()
                now = time.monotonic()
                status = "  ".join(f"{name} {now - since:.0f}s" for name, since in self._working.values())
                while console.width(status) > shutil.get_terminal_size().columns - 5 and status:
                    status = status[:-1]
                print(f"\x1b[2m... {status}\x1b[0m", end="", file=sys.stderr, flush=True)
                self._status_shown = True
            await asyncio.sleep(0.2)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._make_room()
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def close(self) -> None:
        self._catch_up(final=True)
        self._write("\n" * self._mid_line)

    def _catch_up(self, *, final: bool, smoothly: bool = False) -> None:
        """Printed text cannot be taken back, so after a retraction wait to see whether the new text differs."""
        if not self._text.startswith(self._printed):
            self._printed = self._printed.removesuffix(self._reveal.rest())
        if not self._text.startswith(self._printed):
            if self._printed.startswith(self._text) and not final:
                return
            self._write("\n" * self._mid_line + (RETRACTED if self._text else "[The text above was withdrawn.]") + "\n")
            self._printed = ""
        if smoothly and not self._paused:
            self._reveal.add(self._text[len(self._printed) :], time.monotonic())
            self._print(self._reveal.due(time.monotonic()))
        else:
            self._write(self._text[len(self._printed) :])
        self._printed = self._text

    def _write(self, text: str) -> None:
        self._print(self._reveal.rest() + text)

    def _print(self, text: str) -> None:
        self._clear_status()
        if text:
            console.say(text, end="")
            self._mid_line = not text.endswith("\n")

    def _remark(self, text: str) -> None:
        self._make_room()
        console.note(f"- {console.one_line(text)}")

    def _make_room(self) -> None:
        self._write("")
        if self._mid_line and self._live and sys.stdout.isatty():
            self._write("\n")

    def _clear_status(self) -> None:
        if self._status_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._status_shown = False
