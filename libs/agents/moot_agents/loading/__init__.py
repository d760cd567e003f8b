"""From a folder to a team, or to errors that name the file, the line and the fix."""

import asyncio
import hashlib
import logging
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from moot_agents.builtin import builtin_tools
from moot_agents.builtin.guards import GUARDS
from moot_agents.builtin.hand_offs import hand_to
from moot_agents.loading.agents import AgentSource, file_names, read_agents, resolve_agent
from moot_agents.loading.context_blocks import check_context_blocks
from moot_agents.loading.mcp_servers import McpServers
from moot_agents.loading.outputs import output_schema, with_output
from moot_agents.loading.tools import import_source, is_offered, own_tools, without_workspace
from moot_agents.models.catalogue import find_model
from moot_agents.modes.registry import MODES, ORCHESTRATIONS, diagram
from moot_agents.plugins import NoSection, TeamSection
from moot_agents.team_code.importing import Source
from moot_agents.teams.agent_files import with_prompt
from moot_agents.teams.files import DOCUMENTS, EVALS, Findings, TeamError, Yaml, read_text, spec_file, suggest
from moot_agents.teams.orchestration import Orchestration, Reader
from moot_agents.teams.spec import TeamSpec, full_spec, section_types
from moot_agents.teams.team import Team
from moot_agents.teams.tool_names import is_served_by
from moot_agents.tools.definition import Reference, Tool
from moot_agents.tools.guards import Guard, guards_in
from moot_agents.tools.headers import fault_of_function
from moot_bus.errors import MootError

logger = logging.getLogger("moot.teams")

_DEFINING = (".md", ".py", ".yaml", ".yml")
_NOT_DEFINING = ("knowledge", "__pycache__", "node_modules", "venv")


ReadCode = Callable[[Source], dict[str, Any]]


def load_team(
    folder: Path, release: str | None = None, findings: Findings | None = None, *, read_code: ReadCode = import_source
) -> Team:
    """The team in a folder, as it runs under a release. Raises the first TeamError; `findings` gets them all."""
    quiet, findings = findings is not None, findings or Findings()
    try:
        team = _load(folder.resolve(), release, findings, read_code)
    except TeamError as error:
        findings.add_error(error)
        team = None
    if errors := findings.of("error"):
        raise TeamError(errors[0].path, errors[0].message, errors[0].line)
    assert team
    if (warnings := findings.of("warning")) and not quiet:
        logger.warning("%s (1 of %d warnings: `moot team check` shows all)", warnings[0], len(warnings))
    return team


def _load(folder: Path, release: str | None, findings: Findings, read_code: ReadCode) -> Team | None:
    if (file := spec_file(folder)) is None:
        raise TeamError(folder, "it has no team.yaml: make a team with `moot team new NAME`")
    source = Yaml(file, read_text(file))
    if "firm" in source.value and "firm" not in section_types():
        raise source.error("`firm:` needs the plug-in moot-business: install it, or remove the section", "firm")
    spec = source.validate(full_spec(), source.value | {"name": source.value.get("name") or folder.name})
    variant = release if "orchestration" in spec.releases.get(str(release), ()) else None
    within = ("releases", variant, "orchestration") if variant else ("orchestration",)
    written = _read_orchestration(
        source, spec.releases[variant]["orchestration"] if variant else spec.orchestration, within
    )
    files = dict(_defining_files(folder))
    sections: dict[str, TeamSection] = {name: getattr(spec, name).with_settings() for name in section_types()}
    code = read_code(Source.of(folder, files, sections))
    servers = McpServers.contact(folder, source, spec, findings)
    sources = read_agents(folder, written, source, within, findings)
    assemble = partial(_assemble, folder, source, spec, variant, written, within, files, sections, code, sources)
    return _awaiting_servers(assemble, servers, findings)


def _awaiting_servers(
    assemble: Callable[[McpServers, Findings], Team | None], servers: McpServers, findings: Findings
) -> Team | None:
    """Late tools join the team as it was read, so a server that comes back does not bring in edits made since."""

    async def with_late_tools() -> Team:
        more, found = await servers.with_one_more(), Findings()
        team = await asyncio.to_thread(_awaiting_servers, assemble, more, found)
        for error in found.of("error"):
            raise TeamError(error.path, error.message, error.line)
        assert team
        return team

    team = assemble(servers, findings)
    return replace(team, with_late_tools=with_late_tools) if team and servers.down else team


