"""What a file in a team's `evals/` may say, and reading that folder. Errors name the file, the line and the cause.

A case's `expect` is for its last answer. For an earlier one, write the message as `{say: TEXT, expect: ...}`. A case
also fails if its turn does not complete, or if a tool, agent or guard fails that `may_fail` does not name.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from moot_agents.authoring.case_yaml import CaseYaml
from moot_agents.teams.files import EVALS, TeamError, Yaml, read_text
from moot_agents.teams.spec import OneOrMore, Seconds, Section
from moot_contracts.http import MAX_MESSAGE_CHARS
from moot_contracts.requests import FactKind

DEFAULTS, CHECKS = "defaults", "checks.py"
ANY = "any"
"""Under `no_tools` and `no_agents`, every one."""


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it is not a regular expression: {error}") from None
    return text


def _moment(value: Any) -> Any:
    try:
        return datetime.fromisoformat(str(value))
    except ValueError:
        raise ValueError("give a time such as 2026-03-31 14:30") from None


def _tool_uses(value: Any) -> Any:
    """`NAME`, or `NAME: {input}`."""
    items = value if isinstance(value, list) else [value]
    pairs = [pair for each in items for pair in (each.items() if isinstance(each, dict) else [(each, None)])]
    return [{"name": name, "input": given} for name, given in pairs]


def _messages(value: Any) -> Any:
    """YAML reads `- Note: this` as a key."""
    items = value if isinstance(value, list) else [value]
    for each in items:
        if isinstance(each, dict) and len(each) == 1 and not each.keys() & Message.model_fields.keys():
            raise ValueError(f"put quotes around a message that has a colon, as after {next(iter(each))!r:.60}")
    return items


def _facts(value: Any) -> Any:
    return [{"key": key, "value": each} for key, each in value.items()] if isinstance(value, dict) else value


Text = Annotated[str, AfterValidator(_not_blank)]
Texts = Annotated[list[Text], OneOrMore]
Patterns = Annotated[list[Annotated[Text, AfterValidator(_pattern)]], OneOrMore]
Values = dict[str, JsonValue]


class ToolUse(Section):
    name: Text
    input: Values = Field(default_factory=dict)


class Expect(Section):
    """What must hold of one answer."""

    says: Annotated[list[Annotated[Texts, Field(min_length=1)]], OneOrMore] = Field(default_factory=list)
    """Every item. Of a list within it, any one.

    Case, Chinese script and commas in numbers do not matter.
    """
    never_says: Texts = Field(default_factory=list)
    matches: Patterns = Field(default_factory=list)
    never_matches: Patterns = Field(default_factory=list)
    language: Literal["en", "zh-Hans", "zh-Hant"] | None = None
    tools: Annotated[list[ToolUse], BeforeValidator(_tool_uses)] = Field(default_factory=list)
    """Each was called, with at least the input that is given."""
    no_tools: Texts = Field(default_factory=list)
    agents: Texts = Field(default_factory=list)
    no_agents: Texts = Field(default_factory=list)
    output: JsonValue = None
    """This and the next two: the typed output, the state report and the user's memory have at least these values."""
    state: Values = Field(default_factory=dict)
    remembers: Values = Field(default_factory=dict)
    max_usd: float | None = Field(None, ge=0)
    max_time: Seconds | None = None
    check: Texts = Field(default_factory=list)
    """Functions of `checks.py`."""
    rubric: Texts = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _has_no_blank(cls, given: Any) -> Any:
        """Elsewhere a key with nothing after it is left out. Here that would drop a test in silence."""
        if isinstance(given, dict) and (blank := [str(key) for key, value in given.items() if value is None]):
            raise ValueError(f"{blank[0]} has nothing after it: give it a value, or remove it")
        return given

    @property
    def is_empty(self) -> bool:
        return not self.model_dump(exclude_defaults=True)


class Message(Section):
    say: Annotated[Text, Field(max_length=MAX_MESSAGE_CHARS)] | None = None
    answer: JsonValue = None
    """To the open question, as a form would give it."""
    expect: Expect = Expect()
    short_form = "say"

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.say is None) == (self.answer is None):
            raise ValueError("give either `say` or `answer`")
        return self


class Fact(Section):
    key: Annotated[Text, Field(max_length=200)]
    value: JsonValue
    kind: FactKind = "profile"
    depends_on: Texts | None = None


