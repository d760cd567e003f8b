"""A canary: a release that gets a growing share of a target's work, for as long as it is no worse."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, field_validator

from moot_contracts.base import Contract, Incoming

MAX_SHARE = 90
"""Per cent. Beyond it, the incumbent has too little traffic to be compared with."""


class CanaryPlan(Contract):
    steps: list[Annotated[int, Field(strict=True)]] = Field([10, 25, 50], max_length=10)
    """Its shares, in per cent. After the last it is promoted."""
    step_minutes: float = Field(10, ge=0, le=1_000_000)
    """The least that a step lasts."""
    conversations: int = Field(200, ge=1, le=1_000_000)
    """How many a step needs. Each release must have had its share of them."""
    tolerance: float = Field(25, ge=0, le=10_000)
    """By how many per cent it may be costlier or slower."""
    stall_seconds: float = Field(60, gt=0, le=1_000_000)
    """A turn in which no step begins or ends for this long counts as an error."""

    @field_validator("steps")
    @classmethod
    def _rising(cls, steps: list[int]) -> list[int]:
        steps = steps[:-1] if steps[-1:] == [100] else steps
        if not steps or steps != sorted(set(steps)) or not 1 <= steps[0] <= steps[-1] <= MAX_SHARE:
            raise ValueError(f"give rising shares from 1 to {MAX_SHARE}, so that there is an incumbent to compare with")
        return steps


class NewCanary(Incoming, CanaryPlan):
    target: str = Field(max_length=200)
    """`coordinator`, `specialists`, a team, or `team/agent`."""
    release: str = Field(max_length=200)
    force: bool = False
    """Go ahead even if a release has no live worker."""


class CanaryStop(Incoming):
    target: str = Field(max_length=200)
    id: str | None = Field(None, max_length=200)
    """Stop it only if it is this one."""


class Reading(Contract):
    """One release's side of a figure."""

    of: int
    """Conversations; for ratings, the users who gave one; for cost and latency, recent turns."""
    bad: int | None = None
    """How many of them had an error, a tool failure or a thumb down."""
    median: float | None = None
    """US$ or seconds."""
    p95: float | None = None


class Figure(Contract):
    measure: str
    """`errors`, `tool_failures`, `ratings`, `cost` or `latency`."""
    detail: str | None = None
    """The tool or the kind of error that the evidence is about. `bad` then counts only that."""
    canary: Reading
    incumbent: Reading
    evidence: float
    """That the canary is worse. Chance alone ever takes it to N at most one time in N."""
    limit: float
    """The evidence at which it is rolled back."""


class Canary(Contract):
    """What a canary adds to each change of route that it makes."""

    id: str
    release: str
    incumbent: str
    plan: CanaryPlan
    started_at: datetime
    step: int = 0
    """Counted from 0."""
    status: str = "running"
    """Or `promoted`, `rolled_back`, `stopped` (by a person) or `replaced` (by a route that a person set)."""
    cause: str | None = None
    """Why it was rolled back: a measure, or `no_worker`."""
    figures: list[Figure] = Field(default_factory=list)
    """Since its start, as they were at this change."""

    @property
    def share(self) -> int:
        return self.plan.steps[self.step]

    @property
    def is_running(self) -> bool:
        return self.status == "running"


class Quota(Contract):
    """A release's conversations in the present step."""

    seen: int
    needed: int


class CanaryProgress(Contract):
    """What the judge saw when it last looked."""

    id: str
    step: int
    at: datetime
    waits_for: str
    """`canary_worker`, `incumbent_worker`, `conversations`, `more_evidence`, `open_turns` or `time`."""
    canary: Quota
    incumbent: Quota
    figures: list[Figure]


class CanaryStatus(Contract):
    target: str
    canary: Canary
    by: str
    """Who made its last change."""
    at: datetime
    progress: CanaryProgress | None = None
    """While it runs. Absent if no followup service has judged this step in the last minute."""


class CanaryStatuses(Contract):
    canaries: list[CanaryStatus]
    """Newest first."""
