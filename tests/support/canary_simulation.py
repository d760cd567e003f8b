"""Seeded traffic for the canary's real judge, with no log and no clock."""

import heapq
import itertools
import math
import random
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from moot_contracts.canaries import Canary, CanaryPlan
from moot_followup.canary.judge import Evidence, Outcome, Rated, Situation, judge
from moot_followup.canary.measures import Lot

START = datetime(2026, 1, 1, tzinfo=UTC)
GIVE_UP = 60_000
"""Turns, after which a canary counts as undecided."""


@dataclass(frozen=True)
class Traffic:
    turns: float = 3
    """In a conversation, on average."""
    gap_s: float = 30
    """Between conversations."""
    errors: float = 0.01
    tool_failures: float = 0.02
    cursed: float = 0
    """The conversations in which every turn fails."""
    rated: float = 0.15
    down: float = 0.2
    tail: float = 0
    """Pareto's index for cost and latency. 0: log-normal."""
    outages: bool = False
    """For a tenth of the time, half of all turns fail and the rest are five times as slow."""
    angry: float = 0
    """The conversations of one client, who rates down every answer of the canary."""
    clients: int = 0
    """A fixed number of conversations that never end."""


@dataclass(frozen=True)
class Release:
    broken_tool: float = 0
    """The turns that call it."""
    errors: float = 0
    hangs: float = 0
    down: float = 0
    cost: float = 1
    latency: float = 1
    spikes: float = 0
    """The turns that cost twenty times as much."""
    from_step: int = 0


ALIKE = Release()


@dataclass(frozen=True)
class Ending:
    status: str
    cause: str
    turns: int
    """The canary's, since it became worse."""


def simulate(seed, traffic, release=ALIKE, plan=None):
    """The judge looks after every turn of the canary's, and every tenth of the incumbent's."""
    rng, plan = random.Random(seed), plan or CanaryPlan()
    canary = Canary(id="c", release="new", incumbent="old", plan=plan, started_at=START)
    evidence, step_began, own_turns, late = Evidence(plan), START, 0, []
    for number, (second, chat) in enumerate(itertools.islice(_turns(rng, traffic), GIVE_UP)):
        now, share = START + timedelta(seconds=second), canary.share / 100
        lot = Lot(chat.id, chat.user, share, chat.point < share)
        is_worse = lot.is_canary and canary.step >= release.from_step
        own_turns += is_worse
        while late and late[0].at <= now:
            evidence.add(late.pop(0))
        outcome = _outcome(rng, traffic, release if is_worse else ALIKE, chat, lot, now)
        if is_worse and rng.random() < release.hangs:
            late.append(Outcome(lot, now + timedelta(seconds=plan.stall_seconds), frozenset({"stalled"})))
        else:
            evidence.add(outcome)
            if chat.user == "angry":
                evidence.add(Rated(lot, str(number), lot.is_canary))
            elif chat.rates:
                evidence.add(Rated(lot, str(number), chat.mood < traffic.down + is_worse * release.down))
        if not lot.is_canary and number % 10:
            continue
        oldest = late[0].at - timedelta(seconds=plan.stall_seconds) if late else None
        verdict = judge(canary, evidence, Situation(now, step_began, oldest))
        if verdict.action == "roll_back":
            return Ending("rolled_back", verdict.reason, own_turns)
        if verdict.action == "advance":
            if canary.step + 1 == len(plan.steps):
                return Ending("promoted", "", own_turns)
            canary.step, step_began = canary.step + 1, now
    return Ending("running", "", own_turns)


class _Chat:
    """What the turns of one conversation share."""

    def __init__(self, rng, traffic, number):
        self.id, self.point, self.mood = f"conv_{number}", rng.random(), rng.random()
        self.user = "angry" if rng.random() < traffic.angry else f"user_{number}"
        self.is_cursed, self.rates = rng.random() < traffic.cursed, rng.random() < traffic.rated
        self.proneness, self.size = rng.expovariate(1), rng.lognormvariate(0, 0.6)


def _turns(rng, traffic):
    """(second, conversation), in order of time. Conversations overlap."""
    if traffic.clients:
        chats = [_Chat(rng, traffic, number) for number in range(traffic.clients)]
        yield from ((number * traffic.gap_s, rng.choice(chats)) for number in itertools.count())
    waiting, second = [], 0.0
    for number in itertools.count():
        second += rng.expovariate(1 / traffic.gap_s)
        while waiting and waiting[0][0] < second:
            at, _, chat = heapq.heappop(waiting)
            yield at, chat
        chat, at = _Chat(rng, traffic, number), second
        while True:
            heapq.heappush(waiting, (at, number, chat))
            at += rng.uniform(20, 120)
            if rng.random() < 1 / traffic.turns:
                break


def _outcome(rng, traffic, release, chat, lot, now):
    def amount():
        return chat.size * (rng.paretovariate(traffic.tail) if traffic.tail else rng.lognormvariate(0, 0.6))

    errors, tools = set(), set()
    in_outage = traffic.outages and math.floor((now - START).total_seconds() / 600) % 10 == 3
    if rng.random() < traffic.errors * chat.proneness + release.errors + in_outage / 2:
        errors.add("error")
    if chat.is_cursed or rng.random() < traffic.tool_failures * chat.proneness:
        tools.add(rng.choice(("search", "search", "pay")))
    if rng.random() < release.broken_tool:
        tools.add("lookup")
    outcome = Outcome(lot, now, frozenset(errors), frozenset(tools))
    cost = 0.02 * amount() * release.cost * (20 if rng.random() < release.spikes else 1)
    return replace(outcome, cost_usd=cost, seconds=6 * amount() * release.latency * (5 if in_outage else 1))
