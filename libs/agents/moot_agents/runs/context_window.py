"""Making a history fit a model: shortening it to the context window, and leaving out files that it cannot read."""

import bisect
import re

from moot_agents.models.messages import attachments_in, entry_tokens, history_share, is_image, prompt_tokens
from moot_agents.phrases import file_names, phrase
from moot_agents.runs import budget
from moot_agents.runs.compaction import summarise_work
from moot_agents.runs.model_call import Attempt, new_files
from moot_agents.runs.run import Run
from moot_agents.runs.streaming import say_once
from moot_contracts.base import Json
from moot_contracts.events import Compacted, HistoryTrimmed
from moot_log.history import CLEARED_RESULT_CHARACTERS, last_reply, pinned, shorten
from moot_log.state import Entry

_FULL = 0.9
"""Of the window, with the reply's room. The size of what came since the last call is only an estimate."""
_WORTH_SHORTENING = 0.1
"""With less of the prompt than this in the history, the agent's own prompt and tools are what does not fit."""
_SHORTEST_TEXT = 500


async def fit_history(attempt: Attempt) -> None:
    failure, window = attempt.history_failure(), attempt.model.window
    if failure and failure.failure == "attachment":
        await leave_out_rejected(attempt, failure.detail or "")
    mention_unreadable(attempt)
    told = bool(failure and failure.failure == "too_long")
    if told or (window and prompt_tokens(attempt.prefix, attempt.history) + _reply_room(attempt) > _FULL * window):
        await attempt.run.flush()
        if (target := _target(attempt, told=told)) is not None:
            await _Shrinking(attempt, target, told=told).shrink()


