"""What the audit service is asked, what it reports, and what it reads of the gateway's tokens."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field

from moot_contracts.base import Contract, Incoming, now
from moot_contracts.events import TokenUsage
from moot_contracts.requests import Request, Verb

Dimension = Literal["day", "team", "agent", "release"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)


class StatsQuery(Request):
    by: list[Dimension] = Field(default_factory=lambda: list(DIMENSIONS))
    since: date | None = None
    until: date | None = None
    """Days are UTC, and both ends count."""
    team: str | None = None


def first_of_last(days: int | None) -> date | None:
    """The `since` for so many days, today included."""
    return now().date() - timedelta(days=days - 1) if days else None


class Percentiles(Contract):
    p50: int
    p95: int
    p99: int


class Figures(Contract):
    conversations: int
    turns: int
    """For an agent: its runs."""
    errors: int
    """Those of `turns` that ended with an error or a timeout."""
    cost_usd: float
    tokens: TokenUsage
    cache_hit_rate: float
    """The share of prompt tokens that were read from the cache."""
    model_calls: int
    failed_model_calls: int
    latency_ms: Percentiles | None = None
    """From a run's first order to its end."""
    error_codes: dict[str, int]
    agents: dict[str, int]
    """Delegations and sub-agents' tasks, by agent."""
    tools: dict[str, int]
    """Calls, by tool."""
    tool_errors: dict[str, int]
    funnel: dict[str, int]
    """The conversations that reported each `currentStage`, most first."""
    runs: int = 0
    """Turns, delegations and sub-agents' tasks that ended. For an agent or a release: those that it ran."""
    failed_runs: int = 0
    """Those that ended with an error or a timeout."""
    troubled_runs: int = 0
    """Those that failed, hit a limit, had a guard or a context block crash, or had any of the next three."""
    failed_tool_calls: int = 0
    """Calls and forms whose tool failed, crashed, timed out or was given invalid input."""
    fallbacks: int = 0
    """Model calls that another model answered in place of the agent's own."""
    reference_answers: int = 0
    """Runs that were answered with no model."""
    rated_up: int = 0
    rated_down: int = 0
    """Turns, by their last rating. It counts for each agent and each release that had a part in the turn."""


class Stats(Contract):
    total: Figures
    by: dict[Dimension, dict[str, Figures]]


class NewFork(Incoming):
    at: int = Field(ge=1)
    """The `seq` of the last event to copy."""
    sandbox: bool = False
    """Make it an experiment: unseen by the user, with its own copy of their memory, and with no effect outside."""
    run_tools: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(default_factory=list, max_length=100)
    """The tools with effects that a sandbox really runs all the same. `*` is all of them."""


class Finding(Contract):
    conversation_id: str
    kind: Literal["hole", "not_in_copy", "not_in_log", "differs", "file_not_in_log", "file_not_in_copy"]
    detail: str


class Verification(Contract):
    ok: bool
    conversations: int
    events: int
    """In the log."""
    findings: list[Finding]
    """The first of each kind, for each conversation."""
    unreadable: list[int]
    """Positions in the stream that hold something other than events. Every reader skips them."""
    listed_without_events: list[str] = Field(default_factory=list)
    """Conversations that are in a user's list, and in neither the log nor the copy."""


class Restoration(Contract):
    conversations: int = 0
    events: int = 0
    files: int = 0
    rows: int = 0
    """Of the tables that hold what is not a conversation. Only an import brings these."""
    resumed: int = 0
    """Conversations that had a turn, an approval or a handover open."""
    left_alone: list[str] = Field(default_factory=list)
    """What the stack holds in another form, and keeps."""
    unreadable: list[str] = Field(default_factory=list)
    """Imported events whose fields do not fit their type. They are stored, and every fold skips them."""


class Erasure(Contract):
    """Kept in the table `records`, under `erasures.<hash of the user id>.<time>`."""

    at: datetime
    by: str
    cause: Literal["request", "retention"]
    conversations: int


class ClearDeleted(Request):
    conversation_id: str


class Cleared(Contract):
    """The conversation's events have left the log and the copy. Their last traces on disk go a little later."""


class CopyIdentity(Contract):
    copy_id: str


STATS = Verb("audit", "stats", StatsQuery, Stats, timeout_s=120)
CLEAR_DELETED = Verb("audit", "clear", ClearDeleted, Cleared, timeout_s=10)
IDENTIFY_COPY = Verb("audit", "identify", Request, CopyIdentity)


class StoredToken(Contract):
    """What erasure and backups need of a row of the table `tokens`, under `customer.HASH` or `named.HASH`."""

    user_id: str
    expires_at: datetime | None = None
