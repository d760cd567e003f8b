"""What workers say about themselves, and the routes that choose between their releases."""

from datetime import datetime

from pydantic import Field

from moot_contracts.base import VERSION, Contract, Json
from moot_contracts.canaries import Canary


class AgentInfo(Contract):
    name: str
    display_name: str
    description: str


class ActionInfo(Contract):
    name: str
    description: str
    input_schema: Json


class ScheduleInfo(Contract):
    name: str
    cron: str
    timezone: str
    message: str


class TeamInfo(Contract):
    name: str
    description: str
    public: bool
    mode: str
    hash: str
    agents: list[AgentInfo]
    actions: list[ActionInfo] = Field(default_factory=list)
    handover_timeout_s: float = 600
    hours: str | None = None
    """When the firm's people can be reached."""
    diagram: str | None = None
    """How its agents work together, as Mermaid text."""
    schedules: list[ScheduleInfo] | None = None
    """Left out of `GET /v1/teams`."""


class ModelProblem(Contract):
    """Something about a model that its operator should know."""

    model: str
    kind: str
    """That of its last failure, if it has not answered since. Or `queue`, or `price` if its price is a guess."""
    detail: str
    """For a failure, the provider's own words."""
    at: datetime | None = None


class Allowance(Contract):
    """What workers have learned of a provider's limits. Times are seconds since 1970."""

    changed_at: float = 0
    """The latest one applies."""
    at_once: int | None = None
    requests_per_minute: float | None = None
    paused_until: float = 0
    refusing_since: float | None = None
    """Of the first 429 since the last success."""
    refusals: int = 0
    """The pauses since then."""
    grows_at: float = 0
    grows_by: int = 1
    calm_s: float = 1
    """How long `atOnce` stays as it is after a 429."""


class ModelLoad(Contract):
    """A worker's use of a model that is limited, for the workers that share the limit."""

    v: int = VERSION
    worker_id: str
    key: str
    """A model, or a provider whose models share a limit."""
    running: int
    next_rank: list[int] | None = None
    """Of the call that has waited to go next, if there is one. The lowest goes first."""
    requests_due: float = 0
    tokens_due: float = 0
    """When the calls admitted so far will have been paid for, at the rates that are allowed."""
    allowance: Allowance


class Announcement(Contract):
    """Sent every second by each live process, and in answer to a roll call."""

    v: int = VERSION
    worker_id: str
    service: str
    release: str
    pid: int
    host: str
    teams: dict[str, str] = Field(default_factory=dict)
    """The hash of each team's definition, by name."""
    url: str | None = None
    leaving: bool = False
    model_problems: list[ModelProblem] | None = None


class Route(Contract):
    weights: dict[str, int]
    """By release. Empty: the target has no route of its own."""
    lacks: dict[str, list[str]] = Field(default_factory=dict)
    """By release, the services or teams that it had no worker for. That work follows the next less specific route."""
    rollback: bool = False
    """Whether this undid the route before it."""
    by: str
    at: datetime
    canary: Canary | None = None
    """The one that this change starts, moves or ends."""

    @property
    def running(self) -> Canary | None:
        return self.canary if self.canary and self.canary.is_running else None


class RouteTable(Contract):
    v: int = VERSION
    routes: dict[str, list[Route]] = Field(default_factory=dict)
    """By target (a service, a team, or `team/agent`), oldest first. The last one applies."""
