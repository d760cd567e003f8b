"""What workers say about themselves, and the routes that choose between their releases."""

from datetime import datetime

from pydantic import Field

from moot_contracts.base import VERSION, Contract, Json


class AgentInfo(Contract):
    name: str
    display_name: str
    description: str


class ActionInfo(Contract):
    name: str
    description: str
    input_schema: Json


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


class Route(Contract):
    weights: dict[str, int]
    """By release. Empty: the target has no route of its own."""
    lacks: dict[str, list[str]] = Field(default_factory=dict)
    """By release, the services or teams that it had no worker for. That work follows the next less specific route."""
    rollback: bool = False
    """Whether this undid the route before it."""
    by: str
    at: datetime


class RouteTable(Contract):
    v: int = VERSION
    routes: dict[str, list[Route]] = Field(default_factory=dict)
    """By target (a service, a team, or `team/agent`), oldest first. The last one holds."""
