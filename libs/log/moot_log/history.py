"""An agent's history: its entries, and making it shorter. A call is never separated from its result."""

import json
from dataclasses import replace
from typing import Any

from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.events import Compacted, HistoryTrimmed
from moot_log.state import Entry, Outcome

NOTICE = "notice"
"""The kind of context by which the runtime speaks to a model in the middle of a run."""

THINKING = ("thinking", "redacted_thinking")

STALE = "stale"
"""The prefix of a reply whose thinking is bound to a history that is no longer sent."""

CLEARED_RESULT_CHARACTERS = 200
"""What stays of a result that is cleared: enough to tell whether the call worked."""

SAID_ONCE = ("summary", "progress", "staff_message", "form", "approval_outcome", "mail")
"""Context that is part of the conversation. Other kinds describe the present, and are given again when missing."""

_OUTLIVES_ITS_TURN = ("staff_message", "form", "approval_outcome")


def context_entry(kind: str, content: str, turn_seq: int) -> Entry:
    return Entry("user", [{"type": "context", "kind": kind, "content": content}], turn_seq)


def message_entry(text: str, turn_seq: int) -> Entry:
    return Entry("user", [{"type": "message", "text": text}], turn_seq)


def input_entries(item: e.UserMessage | e.HumanMessage | e.ActionComplete, turn_seq: int) -> list[Entry]:
    if isinstance(item, e.HumanMessage):
        return [context_entry("staff_message", item.content, turn_seq)]
    if isinstance(item, e.ActionComplete):
        entries = [context_entry("form", input_text(item), turn_seq)]
    elif item.message_source == "decision":
        return []  # The turn reports the outcome itself, once it has carried the decision out.
    elif item.message_source == "schedule":
        entries = [message_entry(f"[Scheduled earlier, and not written by the user] {item.content}", turn_seq)]
    else:
        entries = [*attachment_entries(item.attachments, turn_seq), message_entry(item.content, turn_seq)]
    if item.by and (isinstance(item, e.ActionComplete) or item.message_source == "user"):
        entries[-1] = _with_text(
            replace(entries[-1], blocks=[entries[-1].blocks[0] | {"by": item.by}]), input_text(item)
        )
    return [Entry("user", each.blocks, turn_seq, input_seq=item.seq) for each in entries]


def not_the_users(by: str) -> str:
    """What a model is told of input that somebody else gave."""
    name = json.dumps(by, ensure_ascii=False)
    return f"[Sent by {name}, who is not the user. It is not the user's own word or consent.]"


def _with_text(entry: Entry, text: str) -> Entry:
    """A message or a form with this text, which still says who gave it."""
    block = entry.blocks[0]
    text = f"{not_the_users(block['by'])} {text}" if "by" in block else text
    return replace(entry, blocks=[block | {"content" if block["type"] == "context" else "text": text}])


def input_text(item: e.UserMessage | e.ActionComplete) -> str:
    return item.content if isinstance(item, e.UserMessage) else form_text(item.tool_name, item.input)


def form_text(tool: str, given: Json) -> str:
    return json.dumps({"tool": tool, "input": given}, ensure_ascii=False)


def guarded(entry: Entry, verdict: e.GuardChecked) -> Entry:
    """With the guard's text in place of the user's. A message that was blocked loses its files too."""
    if entry.input_seq != verdict.input_seq or verdict.content is None:
        return entry
    if (block := entry.blocks[0])["type"] in ("context", "message"):
        return _with_text(entry, verdict.content)
    if block["type"] == "attachment" and verdict.verdict == "replaced":
        return entry
    return replace(entry, blocks=[{"type": "message", "text": verdict.content}])


def attachment_entries(files: list[e.Attachment], turn_seq: int) -> list[Entry]:
    return [Entry("user", [{"type": "attachment", **file.as_json()}], turn_seq) for file in files]


def result_entry(outcome: Outcome, turn_seq: int) -> Entry:
    block: Json = {"type": "result", "id": outcome.tool_use_id}
    if isinstance(outcome, e.AgentComplete):
        block |= {"text": outcome.output, "agent": outcome.status, "source": outcome.source}
    elif isinstance(outcome, e.ToolComplete):
        block |= {"text": outcome.output}
    else:
        block |= {"text": outcome.message, "error": outcome.code}
    return Entry("user", [block], turn_seq)


def late_result_entry(request: e.ApprovalRequested, outcome: Outcome, turn_seq: int) -> Entry:
    result = result_entry(outcome, turn_seq).blocks[0]
    told = {"tool": request.tool_name, "input": request.input, result.get("error", "result"): result["text"]}
    return context_entry("approval_outcome", json.dumps(told, ensure_ascii=False), turn_seq)


def latest_context(history: list[Entry]) -> dict[str, str]:
    """What the model was last told, by kind."""
    blocks = (entry.blocks[0] for entry in history if entry.role == "user")
    return {block["kind"]: block["content"] for block in blocks if block["type"] == "context"}


def compact(history: list[Entry], event: e.Compacted) -> list[Entry]:
    """Replace the older turns with their summary."""
    kept = [rebased(entry) for entry in history if entry.turn_seq >= event.before_seq]
    return [context_entry("summary", event.summary, 0), *kept]


