"""Streaming a reply to the user."""

import asyncio
import contextlib

from moot_agents.runs.guarding import Guarded, GuardedText, output_guards
from moot_agents.runs.hidden_text import Hidden
from moot_agents.runs.run import Run, RunLost
from moot_contracts.events import Source, Text, TextRetracted
from moot_log.draft import Draft

_PAUSES_S = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
"""After the first piece, the second, and so on. They grow slowly enough for a client to reveal the text evenly."""
_PAUSE_IN_ROUND_TRIPS = 3
_PAUSE_PER_STREAM_S, _CROWDED_PAUSE_S = 0.004, 1

_streaming: set[asyncio.Task[None]] = set()


def say(draft: Draft, run: Run, text: str, source: Source = "model") -> None:
    """Add a paragraph that no model is streaming."""
    content = _gap(draft, before=draft.state.seq + 1) + text
    draft.add(Text(content=content, agent_name=run.agent.name, source=source), run_id=run.id)


def say_once(draft: Draft, run: Run, text: str, source: Source = "model") -> None:
    """For a note that several of a turn's agents may have reason to give."""
    if run.hooks.has_user and not any(text in each.text for each in draft.turn.shown):
        say(draft, run, text, source)


class ReplyStreamer:
    """Shows the first words at once, and then ever longer pieces: each one is a write that waits for the disk."""

    def __init__(self, run: Run, hidden: Hidden, start_seq: int) -> None:
        self._run, self._hidden, self._start_seq = run, hidden, start_seq
        self._speaks = run.speaks
        self._pieces: list[str] = []
        self._heard = self._shown = ""
        self._started_again = self._is_whole = False
        self._writes = 0
        self._writer: asyncio.Task[None] | None = None
        self._pause_over = asyncio.Event()
        self._guards = output_guards(run)
        self._guarded, self._passed = GuardedText(run, self._guards), ""

    def hear(self, piece: str) -> None:
        self._pieces.append(piece)
        if self._speaks and self._writer is None:
            self._writer = self._run.workplace.log.bus.spawn(self._keep_up())
            self._writer.add_done_callback(_streaming.discard)
            _streaming.add(self._writer)

    def start_again(self) -> None:
        """The text so far was reasoning, and not the answer."""
        self._pieces, self._started_again, self._writes = [], True, 0
        self._pause_over.set()
        self._guarded = GuardedText(self._run, self._guards)
        self.hear("")

    def text(self, *, final: bool = True) -> str:
        return self._passed if self._guards else self._written(final=final)

    async def guarded(self) -> Guarded | None:
        """Once the reply is whole. None if no guard has changed it."""
        if not self._guards:
            return None
        if self._writer:
            # Not stopped, because its write may hold verdicts.
            self._is_whole = True
            self._pause_over.set()
            await asyncio.wait([self._writer])
        self._passed = await self._guarded.so_far(written := self._written(final=True), final=True)
        return Guarded(self._passed, self._guarded.is_blocked) if self._passed != written else None

    def _written(self, *, final: bool) -> str:
        text = self._hidden.visible("".join(self._pieces), final=final)
        return text if text.strip() else ""

    def stop(self) -> None:
        if self._writer:
            self._writer.cancel()
            self._writer = None

    def say_rest(self, draft: Draft) -> None:
        if self._speaks:
            self._catch_up(draft, self.text())

    async def _keep_up(self) -> None:
        with contextlib.suppress(RunLost):
            while (text := self._written(final=False)) != self._heard:
                self._heard = text
                self._pause_over.clear()
                self._passed = await self._guarded.so_far(text, final=False) if self._guards else text
                if self._passed != self._shown:
                    self._shown, self._writes = self._passed, self._writes + bool(self._passed)
                    await self._run.write(lambda draft: self._catch_up(draft, self._shown))
                if not self._is_whole:
                    await self._pause()
        self._writer = None

    async def _pause(self) -> None:
        seconds = pause_s(self._writes, self._run.conversation.round_trip_s, len(_streaming))
        timer = asyncio.get_running_loop().call_later(seconds, self._pause_over.set)
        try:
            await self._pause_over.wait()
        finally:
            timer.cancel()

    def _catch_up(self, draft: Draft, text: str) -> None:
        # Measured against the log, because nobody knows whether a write that was stopped has landed.
        call = draft.run(self._run.id).open_call
        if (self._started_again or self._guards) and call and call.seq == self._start_seq:
            said = draft.turn.text_of(self._run.id, after=self._start_seq)
            if not (_gap(draft, before=self._start_seq) + text).startswith("".join(each.text for each in said)):
                draft.add(TextRetracted(from_seq=said[0].seq), run_id=self._run.id)
        if text and call and call.seq == self._start_seq:
            shown = sum(len(each.text) for each in draft.turn.text_of(self._run.id, after=self._start_seq))
            if rest := (_gap(draft, before=self._start_seq) + text)[shown:]:
                draft.add(Text(content=rest, agent_name=self._run.agent.name), run_id=self._run.id)


def pause_s(writes: int, round_trip_s: float, streams: int) -> float:
    """It leaves other writers, such as a cancel, their turn. A busy worker writes less, rather than fall behind."""
    usual = _PAUSES_S[min(max(writes, 1), len(_PAUSES_S)) - 1]
    crowded = min(streams * _PAUSE_PER_STREAM_S, _CROWDED_PAUSE_S)
    return max(usual, _PAUSE_IN_ROUND_TRIPS * round_trip_s, crowded)


def _gap(draft: Draft, before: int) -> str:
    """What keeps new text apart from the turn's earlier text."""
    last = next((each.text for each in reversed(draft.turn.shown) if each.seq < before), "\n\n")
    return "" if last.endswith("\n\n") else "\n" if last.endswith("\n") else "\n\n"
