"""What to evaluate, and finding the mistakes in that before anything is spent."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from moot_agents.authoring.cases import ANY, Expect, Located, Setting, Suite, Values
from moot_agents.loading import load_team
from moot_agents.models.catalogue import checked_model, find_model, why_no_model
from moot_agents.teams.agent_files import Agent
from moot_agents.teams.files import Yaml, suggest
from moot_agents.teams.team import Team
from moot_agents.tools.catalogue import builtin_tools
from moot_agents.tools.definition import Tool
from moot_backtest.playback import STEP
from moot_bus.errors import MootError
from moot_contracts.subjects import DEFAULT_RELEASE

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Subject:
    folder: Path
    release: str = DEFAULT_RELEASE
    """One under `releases:` in its team.yaml."""
    model: str | None = None
    """For every agent. `sonnet=MODEL` is for those that name `sonnet`, and commas join several of these."""

    @property
    def label(self) -> str:
        return " ".join(
            filter(None, [self.folder.name, "" if self.release == DEFAULT_RELEASE else self.release, self.model])
        )


@dataclass(frozen=True)
class EvalPlan:
    subject: Subject
    """Its folder has the cases."""
    baseline: Subject | None = None
    only: Sequence[str] = ()
    """Words, one of which a case's name or file must have."""
    repeat: int = 1
    min_pass: float | None = None
    """By default that of `defaults.yaml`, or 1."""
    judge: str | None = None
    may_run: Collection[str] = ()
    max_usd: float = 10
    at_once: int = 4


def chosen_cases(suite: Suite, words: Sequence[str]) -> list[Located]:
    for word in words:
        if not any(word.casefold() in each.title.casefold() for each in suite.cases):
            raise MootError(f"no case has {word!r} in its name or its file's: see --list")
    return [each for each in suite.cases if any(word.casefold() in each.title.casefold() for word in words or [""])]


def load_subject(subject: Subject) -> Team:
    team = load_team(subject.folder, subject.release)
    if subject.release not in (releases := [DEFAULT_RELEASE, *team.spec.releases]):
        raise MootError(f"{suggest('release', subject.release, releases)} (another version of a team is a folder)")
    if subject.model is None:
        return team
    pairs = (each.rpartition("=") for each in subject.model.split(","))
    chosen = {named.strip(): model.strip() for named, _, model in pairs}
    in_use = {each.model for each in (*team.agents.values(), *team.roles.values())}
    for named, model in chosen.items():
        checked_model(model)
        if named and named not in in_use:
            raise MootError(f"no agent of {team.name} names the model {named}: they name {', '.join(sorted(in_use))}")

    def instead(name: str) -> str:
        return chosen.get(name) or chosen.get("", name)

    def moved(agents: dict[str, Agent]) -> dict[str, Agent]:
        return {name: each.model_copy(update={"model": instead(each.model)}) for name, each in agents.items()}

    compaction = team.spec.compaction.model_copy(update={"model": instead(team.spec.compaction.model)})
    spec = team.spec.model_copy(update={"compaction": compaction})
    return replace(team, agents=moved(team.agents), roles=moved(team.roles), spec=spec)


def require_model(name: str) -> None:
    """A team would answer without it, and those answers are not what is being tested."""
    if not (model := find_model(name)).provider.is_set_up:
        fix = why_no_model(name) or f"put {model.provider.key_setting[0]} in .env"
        raise MootError(f"evals need a model, and {model.id} cannot be called: {fix}")


def lacking(team: Team, found: Located) -> str | None:
    """What the case is only for, and this release does not offer."""
    offered = {*team.tools, *team.roles, *(each.name for each in team.info().agents)}
    return next((name for name in found.case.only_with if name not in offered), None)


def expectations(suite: Suite) -> Iterator[tuple[Expect, Yaml, Place]]:
    if suite.defaults_source:
        yield suite.defaults.expect, suite.defaults_source, ("expect",)
    for found in suite.cases:
        yield found.case.expect, found.source, ("cases", found.index, "expect")
        for number, message in enumerate(found.case.messages):
            yield message.expect, found.source, ("cases", found.index, "messages", number, "expect")


def check_names(suite: Suite, team: Team, may_run: Collection[str]) -> None:
    """A misspelt name under `no_tools` would pass for ever."""
    agents = [*team.agents, *team.roles]
    own = [each.name if isinstance(each, Tool) else name for name, each in team.code.items() if _is_code(team, name)]
    tools = [*dict.fromkeys([*team.tools, *builtin_tools(), *own])]

    def check(kind: str, names: Sequence[str], known: Collection[str], source: Yaml, *place: str | int) -> None:
        for index, name in enumerate(names):
            if name not in known and not (kind != "agent" and name.startswith(STEP)):
                raise source.error(suggest(kind, name, known), *place, index)

    def check_input(name: str, given: Values, source: Yaml, *place: str | int) -> None:
        schema = team.tools[name].input_schema if name in team.tools else {}
        known = () if schema.get("additionalProperties") else schema.get("properties", ())
        if known and (unknown := [key for key in given if key not in known]):
            raise source.error(f"{name}: {suggest('input', unknown[0], known)}", *place)

    def check_setting(setting: Setting, source: Yaml, *place: str | int) -> None:
        check("tool", setting.run, tools, source, *place, "run")
        check("tool", [each.tool for each in setting.results], tools, source, *place, "results")
        for index, call in enumerate(setting.results):
            check_input(call.tool, call.input, source, *place, "results", index)

    if unknown := [name for name in may_run if name not in tools and not name.startswith(STEP)]:
        raise MootError(f"--run-tool: {suggest('tool', unknown[0], tools)}")
    if suite.defaults_source:
        check_setting(suite.defaults, suite.defaults_source)
    for found in suite.cases:
        case, source, place = found.case, found.source, ("cases", found.index)
        check_setting(case, source, *place)
        check("agent", [case.handed_to] if case.handed_to else [], agents, source, *place, "handed_to")
        for key in ("only_with", "may_fail"):
            check("tool or agent", getattr(case, key), [*tools, *agents], source, *place, key)
    for expect, source, within in expectations(suite):
        check("tool", [each.name for each in expect.tools], tools, source, *within, "tools")
        for index, use in enumerate(expect.tools):
            check_input(use.name, use.input, source, *within, "tools", index)
        check("tool", expect.no_tools, [*tools, ANY], source, *within, "no_tools")
        check("agent", expect.agents, agents, source, *within, "agents")
        check("agent", expect.no_agents, [*agents, ANY], source, *within, "no_agents")


def _is_code(team: Team, name: str) -> bool:
    value = team.code[name]
    return name in team.context_blocks or (callable(value) and not isinstance(value, type))
