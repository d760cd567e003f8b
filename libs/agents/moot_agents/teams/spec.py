"""What team.yaml may say."""

import re
import zoneinfo
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from moot_agents.teams.firm import Firm
from moot_contracts.subjects import token

_DURATION = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)?")
_UNITS = {"ms": 0.001, "s": 1, None: 1, "m": 60, "h": 3600, "d": 86400}


def _seconds(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (found := _DURATION.fullmatch(value.strip())):
        raise ValueError("give a duration such as 500ms, 60s, 5m or 2h")
    return float(found[1]) * _UNITS[found[2]]


def _zone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError("give a time zone such as Europe/London") from error
    return name


Name = Annotated[str, AfterValidator(token)]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, le=366 * 86400)]
ContextKind = Literal["time", "firm", "state", "profile", "assessment", "memories", "knowledge", "activity", "device"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Limits(Section):
    max_turns: int = Field(15, ge=1)
    """The lead's model calls in a turn."""
    max_budget_usd: float = Field(0.50, gt=0)
    """All agents together, in a turn."""
    timeout: Seconds = 600
    """For a turn, less any wait for a person."""
    handover_timeout: Seconds = 600


class StateReport(Section):
    tag: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{2,63}$")
    public: list[str] | None = None
    """The keys that a customer sees. By default all but `nextAction`."""


class Compaction(Section):
    threshold_tokens: int = Field(40_000, ge=100)
    """The size of the history, less the system prompt and tools, past which older turns are summarised."""
    keep_turns: int = Field(3, ge=0)
    model: str = "haiku"


class TeamSpec(Section):
    name: Name
    description: str = ""
    public: bool = False
    """Whether customers may use it."""
    orchestration: dict[str, Any] = Field(default_factory=lambda: {"type": "single_agent"})
    releases: dict[Name, dict[Literal["orchestration"], dict[str, Any]]] = Field(default_factory=dict)
    """Other orchestrations of the same agents, which the default release's workers also serve under these names."""
    limits: Limits = Limits()
    state: StateReport | None = None
    context: list[ContextKind] | None = None
    """By default the time, and whatever else the team has a source for."""
    compaction: Compaction = Compaction()
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    firm: Firm = Firm()
    actions: list[str] = Field(default_factory=list)
    """Tools that a user may run as a form."""
    warm_cache: bool = False
    """Have the model cache the lead's prompt when a worker starts."""
