"""The judge: from what turns came to, whether a canary goes on, steps up or is rolled back."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from moot_contracts.canaries import Canary, CanaryPlan, Figure, Quota
from moot_followup.canary.measures import DOUBT, Amounts, Failures, Lot, Ratings

_IN_DOUBT = 4
"""While a measure is in doubt, a step needs this many times the turns that it took to have its conversations."""
_SLACK_S = 0.25


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of a turn, or of a specialist's run where only that is routed."""

    lot: Lot
    at: datetime
    errors: frozenset[str] = frozenset()
    failed_tools: frozenset[str] = frozenset()
    cost_usd: float | None = None
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Rated:
    lot: Lot
    turn_id: str
    is_down: bool


class Arrival(NamedTuple):
    """A conversation's first outcome in a step."""

    at: datetime
    number: int
    """Among all the outcomes of the step."""


@dataclass
class Step:
    outcomes: int = 0
    conversations: set[str] = field(default_factory=set)
    own: list[Arrival] = field(default_factory=list)
    """The canary's."""
    others: list[Arrival] = field(default_factory=list)


class Evidence:
    """A fold of a canary's outcomes and ratings. The chances of a false alarm, below, add up to 1 in 20."""

    def __init__(self, plan: CanaryPlan) -> None:
        tolerance = plan.tolerance / 100
        self._tools = Failures("tool_failures", by_kind=0.008, broken=0.018)
        self._errors = Failures("errors", by_kind=0.006, broken=0.004)
        self._ratings = Ratings(0.005)
        self._cost = Amounts("cost", tolerance=tolerance, slack=0, usual=0.003, highest=0.0015)
        self._latency = Amounts("latency", tolerance=tolerance, slack=_SLACK_S, usual=0.003, highest=0.0015)
        self.steps: defaultdict[float, Step] = defaultdict(Step)
        """By the canary's share."""

    def add(self, seen: Outcome | Rated) -> None:
        lot = seen.lot
        if isinstance(seen, Rated):
            self._ratings.add(lot, seen.turn_id, seen.is_down)
            return
        self._errors.add(lot, seen.errors)
        self._tools.add(lot, seen.failed_tools)
        if seen.cost_usd is not None:
            self._cost.add(lot, seen.cost_usd)
        if seen.seconds is not None:
            self._latency.add(lot, seen.seconds)
        step = self.steps[lot.share]
        step.outcomes += 1
        if lot.conversation_id not in step.conversations:
            step.conversations.add(lot.conversation_id)
            (step.own if lot.is_canary else step.others).append(Arrival(seen.at, step.outcomes))

    def figures(self) -> list[Figure]:
        return [each.figure() for each in (self._errors, self._tools, self._ratings, self._cost, self._latency)]


@dataclass(frozen=True)
class Situation:
    now: datetime
    step_began: datetime
    oldest_open: datetime | None = None
    """When the oldest of the canary's turns began that is at work and has not stalled."""
    canary_has_workers: bool = True
    incumbent_has_workers: bool = True
    is_abandoned: bool = False
    """The canary has lacked a worker for longer than a restart takes."""


@dataclass(frozen=True)
class Verdict:
    action: Literal["wait", "advance", "roll_back"]
    reason: str
    """What it waits for, or the cause of the rollback."""
    figures: list[Figure]
    canary: Quota
    incumbent: Quota


def judge(canary: Canary, evidence: Evidence, situation: Situation) -> Verdict:
    figures = evidence.figures()
    worst = max(figures, key=lambda each: each.evidence / each.limit)
    step, wanted = evidence.steps[canary.share / 100], canary.plan.conversations
    own = Quota(seen=len(step.own), needed=math.ceil(wanted * canary.share / 100))
    others = Quota(seen=len(step.others), needed=math.ceil(wanted * (100 - canary.share) / 100))

    def verdict(action: Literal["wait", "advance", "roll_back"], reason: str = "") -> Verdict:
        return Verdict(action, reason, figures, own, others)

    if not situation.incumbent_has_workers:
        return verdict("wait", "incumbent_worker")  # A rollback would send all the work to nobody.
    if worst.evidence >= worst.limit:
        return verdict("roll_back", worst.measure)
    if situation.is_abandoned:
        return verdict("roll_back", "no_worker")
    if not situation.canary_has_workers:
        return verdict("wait", "canary_worker")
    if own.seen < own.needed or others.seen < others.needed:
        return verdict("wait", "conversations")
    enough = max(step.own[own.needed - 1], step.others[others.needed - 1], key=lambda each: each.number)
    if any(each.evidence >= DOUBT for each in figures) and step.outcomes < _IN_DOUBT * enough.number:
        return verdict("wait", "more_evidence")
    # The turns that end first are the healthy ones, so those that began among them must be heard too.
    if situation.oldest_open and situation.oldest_open <= enough.at:
        return verdict("wait", "open_turns")
    if situation.now < situation.step_began + timedelta(minutes=canary.plan.step_minutes):
        return verdict("wait", "time")
    return verdict("advance")