def _assemble(
    folder: Path,
    source: Yaml,
    spec: TeamSpec,
    variant: str | None,
    written: Orchestration,
    within: tuple[str, ...],
    files: dict[str, bytes],
    sections: dict[str, TeamSection],
    code: dict[str, Any],
    sources: dict[str, AgentSource],
    servers: McpServers,
    findings: Findings,
) -> Team | None:
    remote, down = servers.tools, tuple(servers.down)
    listed = {name for each in sources.values() for name in each.agent.tools}
    hand_offs = {each.name: each for each in (hand_to(each.agent) for each in sources.values()) if each.name in listed}
    tools = builtin_tools() | hand_offs | remote | own_tools(folder, code)
    firm = sections.get("firm", NoSection())
    offered = {name: each for name, each in tools.items() if is_offered(each, sections, firm)}

    if findings.of("error"):
        return None
    if not sources:
        raise TeamError(folder, "it has no agents: write one as agents/NAME.md")
    resolve = partial(resolve_agent, claude_code=spec.claude_code_tools, servers_down=down)
    agents = {name: with_prompt(resolve(each, tools, [*sources], findings), offered) for name, each in sources.items()}
    agents = {name: with_output(agent, sources[name], code, findings) for name, agent in agents.items()}
    orchestration = written.understood(Reader(source, within, findings, agents, file_names(sources), code))
    references = {name: each.answer for each in code.values() if isinstance(each, Reference) for name in each.agents}
    _check_rest(Reader(source, (), findings, agents, file_names(sources), code), spec, tools, down, listed)
    if findings.of("error"):
        return None
    agents |= {agent.name: agent for agent in orchestration.added_agents(agents)}
    if unknown := references.keys() - agents.keys():
        raise TeamError(folder / "tools.py", f"without_model: {suggest('agent', min(unknown), agents)}")
    offered |= {each.name: each for each in orchestration.own_tools()}
    spec = spec.model_copy(update={"limits": orchestration.limits(spec.limits)})
    described = [(each.description, each.input_schema) for each in remote.values()]
    digest = _digest([*sorted(files.items()), variant, sorted(offered), *sections.values(), *described])
    team = Team(folder, spec, orchestration, digest, agents, offered, references, firm, code, files, sections=sections)
    if spec.public and not spec.public_workspace:
        team = without_workspace(team, source)
    team = MODES[orchestration.type].complete(replace(team, servers_down=down), source, findings)
    check_context_blocks(team)
    outputs = {each.output: output_schema(code[each.output]) or {} for each in agents.values() if each.output}
    return replace(team, diagram=diagram(orchestration, team.agents), guards=_guards(team), outputs=outputs)


def _guards(team: Team) -> tuple[Guard, ...]:
    for each in (own := guards_in(team.code).values()):
        # What a role's agents are sent is mail, and no task.
        known = {*team.agents, *(team.roles if each.kind != "input" else ())}
        if unknown := set(each.agents) - known:
            raise TeamError(team.folder / "tools.py", f"the guard {each.name}: {suggest('agent', min(unknown), known)}")
    return (*own, *(GUARDS[name] for name in dict.fromkeys(team.spec.guards)))


def _read_orchestration(source: Yaml, given: dict[str, Any], within: tuple[str, ...]) -> Orchestration:
    if "type" not in given:
        raise source.error(f"give the mode, with `type:` and one of {', '.join(MODES)}", *within)
    if str(given["type"]) not in MODES:
        raise source.error(suggest("mode", str(given["type"]), MODES), *within, "type")
    return source.validate(ORCHESTRATIONS[given["type"]], given, *within)


def _check_rest(
    reader: Reader, spec: TeamSpec, tools: dict[str, Tool], servers_down: tuple[str, ...], listed: set[str]
) -> None:
    try:
        find_model(spec.compaction.model)
    except MootError as error:
        reader.error(str(error), "compaction", "model")
    for name, server in spec.mcp_servers.items():
        if server.headers_from and (fault := fault_of_function(server.headers_from, reader.code)):
            reader.error(fault, "mcp_servers", name, "headers_from")
    for index, name in enumerate(spec.actions):
        # A missing tool that an agent lists too, such as a plug-in's, has been reported there.
        if is_served_by(name, servers_down) or (name in listed and name not in tools):
            continue
        if reader.require("tool", name, tools, "actions", index) in tools and tools[name].needs_approval:
            reader.error(f"{name} needs approval, so it cannot be an action", "actions", index)


def _defining_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for parent, folders, names in os.walk(folder):
        left_out = (*_NOT_DEFINING, EVALS) if Path(parent) == folder else _NOT_DEFINING
        folders[:] = [name for name in folders if name not in left_out and not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".") and name not in DOCUMENTS):
            if path.suffix.lower() in _DEFINING and path.is_file() and os.access(path, os.R_OK):
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]
