"""From a folder to a team, or to errors that name the file, the line and the fix."""

import hashlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from moot_agents.builtin import builtin_tools
from moot_agents.crew.loading import with_crew
from moot_agents.models.catalogue import find_model
from moot_agents.teams.cast import file_names, read_cast, settle, with_prompt
from moot_agents.teams.code import import_tools
from moot_agents.teams.files import TeamError, Yaml, read_text, suggest
from moot_agents.teams.findings import Findings
from moot_agents.teams.folders import DOCUMENTS, spec_file
from moot_agents.teams.orchestrations import ORCHESTRATIONS, Orchestration
from moot_agents.teams.reader import Reader
from moot_agents.teams.spec import TeamSpec
from moot_agents.teams.team import Team
from moot_agents.tools.definition import Tool
from moot_agents.tools.reference import Reference
from moot_bus.errors import MootError

__all__ = ["load_team", "suggest"]

logger = logging.getLogger("moot.teams")

_DEFINING = (".md", ".py", ".yaml", ".yml")
_NOT_DEFINING = ("knowledge", "__pycache__", "node_modules", "venv")


def load_team(folder: Path, release: str | None = None, findings: Findings | None = None) -> Team:
    """The team in a folder, as it runs under a release. Raises the first TeamError; `findings` gets them all."""
    quiet, findings = findings is not None, findings or Findings()
    try:
        team = _load(folder.resolve(), release, findings)
    except TeamError as error:
        findings.add_error(error)
        team = None
    if errors := findings.of("error"):
        raise TeamError(errors[0].path, errors[0].message, errors[0].line)
    assert team
    if (warnings := findings.of("warning")) and not quiet:
        logger.warning("%s (1 of %d warnings: `moot team check` shows all)", warnings[0], len(warnings))
    return team


def _load(folder: Path, release: str | None, findings: Findings) -> Team | None:
    if (file := spec_file(folder)) is None:
        raise TeamError(folder, "it has no team.yaml: make a team with `moot team new NAME`")
    source = Yaml(file, read_text(file))
    spec = source.validate(TeamSpec, source.value | {"name": source.value.get("name") or folder.name})
    variant = release if "orchestration" in spec.releases.get(str(release), ()) else None
    within = ("releases", variant, "orchestration") if variant else ("orchestration",)
    written = _read_orchestration(
        source, spec.releases[variant]["orchestration"] if variant else spec.orchestration, within
    )
    files = dict(_defining_files(folder))
    code = import_tools(folder, _digest(sorted(files.items())))
    remote = _mcp_tools(folder, source, spec, findings)
    tools = builtin_tools() | remote | _own_tools(folder, code)
    firm = spec.firm.with_settings()
    offered = {name: each for name, each in tools.items() if each.offered is None or each.offered(firm)}

    cast = read_cast(folder, written, source, within, findings)
    if findings.of("error"):
        return None
    if not cast:
        raise TeamError(folder, "it has no agents: write one as agents/NAME.md")
    agents = {name: with_prompt(settle(each, tools, [*cast], findings), offered) for name, each in cast.items()}
    orchestration = written.understood(Reader(source, within, findings, agents, file_names(cast), code))
    references = {name: each.answer for each in code.values() if isinstance(each, Reference) for name in each.agents}
    _check_rest(Reader(source, (), findings, agents, file_names(cast), code), spec, tools)
    if findings.of("error"):
        return None
    agents |= {agent.name: agent for agent in orchestration.cast(agents)}
    if unknown := references.keys() - agents.keys():
        raise TeamError(folder / "tools.py", f"without_model: {suggest('agent', min(unknown), agents)}")
    offered |= {each.name: each for each in orchestration.own_tools()}
    spec = spec.model_copy(update={"limits": orchestration.limits(spec.limits)})
    described = [(each.description, each.input_schema) for each in remote.values()]
    team_hash = _digest([*sorted(files.items()), variant, sorted(offered), firm, *described])
    team = Team(folder, spec, orchestration, team_hash, agents, offered, references, firm, code, files)
    return with_crew(team, source)


def _read_orchestration(source: Yaml, given: dict[str, Any], within: tuple[str, ...]) -> Orchestration:
    if "type" not in given:
        raise source.error(f"give the mode, with `type:` and one of {', '.join(ORCHESTRATIONS)}", *within)
    if str(given["type"]) not in ORCHESTRATIONS:
        raise source.error(suggest("mode", str(given["type"]), ORCHESTRATIONS), *within, "type")
    return source.validate(ORCHESTRATIONS[given["type"]], given, *within)


def _check_rest(reader: Reader, spec: TeamSpec, tools: dict[str, Tool]) -> None:
    try:
        find_model(spec.compaction.model)
    except MootError as error:
        reader.error(str(error), "compaction", "model")
    for index, name in enumerate(spec.actions):
        if reader.require("tool", name, tools, "actions", index) in tools and tools[name].needs_approval:
            reader.error(f"{name} needs approval, so it cannot be an action", "actions", index)


def _own_tools(folder: Path, code: dict[str, Any]) -> dict[str, Tool]:
    tools = {each.name: each for each in code.values() if isinstance(each, Tool)}
    for each in tools.values():
        try:
            each.input_schema  # noqa: B018 - reads the signature now, rather than in the middle of a turn
        except Exception as error:
            cause = f"the parameters of {each.name} cannot be described to a model: {str(error).splitlines()[0]}"
            raise TeamError(folder / "tools.py", cause) from error
    return tools


def _mcp_tools(folder: Path, source: Yaml, spec: TeamSpec, findings: Findings) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for name, server in spec.mcp_servers.items():
        # Only here: the SDK is slow to import.
        from moot_agents.tools.mcp import Server

        try:
            tools |= {each.name: each for each in Server(name, server, folder).tools()}
        except MootError as error:
            # Not an error, or one server that is down would keep every team's workers from starting.
            findings.add("warning", source, f"{error}, so its tools are left out", "mcp_servers", name)
    return tools


def _defining_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_DEFINING and not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".") and name not in DOCUMENTS):
            if path.suffix.lower() in _DEFINING and path.is_file() and os.access(path, os.R_OK):
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]
