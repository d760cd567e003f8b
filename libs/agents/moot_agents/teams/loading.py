"""From a folder to a team, or to an error that names the file, the line and the fix."""

import difflib
import hashlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from moot_agents.builtin import builtin_tools
from moot_agents.models.catalogue import find_model
from moot_agents.teams.agent_files import Agent, read_agent
from moot_agents.teams.code import import_tools
from moot_agents.teams.files import TeamError, Yaml, read_text
from moot_agents.teams.folders import spec_file
from moot_agents.teams.orchestrations import ORCHESTRATIONS, Orchestration
from moot_agents.teams.spec import TeamSpec
from moot_agents.teams.team import INVOKE, Team
from moot_agents.tools.definition import Tool
from moot_agents.tools.reference import Reference
from moot_bus.errors import MootError

_DEFINING = (".md", ".py", ".yaml", ".yml")
_NOT_DEFINING = ("knowledge", "__pycache__", "node_modules", "venv")


def load_team(folder: Path, release: str | None = None) -> Team:
    """The team in a folder, as it runs under a release. Raises TeamError."""
    folder = folder.resolve()
    if (file := spec_file(folder)) is None:
        raise TeamError(folder, "it has no team.yaml")
    source = Yaml(file, read_text(file))
    spec = source.validate(TeamSpec, {"name": folder.name} | source.value)
    variant = release if release in spec.releases else None
    files = dict(_defining_files(folder))
    code = import_tools(folder, _digest(sorted(files.items())))
    tools = builtin_tools() | _own_tools(folder, code)
    agents = _read_agents(folder, tools)
    orchestration = _read_orchestration(source, spec, variant, agents)
    _check_model(source, spec.compaction.model, "compaction", "model")
    for index, name in enumerate(spec.actions):
        _require(source, "tool", name, tools, "actions", index)
        if tools[name].needs_approval:
            raise source.error(f"{name} needs approval, so it cannot be an action", "actions", index)
    references = {name: each.answer for each in code.values() if isinstance(each, Reference) for name in each.agents}
    if unknown := references.keys() - agents.keys():
        raise TeamError(folder / "tools.py", f"without_model: {suggest('agent', min(unknown), agents)}")
    firm = spec.firm.with_settings()
    offered = {name: each for name, each in tools.items() if each.offered is None or each.offered(firm)}
    team_hash = _digest([*sorted(files.items()), variant, sorted(offered), firm])
    return Team(folder, spec, orchestration, team_hash, agents, offered, references, firm, code, files)


def suggest(kind: str, name: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(name, known, n=1):
        return f"there is no {kind} named {name}: did you mean {close[0]}?"
    return f"there is no {kind} named {name}: the choices are {', '.join(known) or 'none'}"


def _require(source: Yaml, kind: str, name: str, known: Collection[str], *location: str | int) -> None:
    if name not in known:
        raise source.error(suggest(kind, name, known), *location)


def _check_model(source: Yaml, name: str, *location: str) -> None:
    try:
        find_model(name)
    except MootError as error:
        raise source.error(str(error), *location) from error


def _own_tools(folder: Path, code: dict[str, Any]) -> dict[str, Tool]:
    tools = {each.name: each for each in code.values() if isinstance(each, Tool)}
    for each in tools.values():
        try:
            each.input_schema  # noqa: B018 - reads the signature now, rather than in the middle of a turn
        except Exception as error:
            cause = f"the parameters of {each.name} cannot be described to a model: {str(error).splitlines()[0]}"
            raise TeamError(folder / "tools.py", cause) from error
    return tools


def _read_agents(folder: Path, tools: dict[str, Tool]) -> dict[str, Agent]:
    read: dict[str, tuple[Agent, Yaml]] = {}
    for path in sorted(folder.glob("agents/[!.]*.[mM][dD]")):
        agent, head = read_agent(path)
        if agent.name in read:
            raise head.error(f"{read[agent.name][1].path.name} is also named {agent.name}", "name")
        read[agent.name] = agent, head
    if not read:
        raise TeamError(folder, "it has no agents: write one as agents/NAME.md")
    for agent, head in read.values():
        _check_model(head, agent.model, "model")
        for name in agent.tools:
            _require(head, "tool", name, [*tools, *(INVOKE + other for other in read)], "tools")
    return {name: agent for name, (agent, _) in read.items()}


def _read_orchestration(source: Yaml, spec: TeamSpec, variant: str | None, agents: dict[str, Agent]) -> Orchestration:
    within = ("releases", variant, "orchestration") if variant else ("orchestration",)
    given = spec.releases[variant].get("orchestration", spec.orchestration) if variant else spec.orchestration
    _require(source, "mode", str(given.get("type")), ORCHESTRATIONS, *within, "type")
    orchestration = source.validate(ORCHESTRATIONS[given["type"]], given, *within)
    for name, location in orchestration.named_agents():
        _require(source, "agent", name, agents, *within, *location)
    if orchestration.lead is None and len(agents) > 1:
        raise source.error(f"say which agent answers, with `lead:` and one of {', '.join(agents)}", *within)
    return orchestration


def _defining_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_DEFINING and not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.suffix.lower() in _DEFINING and os.access(path, os.R_OK):
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]