class Call(Section):
    """A tool's result. It is for the calls whose input has all of `input`."""

    tool: Text
    input: Values = Field(default_factory=dict)
    result: JsonValue = None
    error: Text | None = None

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if self.result is not None and self.error is not None:
            raise ValueError("give either `result` or `error`")
        return self


class Earlier(Section):
    """One entry of the history."""

    user: Text | None = None
    assistant: Text | None = None
    call: Call | None = None
    context: dict[str, str] | None = None
    """Blocks that the model was given, by kind."""

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("give one of user, assistant, call and context, and begin each with `- `")
        return self


class Setting(Section):
    """What a case may say, and `defaults.yaml` may say for all."""

    now: Annotated[datetime, BeforeValidator(_moment)] | None = None
    """What agents and tools are told. By default in the team's time zone."""
    run: Texts = Field(default_factory=list)
    """Code that really runs although it is not marked `sandbox_safe`."""
    results: list[Call] = Field(default_factory=list)
    context: dict[str, str] = Field(default_factory=dict)
    """The text of the team's own context blocks."""
    metadata: Values = Field(default_factory=dict)
    claims: Values = Field(default_factory=dict)
    approve: bool = True
    expect: Expect = Expect()


class Defaults(Setting):
    """Its `expect` holds for every answer."""

    min_pass: float = Field(1, gt=0, le=1)
    judge: Text | None = None


class Case(Setting):
    """Its `expect` holds for the last answer."""

    name: Text
    note: str = ""
    critical: bool = False
    """It must pass every time, whatever `min_pass` allows."""
    only_with: Texts = Field(default_factory=list)
    """Tools and agents. Without one of them, it is skipped."""
    may_fail: Texts = Field(default_factory=list)
    """Tools and agents whose failure does not fail the case."""
    memory: Annotated[list[Fact], BeforeValidator(_facts)] = Field(default_factory=list)
    history: list[Earlier] = Field(default_factory=list)
    state: Values = Field(default_factory=dict)
    handed_to: Text | None = None
    client_metadata: Values = Field(default_factory=dict)
    recorded: list[Call] = Field(default_factory=list)
    """As `results`, but only for tools that may not run."""
    messages: Annotated[list[Message], BeforeValidator(_messages), Field(min_length=1)]

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.expect.is_empty and all(each.expect.is_empty for each in self.messages):
            raise ValueError("it expects nothing, so it could not fail: add `expect:`")
        return self


class CaseFile(Section):
    personal_data: bool = False
    cases: list[Case] = Field(min_length=1)


@dataclass(frozen=True)
class Located:
    """A case, with the defaults applied, and where it stands."""

    case: Case
    group: str
    """Its file, within `evals/` and without the suffix."""
    source: Yaml
    index: int
    personal_data: bool

    @property
    def title(self) -> str:
        return f"{self.group}: {self.case.name}"


@dataclass(frozen=True)
class Suite:
    folder: Path
    cases: list[Located]
    defaults: Defaults
    defaults_source: Yaml | None


def read_suite(team_folder: Path) -> Suite:
    """Raises TeamError."""
    folder = team_folder / EVALS
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".yaml", ".yml") and not path.is_dir()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    sources = {path.relative_to(folder).as_posix(): CaseYaml(path, read_text(path)) for path in files}
    shared = sources.pop(next((name for name in sources if name.rpartition(".")[0] == DEFAULTS), ""), None)
    defaults = shared.validate(Defaults, shared.value) if shared else Defaults()
    cases: dict[str, Located] = {}
    for name, source in sources.items():
        file = source.validate(CaseFile, source.value)
        for index, case in enumerate(file.cases):
            found = Located(_with_defaults(case, defaults), name.rpartition(".")[0], source, index, file.personal_data)
            if cases.setdefault(found.title, found) is not found:
                raise source.error(f"two cases are named {case.name}: rename one", "cases", index, "name")
    if not cases:
        raise TeamError(folder, "it has no cases: write one as NAME.yaml, or make one with `moot eval add`")
    return Suite(folder, [*cases.values()], defaults, shared)


def _with_defaults(case: Case, defaults: Defaults) -> Case:
    """Lists are joined, with the case's items first."""
    taken = {key: getattr(defaults, key) for key in ("now", "approve") if key not in case.model_fields_set}
    lists = {key: [*getattr(case, key), *getattr(defaults, key)] for key in ("run", "results")}
    values = {key: getattr(defaults, key) | getattr(case, key) for key in ("context", "metadata", "claims")}
    return case.model_copy(update=taken | lists | values)