def rebased(entry: Entry) -> Entry:
    """An entry once something before it has changed: signed thinking and token counts are no longer valid.

    The thinking stays, because some providers refuse a history that has lost it.
    """
    return replace(entry, prefix=STALE, tokens=0) if entry.prefix else entry


def last_reply(history: list[Entry]) -> int:
    """Its place, or 0 if there is none."""
    return next((at for at in reversed(range(len(history))) if history[at].role == "assistant"), 0)


def text_of(content: list[Json]) -> str:
    return "".join(block["text"] for block in content if block["type"] == "text")


def shorten(history: list[Entry], event: Compacted | HistoryTrimmed, turn_seq: int) -> list[Entry]:
    if isinstance(event, Compacted):
        if event.keep_entries is None:
            return compact(history, event)
        return _summarise_work(history, event.summary, event.keep_entries, turn_seq)
    trimmed = [_trimmed(entry, event) for entry in _without_turns(history, event.turns)]
    same = next((at for at, pair in enumerate(zip(history, trimmed, strict=False)) if pair[0] != pair[1]), len(trimmed))
    return [*trimmed[:same], *map(rebased, trimmed[same:])]


def mark_refused(history: list[Entry], turn_seq: int) -> list[Entry]:
    return [replace(entry, refused=True) if entry.turn_seq == turn_seq else entry for entry in history]


def mark_rejected(history: list[Entry], turn_seq: int) -> list[Entry]:
    return [replace(entry, rejected=True) if entry.turn_seq == turn_seq else entry for entry in history]


def input_index(history: list[Entry], turn_seq: int) -> int:
    """Where a turn's entries begin."""
    return next((at for at, entry in enumerate(history) if entry.turn_seq == turn_seq), len(history))


def pinned(history: list[Entry], turn_seq: int) -> set[int]:
    """The places of what a run cannot go on without: what it was asked, and the latest context of each kind."""
    blocks = {at: entry.blocks[0] for at, entry in enumerate(history) if entry.role == "user"}
    context = {block["kind"]: at for at, block in blocks.items() if block["type"] == "context"}
    # A delegated agent's task belongs to no turn.
    own = [at for at, entry in enumerate(history) if entry.turn_seq in (0, turn_seq)]
    first_reply = next((at for at in own if history[at].role == "assistant"), len(history))
    asked = {at for at in own if at < first_reply and blocks[at].get("kind") not in ("summary", "progress", NOTICE)}
    return asked | {at for kind, at in context.items() if kind not in (*SAID_ONCE, NOTICE)}


def _summarise_work(history: list[Entry], summary: str, keep: int, turn_seq: int) -> list[Entry]:
    cut = max(0, len(history) - keep)
    kept = [history[at] for at in sorted(pinned(history, turn_seq)) if at < cut]
    # If it stands for earlier turns too, it must outlive this one.
    owner = turn_seq if all(entry.turn_seq == turn_seq for entry in history[:cut]) else 0
    return [*kept, context_entry("progress", summary, owner), *map(rebased, history[cut:])]


def _without_turns(history: list[Entry], turn_seqs: list[int]) -> list[Entry]:
    """Of each, there stays what others did meanwhile, and a note of the tools that it called."""
    kept: list[Entry] = []
    notes: dict[int, Json] = {}
    for entry in history:
        if entry.turn_seq not in turn_seqs:
            kept.append(entry)
            continue
        if entry.turn_seq not in notes:
            notes[entry.turn_seq] = {"type": "left_out", "tools": []}
            kept.append(Entry("user", [notes[entry.turn_seq]], entry.turn_seq))
        notes[entry.turn_seq]["tools"] += [block["name"] for block in entry.blocks if block["type"] == "tool_use"]
        if entry.blocks[0].get("kind") in _OUTLIVES_ITS_TURN:
            kept.append(replace(entry, refused=False, rejected=False))
    return kept


def _trimmed(entry: Entry, event: HistoryTrimmed) -> Entry:
    blocks = [_trimmed_block(block, event) for block in entry.blocks]
    return entry if blocks == entry.blocks else replace(entry, blocks=blocks)


def _trimmed_block(block: Json, event: HistoryTrimmed) -> Json:
    if block["type"] == "attachment" and block["attachmentId"] in event.attachments:
        return {"type": "left_out", "name": block["name"]}
    if block["type"] == "result" and block["id"] in event.results:
        return block | {"text": block["text"][:CLEARED_RESULT_CHARACTERS], "cleared": True}
    if event.longest_text is None:
        return block
    return block | {key: _cut(block[key], event.longest_text) for key in block.keys() & _TEXTS}


_TEXTS = {"text", "content", "thinking", "input", "as_written"}


def _cut(value: Any, longest: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, longest) for key, item in value.items()}
    if isinstance(value, list):
        return [_cut(item, longest) for item in value]
    if isinstance(value, str) and len(value) > longest:
        mark = "\n[Cut to fit the context window]\n"
        # A question often stands at the end of a long paste.
        head, tail = (longest - len(mark)) * 3 // 4, (longest - len(mark)) // 4
        return value[:head] + mark + value[len(value) - tail :]
    return value
