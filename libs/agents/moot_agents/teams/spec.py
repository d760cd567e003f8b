"""What team.yaml may say."""

import functools
import zoneinfo
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator
from pydantic_core import PydanticCustomError

from moot_agents.durations import read_seconds
from moot_agents.plugins import TeamSection
from moot_bus.errors import MootError
from moot_bus.plugins import load_plugins
from moot_contracts.http import MAX_MESSAGE_CHARS
from moot_contracts.subjects import token
from moot_log.cron import check_cron


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _zone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError("give a time zone such as Europe/London") from error
    return name


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("give the message that the team is to answer")
    return text


Name = Annotated[str, AfterValidator(token)]
Seconds = Annotated[float, BeforeValidator(read_seconds), Field(gt=0, le=366 * 86400)]
OneOrMore = BeforeValidator(_listed)
Texts = Annotated[list[str], OneOrMore]
ContextKind = Literal["time", "firm", "state", "profile", "assessment", "memories", "knowledge", "activity", "device"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    short_form: ClassVar[str | None] = None
    """The key that text stands for, where the section may be written as text alone."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if cls.short_form and isinstance(given, str):
            return {cls.short_form: given}
        if not isinstance(given, dict):
            return given
        if unknown := [str(key) for key in given if key not in cls.model_fields]:
            raise PydanticCustomError("unknown_keys", "{unknown}", {"unknown": unknown, "known": [*cls.model_fields]})
        # A key with nothing after it is a key left out.
        return {key: value for key, value in given.items() if value is not None}


class Limits(Section):
    max_turns: int = Field(15, ge=1)
    """The lead's model calls in a turn.

    In `single_agent`, the mode's own limit is 10 unless one of the two is set. Where both are set, the lower wins.
    """
    max_budget_usd: float = Field(0.50, gt=0)
    """What all agents together may spend in a turn."""
    timeout: Seconds = 600
    """The time for a turn, less any wait for a person.

    It starts again when the turn resumes. `single_agent` has its own default of 120 s, and a workflow of 300 s.
    """
    handover_timeout: Seconds = 600
    """How long a customer waits for a person."""


class StateReport(Section):
    tag: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{2,63}$")
    public: list[str] | None = None
    """The keys that a customer sees. By default all but `nextAction`."""


class Compaction(Section):
    threshold_tokens: int = Field(40_000, ge=100)
    """The size of the history, less the system prompt and tools, past which older turns are summarised."""
    keep_turns: int = Field(3, ge=0)
    """The latest turns that are not summarised."""
    model: str = "haiku"
    """The model that summarises."""


class McpServer(Section):
    """`${NAME}` in a value stands for that setting.

    `${NAME:-default}` works too. A command runs in the team's folder. Tools that the server marks read-only or
    idempotent are retried after a crash. A server that is down is tried every 10 s, and one that has gone is started
    again before a call. A model gets a result's text and up to 20 images and PDFs of 10 MB each; of other files, only
    the name, type and size.
    """

    type: Literal["stdio", "http"] | None = None
    command: str | None = None
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    url: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    headers_from: str | None = None
    """A function of tools.py, from the context to further headers for one call."""
    timeout: Seconds = 30
    needs_approval: Literal["user", "operator"] | None = None

    @model_validator(mode="after")
    def _one_transport(self) -> "McpServer":
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if self.headers_from and not self.url:
            raise ValueError("only a server with a `url` has `headers_from`")
        return self


class Schedule(Section):
    """Begins a conversation at set times, as the user `token:schedule:TEAM.NAME`, whose memory carries over.

    Each time fires once, and does not wait for the previous one to finish. A new or resumed schedule does not fire for
    the past. A fixed time that daylight saving skips fires when the clocks change, and one that it repeats fires once.
    With several releases, the schedules are those of the one with the largest share.
    """

    cron: Annotated[str, AfterValidator(check_cron)]
    timezone: Annotated[str, AfterValidator(_zone)] | None = None
    """By default the team's."""
    message: Annotated[str, AfterValidator(_not_blank)] = Field(max_length=MAX_MESSAGE_CHARS)


class TeamSpec(Section):
    name: Name
    """By default the folder's name."""
    description: str = ""
    """What the team is for."""
    public: bool = False
    """Whether customers may use it."""
    public_workspace: bool = False
    """Whether a public team may have the workspace's tools, and so let any visitor change files and run commands."""
    claude_code_tools: bool = False
    """Whether names such as `Read` and `Bash` in an agent's `tools` give it the workspace's tools."""
    orchestration: dict[str, Any] = Field(default_factory=lambda: {"type": "single_agent"})
    """The mode and its keys.

    By default `single_agent`.
    """
    releases: dict[Name, dict[Literal["orchestration"], dict[str, Any]]] = Field(default_factory=dict)
    """Other orchestrations of the same agents, which the default release's workers also serve under these names."""
    limits: Limits = Limits()
    state: StateReport | None = None
    """Turns JSON that the lead writes inside a `tag` into a `state_update`.

    A question under the key `unanswered` is listed for staff.
    """
    context: list[ContextKind] | None = None
    """The context blocks that the lead is given.

    By default the time, and whatever else the team has a source for.
    """
    compaction: Compaction = Compaction()
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    """The team's time zone."""
    schedules: dict[Name, Schedule] = Field(default_factory=dict)
    """Each begins a conversation with its message, at the times that it names."""
    actions: list[str] = Field(default_factory=list)
    """Tools that a user may run as a form."""
    guards: list[Literal["unverified_figures"]] = Field(default_factory=list)
    """The built-in guards to switch on.

    They run after those of tools.py.
    """
    mcp_servers: dict[Name, McpServer] = Field(default_factory=dict)
    """MCP servers whose tools its agents may list."""
    warm_cache: bool = False
    """Have the model cache the lead's prompt when a worker starts."""


@functools.cache
def section_types() -> dict[str, type[TeamSection]]:
    """The sections that plug-ins add, by key. Raises MootError."""
    found, taken = load_plugins("sections"), {*TeamSpec.model_fields, *get_args(ContextKind)} - {"firm"}
    for name, kind in found.items():
        if name in taken:
            raise MootError(f"a plug-in adds the section {name}, which is a name of Moot's own: uninstall it")
        is_section = isinstance(kind, type) and issubclass(kind, TeamSection)
        if not is_section or any(each.is_required() for each in kind.model_fields.values()):
            raise MootError(f"the plug-in's section {name} must be a TeamSection with a default for every field")
    return found


@functools.cache
def full_spec() -> type[TeamSpec]:
    """With a key and a kind of context for each of those."""
    kinds: Any = Literal[(*get_args(ContextKind), *section_types())]
    fields: dict[str, Any] = {name: (kind, kind()) for name, kind in section_types().items()}
    return create_model("TeamSpec", __base__=TeamSpec, context=(list[kinds] | None, None), **fields)
