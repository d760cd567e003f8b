"""Keeping a conversation's history bounded: past a threshold, a small model summarises the older turns."""

import functools
from importlib import resources

from moot_agents.models.messages import as_plain_text, entry_tokens
from moot_agents.runs.model_step import NoModel, OverBudget, Question, ask_model
from moot_agents.runs.run import Run
from moot_agents.teams.agent_files import Agent
from moot_bus.settings import number
from moot_contracts.base import Json
from moot_contracts.events import Compacted, CompactionFailed, StepComplete
from moot_log.history import message_entry, text_of
from moot_log.state import Entry

STEP = "compaction"

_OF_THE_CONVERSATION = ("summary", "staff_message", "form", "approval_outcome", "mail")
"""Other kinds of context are given again after a compaction, as they then stand."""
_LONGEST_LINE, _LONGEST_TRANSCRIPT = 8000, 300_000
_SUMMARY_TOKENS = 2048


async def compact_if_due(run: Run) -> None:
    """Only before the turn's first round, when no call is open, so that a cut never parts a call from its result."""
    settings, state = run.team.spec.compaction, run.conversation.state
    threshold = number("MOOT_COMPACTION_TOKENS", settings.threshold_tokens)
    if run.state.rounds or STEP in run.state.steps or not run.workplace.outside.has_model(run):
        return
    history, turn = state.history_of(run.state), state.turn_of(run.id)
    if history_tokens(history) <= threshold:
        return
    assert turn
    assert turn.start
    outcome: Compacted | CompactionFailed
    if before_seq := _cut(history, turn.start.seq, settings.keep_turns, threshold / 2):
        outcome = await _summarise(run, before_seq)
    else:
        outcome = CompactionFailed(message="there is no earlier turn to summarise")
    await run.write(lambda draft: draft.add(outcome, StepComplete(step=STEP), run_id=run.id))


def history_tokens(history: list[Entry]) -> int:
    """As the model counted them, between its first reply and its last. Only what lies outside those is estimated."""
    counted = [index for index, entry in enumerate(history) if entry.tokens]
    first, last = (counted[0], counted[-1]) if counted else (-1, -1)
    between = max(0, history[last].tokens - history[first].tokens) if counted else 0
    return between + sum(map(entry_tokens, [*history[: first + 1], *history[last + 1 :]]))


def summary_input(history: list[Entry], before_seq: int) -> list[Entry]:
    older = (entry for entry in history if entry.turn_seq < before_seq)
    lines = [f"{entry.role}: {line[:_LONGEST_LINE]}" for entry in older for b in entry.blocks if (line := _line(b))]
    transcript = "\n\n".join(lines)
    if len(transcript) > _LONGEST_TRANSCRIPT:
        half = _LONGEST_TRANSCRIPT // 2
        transcript = f"{transcript[:half]}\n\n[...]\n\n{transcript[-half:]}"
    return [message_entry(f"<transcript>\n{transcript}\n</transcript>", 0)]


def _cut(history: list[Entry], this_turn: int, keep_turns: int, keep_tokens: float) -> int | None:
    """The first turn that is kept. Fewer are kept if they are long, or the next turn would be due as well."""
    earlier = sorted({entry.turn_seq for entry in history} - {0, this_turn})
    if not earlier:
        return None
    for first in earlier[max(1, len(earlier) - keep_turns) :]:
        if history_tokens([entry for entry in history if entry.turn_seq >= first]) <= keep_tokens:
            return first
    return this_turn


async def _summarise(run: Run, before_seq: int) -> Compacted | CompactionFailed:
    agent = Agent(name=STEP, model=run.team.spec.compaction.model, max_tokens=_SUMMARY_TOKENS, prompt=_prompt())
    aside = summary_input(run.conversation.state.history_of(run.state), before_seq)
    try:
        reply = await ask_model(run, Question(f"{STEP}:{before_seq}", agent, aside=aside))
    except OverBudget:
        return CompactionFailed(message="a summary does not fit the turn's budget")
    except NoModel as cause:
        return CompactionFailed(message=f"{cause.code}: {cause.detail}")
    summary = text_of(reply.content).strip()
    if not summary or reply.stop_reason == "refusal":
        return CompactionFailed(message=f"the model wrote no summary ({reply.stop_reason})")
    return Compacted(summary=summary, before_seq=before_seq)


def _line(block: Json) -> str:
    match block["type"]:
        case "context":
            return f"[{block['kind']}] {block['content']}" if block["kind"] in _OF_THE_CONVERSATION else ""
        case "attachment":
            return f"[attached the file {block['name']}]"
        case "result":
            return f"[{block.get('error', 'result')}: {block['text']}]"
    return as_plain_text(block)


@functools.cache
def _prompt() -> str:
    return (resources.files("moot_agents") / "summary.md").read_text(encoding="utf-8").strip()