def _reply_room(attempt: Attempt) -> int:
    wanted = attempt.question.agent.max_tokens
    return min(wanted, attempt.model.window // 8) if attempt.model.window else wanted


def _target(attempt: Attempt, *, told: bool) -> int | None:
    """The size to bring the history to, as it is estimated. None if shortening it would not help."""
    history, prefix, window = attempt.history, attempt.prefix, attempt.model.window
    size = sum(entry_tokens(entry, prefix) for entry in history)
    if window is None:
        return size // 2 if history_share(prefix, history) > _WORTH_SHORTENING else None
    # How the model's own count compares with the estimate.
    scale = prompt_tokens(prefix, history) / (prefix.tokens + size)
    if (room := (_FULL * window - _reply_room(attempt)) / scale - prefix.tokens) < _SHORTEST_TEXT:
        # The estimate of the prompt may be high, so only the provider's error proves that there is no room.
        return size // 2 if told and prefix.tokens * scale < window and size > _SHORTEST_TEXT else None
    return int(min(room * 0.6, size * 0.7))


class _Shrinking:
    def __init__(self, attempt: Attempt, target: int, *, told: bool) -> None:
        self._attempt, self._run, self._target, self._told = attempt, attempt.run, target, told
        turn = self._run.conversation.state.turn_of(self._run.id)
        self._turn_seq = turn.start.seq if turn and turn.start else 0

    async def shrink(self) -> None:
        """Old results go first, then older work is summarised, and last the longest of what remains is cut."""
        attempt, target, before = self._attempt, self._target, self._run.state.trimmed_seq
        if results := self._old_results():
            await self._write(HistoryTrimmed(reason="window", results=results))
        if self._size(attempt.history) > target and (keep := self._entries_to_keep()) is not None:
            summary = await summarise_work(self._run, keep, max(target // 4, _SHORTEST_TEXT))
            await self._write(Compacted(summary=summary, before_seq=0, keep_entries=keep))
        # What remains has not been read yet, so it is cut only if it must be.
        must_shrink = self._told and self._run.state.trimmed_seq == before
        if must_shrink or not self._fits():
            limit = target * 4 // 3
            await leave_out(self._run, self._heaviest_files(limit))
            if self._size(attempt.history) > limit:
                await self._cut_texts(limit)
        if self._told and self._run.state.trimmed_seq == before:
            await leave_out(self._run, attachments_in(attempt.history))

    def _fits(self) -> bool:
        attempt = self._attempt
        needed = prompt_tokens(attempt.prefix, attempt.history) + min(_reply_room(attempt), budget.ANSWER_TOKENS)
        return needed <= (attempt.model.window or needed)

    def _old_results(self) -> list[str]:
        """The oldest, until they come to the excess. Never those that the model has yet to read."""
        history, ids = self._attempt.history, []
        excess = self._size(history) - self._target
        for entry in history[: last_reply(history)]:
            block = entry.blocks[0]
            if excess > 0 and block["type"] == "result" and len(block["text"]) > 2 * CLEARED_RESULT_CHARACTERS:
                ids.append(block["id"])
                excess -= entry_tokens(entry) - CLEARED_RESULT_CHARACTERS
        return ids

    def _entries_to_keep(self) -> int | None:
        """The latest exchanges that fit half the target, and at least the last. None if little would be summarised."""
        history = self._attempt.history
        own = [at for at, each in enumerate(history) if each.role == "assistant" and each.turn_seq == self._turn_seq]
        fitting = (at for at in own if self._size(history[at:]) <= self._target // 2)
        cut, stays = next(fitting, own[-1] if own else len(history)), pinned(history, self._turn_seq)
        older = [each for at, each in enumerate(history[:cut]) if at not in stays]
        unsummarised = self._size([each for each in older if each.blocks[0].get("kind") not in ("summary", "progress")])
        return len(history) - cut if unsummarised > max(self._target // 4, _SHORTEST_TEXT) else None

    def _heaviest_files(self, limit: int) -> list[Json]:
        """The files to leave out, so that the rest take at most half of the limit."""
        files = sorted(attachments_in(self._attempt.history), key=lambda each: each["tokens"])
        return [each for at, each in enumerate(files) if sum(file["tokens"] for file in files[: at + 1]) > limit / 2]

    async def _cut_texts(self, limit: int) -> None:
        history, run = self._attempt.history, self._run

        def cut_to(longest: int) -> list[Entry]:
            return shorten(history, HistoryTrimmed(reason="window", longest_text=longest), self._turn_seq)

        lengths = [round(_SHORTEST_TEXT * 1.1**step) for step in range(100)]
        longest = lengths[max(0, bisect.bisect_right(lengths, limit, key=lambda each: self._size(cut_to(each))) - 1)]
        asked = (each.blocks[0] for each in history if each.turn_seq == self._turn_seq)
        if any(block["type"] == "message" and len(block["text"]) > longest for block in asked):
            run.later(lambda draft: say_once(draft, run, phrase("message_cut", run.language)))
        if cut_to(longest) != history:
            await self._write(HistoryTrimmed(reason="window", longest_text=longest))

    async def _write(self, event: Compacted | HistoryTrimmed) -> None:
        await self._run.write(lambda draft: draft.add(event, run_id=self._run.id))

    def _size(self, history: list[Entry]) -> int:
        return sum(entry_tokens(entry, self._attempt.prefix) for entry in history)


def mention_unreadable(attempt: Attempt) -> None:
    """A kind of file that this model does not take stays in the history, since another model may answer next."""
    rendering, run = attempt.prefix.rendering, attempt.run
    if files := [each for each in new_files(attempt.history) if not rendering.shows(each)]:
        run.later(lambda draft: say_once(draft, run, _note(run, files)))


async def leave_out_rejected(attempt: Attempt, error: str) -> None:
    """The files that an error is most likely about: the new ones, of the kind that it names."""
    sent = [each for each in attachments_in(attempt.history) if attempt.prefix.rendering.shows(each)]
    names_pdf = re.search(r"\bpdf|document|file_data|either text or image", error, re.IGNORECASE)
    if names_pdf or "image" in error.lower():
        sent = [each for each in sent if is_image(each) != bool(names_pdf)] or sent
    await leave_out(attempt.run, [each for each in new_files(attempt.history) if each in sent] or sent)


async def leave_out(run: Run, files: list[Json]) -> None:
    """Remove files from the history for good, or every later request would fail too."""
    if files:
        ids = [each["attachmentId"] for each in files]
        run.later(lambda draft: draft.add(HistoryTrimmed(reason="attachment", attachments=ids), run_id=run.id))
        await run.write(lambda draft: say_once(draft, run, _note(run, files)))


def _note(run: Run, files: list[Json]) -> str:
    return phrase("file_left_out", run.language, names=file_names(each["name"] for each in files))
