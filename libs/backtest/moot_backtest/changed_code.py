"""The team's code that differs from what the recorded turns ran, and whether the replay has run it."""

import inspect
import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from moot_agents.flows.api import FlowFunction
from moot_agents.teams.team import Team
from moot_agents.tools.catalogue import builtin_of
from moot_agents.tools.context_blocks import ContextBlock
from moot_agents.tools.definition import Reference, Tool
from moot_agents.tools.guards import guards_in
from moot_backtest.definitions import Definitions, Key
from moot_backtest.playback import Part, Tape
from moot_backtest.probes import with_probes
from moot_backtest.report import ChangedCode
from moot_bus.team_catalogue import team_definition
from moot_contracts import events as e
from moot_log.store import Store


class Coverage:
    """One team's changes, and what a replay has run of them.

    `recorded` has the files of each definition that its turns may have run, by hash: None if they are no longer stored.
    """

    def __init__(self, team: Team, recorded: Mapping[str, Mapping[str, str] | None], marks: Path) -> None:
        self._team, self._marks, self._parts = team, marks, _parts(team)
        self._new = Definitions({path: data.decode(errors="replace") for path, data in team.files.items() if recorded})
        self._old = {mark: None if files is None else Definitions(files) for mark, files in recorded.items()}
        self._replayed: set[str] = set()
        self._ran: set[Part] = set()
        self._partly_ran: set[Part] = set()

    def team_to_run(self) -> Team:
        """With a probe at each changed statement."""
        new, olds = self._new, filter(None, self._old.values())
        changed = {each for old in olds for key in new.differences(old) for each in new.new_statements(key, old)}
        self._marks.mkdir(parents=True)
        return replace(self._team, files=with_probes(self._team.files, changed, self._marks))

    def add(self, tape: Tape, replayed: Sequence[e.Event]) -> None:
        self._replayed |= tape.recording.team_hashes
        self._ran |= {*tape.ran, *_run_in(replayed, self._team)}
        flows = [tape.recording.flow, *(each.function for each in replayed if isinstance(each, e.FlowStarted))]
        (self._partly_ran if tape.steps_not_run else self._ran).update(("flow", name) for name in flows if name)

    def not_run(self) -> list[ChangedCode]:
        found: dict[Part, set[str]] = defaultdict(set)
        for mark in (self._replayed or self._old.keys()) - {self._team.hash}:
            for part, place in self.untested(self._old.get(mark), self._ran - self._partly_ran):
                found[part].add(place)
        if self._old and not (self._replayed or found):
            found["definition", self._team.name].add("none of its turns was replayed")
        return [
            ChangedCode(team=self._team.name, kind=kind, name=name, changes=sorted(places))
            for (kind, name), places in sorted(found.items())
        ]

    def untested(self, old: Definitions | None, ran: Collection[Part]) -> Iterator[tuple[Part, str]]:
        """For a part that did not run, the changes that it depends on. For one that did, the lines that it missed."""
        new, parts = self._new, self._parts
        if old is None:
            yield from ((part, "the recorded code is no longer stored") for part in parts.values() if part not in ran)
            return
        different, shared = new.differences(old), new.shared(parts) | old.shared(parts)
        tools = [name for name, (kind, _) in parts.items() if kind == "tool"]
        for name, part in parts.items():
            # A flow only asks for a tool, which is then judged by itself.
            apart = tools if part[0] == "flow" else ()
            for key in different & (new.behind(name, but_not=apart) | old.behind(name, but_not=apart) | shared):
                if part not in ran:
                    yield part, _place(key)
                elif missed := [each for each in new.new_statements(key, old) if not each.mark(self._marks).exists()]:
                    yield part, f"{_place(key)}:{min(each.line for each in missed)}"


async def coverage_of(record: Store, team: Team, conversation_ids: Sequence[str], marks: Path) -> Coverage:
    hashes = {
        str(event.get("teamHash"))
        for each in conversation_ids
        async for event in record.read(each)
        if event["type"] == "run_claimed"
    }
    stored = {each: await team_definition(record.bus, each) for each in hashes - {team.hash}}
    return Coverage(team, {mark: json.loads(each) if each else None for mark, each in stored.items()}, marks)


def _run_in(events: Sequence[e.Event], team: Team) -> Iterator[Part]:
    """The parts that run in every replay that reaches them. Playback knows of the others."""
    for event in events:
        match event:
            case e.GuardChecked():
                yield "guard", event.guard
            case e.ModelComplete(status="completed") if (agent := team.agents.get(event.agent_name)) and agent.output:
                yield "output type", str(agent.output)
            case e.AgentComplete(source="reference") | e.Text(source="reference"):
                references = ((name, each) for name, each in team.code.items() if isinstance(each, Reference))
                yield from (("reference answer", name) for name, each in references if event.agent_name in each.agents)


def _parts(team: Team) -> dict[str, Part]:
    """By their names in tools.py."""
    named = {*_texts(team.orchestration.model_dump()), *(each.headers_from for each in team.spec.mcp_servers.values())}
    parts = {name: ("guard", name) for name in guards_in(team.code)}
    for name, each in team.code.items():
        if isinstance(each, Tool) and not (each.is_builtin or builtin_of(each)):
            parts[name] = "tool", each.name
        elif isinstance(each, FlowFunction) and name in named:
            parts[name] = "flow", name
        elif isinstance(each, ContextBlock):
            parts[name] = "context block", name
        elif isinstance(each, Reference):
            parts[name] = "reference answer", name
        elif name in team.outputs:
            parts[name] = "output type", name
        elif inspect.isfunction(each) and name in named:
            parts[name] = "function", name
    return parts


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        yield from (text for each in (value.values() if isinstance(value, dict) else value) for text in _texts(each))


def _place(key: Key) -> str:
    path, name = key
    return f"{name} in {path}" if name else path
