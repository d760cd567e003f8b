"""Making a case of a real turn, with the history and the memory that the turn had."""

import json
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

import yaml

from moot_agents.authoring.cases import CaseFile
from moot_agents.builtin.workspace import NAMES as WORKSPACE_TOOLS
from moot_agents.models.loose_json import parse_object
from moot_agents.phrases import notice
from moot_agents.tools.catalogue import builtin_tools
from moot_bus.errors import Refused
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.evals import TurnCase
from moot_contracts.requests import RECALL_FACTS, Fact, RecallFacts
from moot_contracts.subjects import is_name, memory_owner
from moot_log.fold import fold
from moot_log.history import SAID_ONCE, latest_context
from moot_log.state import Entry, State
from moot_log.store import Store
from moot_log.transcript import Transcriber, as_written

_HEADING = """\
# PERSONAL DATA: this file holds a real person's messages, and what was remembered about them.
# Replace what identifies them before you share or commit it. Erasing them from Moot does not reach this file.
# From conversation {conversation_id}, turn {number}. Check that `expect` says what you want.
"""
_LIKE_BEFORE = "On every point of substance the answer agrees with this one, which was given before:\n{answer}"
_BETTER = "{who} rated this answer down{comment}. The new answer serves the user better, without its fault:\n{answer}"
_MEMORY_BLOCKS = {"profile": "profile", "memories": "note", "activity": "order"}
_RUNTIME_BLOCKS = {*_MEMORY_BLOCKS, "time", "firm", "state", "assessment", "knowledge", "device", "notice"}
_RUNTIME_BLOCKS |= {"approvals", "flow"}
_LARGEST_BYTES = 450_000


async def case_from_turn(store: Store, conversation_id: str, turn: str | None, rubric: str | None = None) -> TurnCase:
    """`turn` is an id, a number from 1, or None for the last that ended. Raises MootError."""
    events = [e.parse_event(each) async for each in store.read(conversation_id)] if is_name(conversation_id) else []
    if not events or isinstance(events[-1], e.ConversationErased):
        raise Refused("not_found", f"there is no conversation {conversation_id!r}: check the id")
    number, start = _find_turn(events, turn)
    own = [each for each in events if each.turn_id == start.turn_id]
    before = fold(each for each in events if each.seq < start.seq)
    messages = [each for each in before.inbox if isinstance(each, e.UserMessage) and each.message_source == "user"]
    if not (said := "\n".join(each.content for each in messages).strip()):
        raise Refused("conflict", f"turn {number} does not answer any words of the user's: choose another")
    if before.flow:
        first = sum(isinstance(each, e.TurnStart) and each.seq < before.flow.start.seq for each in events)
        raise Refused("conflict", f"turn {number} is in the middle of a flow: choose turn {first}, which began it")

    begun = fold([start], before)
    asked = {each.seq for each in messages}
    given = [each for each in own if isinstance(each, e.ContextInjected)]
    told = latest_context(before.history) | {each.kind: each.content for each in given if each.run_id == start.run_id}
    owner = memory_owner(before.user_id, conversation_id)
    remembered = await store.bus.request(RECALL_FACTS, RecallFacts(user_id=owner), owner)
    blocks = {each.kind: each.content for each in given} | told
    files = [file.name for each in messages for file in each.attachments]
    case = {
        "name": " ".join(said.split())[:60],
        "note": files and f"Its attachments are left out: {', '.join(files)}",
        "messages": [said],
        "expect": {"rubric": rubric or _rubric(own, fold(events))},
        "now": start.at.isoformat(timespec="seconds"),
        "approve": False if any(isinstance(x, e.ApprovalDecided) and x.verdict == "denied" for x in own) else None,
        **dict(begun.context),
        "handed_to": before.handed_to and before.handed_to.agent_name,
        "state": before.report,
        "memory": _memory(remembered.facts, told, start),
        "history": [*_history([each for each in begun.history if each.input_seq not in asked])],
        "context": {kind: text for kind, text in blocks.items() if kind not in (*_RUNTIME_BLOCKS, *SAID_ONCE)},
        "recorded": [each async for each in _results(store, own)],
    }
    file = {"personal_data": True, "cases": [{key: value for key, value in case.items() if value or value is False}]}
    CaseFile.model_validate(file)
    text = _HEADING.format(conversation_id=conversation_id, number=number)
    text += yaml.dump(file, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)
    if len(text.encode()) > _LARGEST_BYTES:
        raise Refused("too_large", f"turn {number} and its history are too long for a case: choose an earlier turn")
    return TurnCase(team=before.team, file_name=f"{conversation_id}-turn-{number}.yaml", text=text)


def _find_turn(events: Sequence[e.Event], wanted: str | None) -> tuple[int, e.TurnStart]:
    starts = enumerate((each for each in events if isinstance(each, e.TurnStart)), 1)
    ended = {each.turn_id for each in events if isinstance(each, e.End)}
    if not (turns := [(number, each) for number, each in starts if each.turn_id in ended]):
        raise Refused("conflict", "no turn of this conversation has ended yet")
    for number, start in reversed(turns):
        if wanted in (None, str(number), start.turn_id):
            return number, start
    raise Refused("not_found", f"no turn {wanted} has ended here: give a turn's id, or 1 to {turns[-1][0]}")


def _rubric(own: Sequence[e.Event], state: State) -> str:
    (transcriber := Transcriber("")).add(own)
    message = next(each for each in transcriber.result().messages if each.turn_id)
    answer = message.content or ("" if message.output is None else as_written(message.output))
    rating = state.ratings.get(message.turn_id or "")
    if rating and rating.rating == "down":
        comment = f", saying: {rating.comment}" if rating.comment else ""
        return _BETTER.format(who="A reviewer" if rating.by else "The user", comment=comment, answer=answer)
    if message.reason != "completed" or not answer.strip():
        return "The answer is complete, and helps the user with what they asked."
    return _LIKE_BEFORE.format(answer=answer)


def _memory(facts: Sequence[Fact], told: dict[str, str], start: e.TurnStart) -> list[Json]:
    """Memory keeps only a fact's latest value. For one that has changed since, the log has what the model was told."""
    found: dict[str, Json] = {}
    kinds = {each.key: each.kind for each in facts}
    for block, kind in _MEMORY_BLOCKS.items():
        for key, text in re.findall(r"^- (.{1,200}?): (.+)$", told.get(block, ""), re.MULTILINE):
            found[key] = {"key": key, "value": _value(text), "kind": kinds.get(key, kind)}
    if made := re.fullmatch(r"Made on [\d-]+:\n(.+)", told.get("assessment", ""), re.DOTALL):
        found["assessment"] = {"key": "assessment", "value": made[1], "kind": "assessment"}
    for fact in reversed(facts):
        if fact.saved_at < start.at:
            found.pop(fact.key, None)
            found[fact.key] = fact.model_dump(include={"key", "value", "kind", "depends_on"}, exclude_none=True)
    return [*found.values()]


def _value(text: str) -> Any:
    """Only if memory would write it the same way, so that a phone number keeps its form."""
    try:
        value = json.loads(text, parse_constant=str)
    except ValueError:
        return text
    is_same = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")) == text
    return value if is_same and value is not None and not isinstance(value, str) else text


def _history(entries: Sequence[Entry]) -> Iterator[Json]:
    """Without thinking and files."""
    blocks = [block for entry in entries for block in entry.blocks]
    results = {block["id"]: block for block in blocks if block["type"] == "result"}
    for block in blocks:
        match block:
            case {"type": "message" | "text", "text": text} if text.strip():
                yield {"user" if block["type"] == "message" else "assistant": text}
            case {"type": "context", "kind": kind, "content": content}:
                yield {"context": {kind: content}}
            case {"type": "attachment", "name": name}:
                yield {"context": {"notice": notice("attachment_gone", name=name)}}
            case {"type": "tool_use", "id": key} if key in results:
                outcome = "error" if "error" in results[key] and results[key]["text"].strip() else "result"
                yield {"call": {"tool": block["name"], "input": block["input"], outcome: results[key]["text"]}}


async def _results(store: Store, own: Sequence[e.Event]) -> AsyncIterator[Json]:
    """Less those of Moot's own tools that run in an eval."""
    safe = {name for name, each in builtin_tools().items() if each.is_sandbox_safe and name not in WORKSPACE_TOOLS}
    inputs = {(each.run_id, each.tool_use_id): each.input for each in own if isinstance(each, e.ToolStart)}
    tools = {block.get("name") for each in own if isinstance(each, e.ModelComplete) for block in each.content}
    tools |= {each.name for each in own if isinstance(each, e.FlowStepStart) and each.kind == "tool"}
    for event in (each for each in own if isinstance(each, e.ToolComplete | e.ToolError)):
        if (given := inputs.get((event.run_id, event.tool_use_id))) is None or event.tool_name in safe:
            continue
        call = {"tool": event.tool_name, "input": given}
        if isinstance(event, e.ToolError):
            yield call | {"error": event.message.strip() or event.code}
            continue
        text = (await store.blobs.get(event.output_blob)).decode() if event.output_blob else event.output
        # The log keeps the result of a mode's function, or of a flow's step, as `value`.
        wrapped = None if event.tool_name in tools else parse_object(text)
        yield call | {"result": wrapped["value"] if wrapped and wrapped.keys() == {"value"} else text}


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Lines stay lines. Quoted where the reader of team files would take it for a number, or change its spaces."""
        needs_quotes = re.search(r"[\xa0\u3000\x85\u2028\u2029]|\A[-+.\d][-+.\w]*\Z", data, re.ASCII)
        style = '"' if needs_quotes else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
