"""The five measures. Each gives its gamblers what they bet on, and keeps the figures that people read."""

import bisect
import math
from collections import Counter, deque
from dataclasses import dataclass

from moot_contracts.canaries import Figure, Reading
from moot_followup.canary.betting import Gambler

DOUBT = 3
"""Evidence from which a canary is watched for longer."""

_RATIOS = (1.5, 2.5, 5, 20, 500)
"""How many times as often a worse canary may have a trouble."""
_BROKEN, _SPARED = 1000, 0.01
"""The same for one that fails nearly every turn: how often it has a trouble, and how often it has none."""
_RATING_RATIOS = (1.6, 2.5, 4)
"""Small, so that it takes at least five users to reach the limit, at any share."""
_SHIFTS = (1.25, 1.6, 2.2, 4, 10)
"""A worse canary's value is as large as the largest of this many of the incumbent's."""
_RECENT, _FEW = 500, 20


@dataclass(frozen=True, slots=True)
class Lot:
    """Which release a conversation drew for a turn."""

    conversation_id: str
    user_id: str
    share: float
    """The canary's at the time, from 0 to 1."""
    is_canary: bool


class Failures:
    """Errors, or tool failures. Each kind or tool has a gambler, so that a rare one is not lost among common ones."""

    def __init__(self, measure: str, *, by_kind: float, broken: float) -> None:
        self._measure, self._chance, self._broken = measure, by_kind, Gambler(broken)
        self._gamblers: dict[str, Gambler] = {}
        self._seen: dict[tuple[bool, str | None], set[str]] = {}
        self._conversations: dict[bool, set[str]] = {True: set(), False: set()}

    def add(self, lot: Lot, kinds: frozenset[str]) -> None:
        self._conversations[lot.is_canary].add(lot.conversation_id)
        self._broken.bet(lot.conversation_id, lot.share, lot.is_canary, (_BROKEN if kinds else _SPARED,))
        for kind in sorted(kinds):
            if kind not in self._gamblers:
                number = len(self._gamblers) + 1
                self._gamblers[kind] = Gambler(self._chance / (number * (number + 1)))  # These add up to the chance.
            self._gamblers[kind].bet(lot.conversation_id, lot.share, lot.is_canary, _RATIOS)
            for key in (kind, None):
                self._seen.setdefault((lot.is_canary, key), set()).add(lot.conversation_id)

    def figure(self) -> Figure:
        tests = [(gambler.evidence, gambler.limit, kind) for kind, gambler in self._gamblers.items()]
        # It also gains from the incumbent's successes alone, as when the canary's turns have not ended yet.
        if 2 * self._bad(True, None) > len(self._conversations[True]):
            commonest = max(self._gamblers, key=lambda kind: self._bad(True, kind))
            tests.append((self._broken.evidence, self._broken.limit, commonest))
        evidence, limit, kind = max(tests, key=_rank, default=(1, 2 / self._chance, ""))
        detail = kind if evidence >= DOUBT else None
        canary, incumbent = (
            Reading(of=len(self._conversations[side]), bad=self._bad(side, detail)) for side in (True, False)
        )
        return _figure(self._measure, canary, incumbent, evidence, limit, detail)

    def _bad(self, is_canary: bool, kind: str | None) -> int:
        return len(self._seen.get((is_canary, kind), ()))


class Ratings:
    """A user is one bet, on their first thumb down that stands, however many turns and conversations they rate."""

    def __init__(self, chance: float) -> None:
        self._chance = chance
        self._last: dict[str, tuple[Lot, bool]] = {}
        self._start_over()

    def add(self, lot: Lot, turn_id: str, is_down: bool) -> None:
        earlier, self._last[turn_id] = self._last.get(turn_id), (lot, is_down)
        if earlier is None:
            self._count(lot, is_down)
        elif earlier[1] != is_down:
            self._has_changed = True

    def figure(self) -> Figure:
        if self._has_changed:
            self._start_over()
            for lot, is_down in self._last.values():
                self._count(lot, is_down)
        canary, incumbent = (Reading(of=len(self._raters[side]), bad=self._downs[side]) for side in (True, False))
        return _figure("ratings", canary, incumbent, self._gambler.evidence, self._gambler.limit)

    def _start_over(self) -> None:
        self._gambler, self._has_changed = Gambler(self._chance), False
        self._raters: dict[bool, set[str]] = {True: set(), False: set()}
        self._unhappy: set[str] = set()
        self._downs: Counter[bool] = Counter()

    def _count(self, lot: Lot, is_down: bool) -> None:
        self._raters[lot.is_canary].add(lot.user_id)
        if is_down and lot.user_id not in self._unhappy:
            self._unhappy.add(lot.user_id)
            self._downs[lot.is_canary] += 1
            self._gambler.bet(lot.user_id, lot.share, lot.is_canary, _RATING_RATIOS)


class Amounts:
    """Cost, or latency. Only ranks count, so one huge value weighs no more than a large one."""

    def __init__(self, measure: str, *, tolerance: float, slack: float, usual: float, highest: float) -> None:
        """The canary may be above the incumbent by the fraction `tolerance`, plus `slack`."""
        self._measure, self._tolerance, self._slack = measure, tolerance, slack
        self._usual, self._highest = Gambler(usual), Gambler(highest)
        self._values = {True: _Recent(), False: _Recent()}
        self._incumbents_firsts, self._both = _Recent(), _Recent()

    def add(self, lot: Lot, value: float) -> None:
        self._values[lot.is_canary].add(value)
        value = self._forgiven(value) if lot.is_canary else value
        if self._usual.is_open(lot.conversation_id, lot.share):
            rank = self._incumbents_firsts.rank(value)
            ratios = [shift * rank ** (shift - 1) for shift in _SHIFTS]
            self._usual.bet(lot.conversation_id, lot.share, lot.is_canary, ratios)
            if not lot.is_canary:
                self._incumbents_firsts.add(value)
        # For a release that is worse only now and then, or only late in a conversation.
        if len(self._both) >= _FEW and value > self._both.quantile(0.95):
            self._highest.bet(lot.conversation_id, lot.share, lot.is_canary, _RATIOS)
        self._both.add(value)

    def figure(self) -> Figure:
        canary, incumbent = self._values[True], self._values[False]
        tests = [(self._highest.evidence, self._highest.limit, "")]
        if canary and incumbent and self._forgiven(canary.quantile(0.5)) > incumbent.quantile(0.5):
            tests.append((self._usual.evidence, self._usual.limit, ""))
        evidence, limit, _ = max(tests, key=_rank)
        return _figure(self._measure, canary.reading(), incumbent.reading(), evidence, limit)

    def _forgiven(self, value: float) -> float:
        return max(value - self._slack, 0) / (1 + self._tolerance)


class _Recent:
    """The latest values, sorted."""

    def __init__(self) -> None:
        self._by_age: deque[float] = deque()
        self._sorted: list[float] = []

    def __len__(self) -> int:
        return len(self._sorted)

    def add(self, value: float) -> None:
        self._by_age.append(value)
        bisect.insort(self._sorted, value)
        if len(self) > _RECENT:
            del self._sorted[bisect.bisect_left(self._sorted, self._by_age.popleft())]

    def rank(self, value: float) -> float:
        """Between 0 and 1."""
        below = (bisect.bisect_left(self._sorted, value) + bisect.bisect_right(self._sorted, value)) / 2
        return (below + 0.5) / (len(self) + 1)

    def quantile(self, part: float) -> float:
        return self._sorted[int(part * len(self))]

    def reading(self) -> Reading:
        if not self:
            return Reading(of=0)
        return Reading(of=len(self), median=round(self.quantile(0.5), 6), p95=round(self.quantile(0.95), 6))


def _rank(test: tuple[float, float, str]) -> tuple[bool, float]:
    """The test to show is the one nearest its limit, of those that raise a doubt."""
    return test[0] >= DOUBT, test[0] / test[1]


def _figure(
    measure: str, canary: Reading, incumbent: Reading, evidence: float, limit: float, detail: str | None = None
) -> Figure:
    # Rounded against a rollback, so that the figures as recorded are those that decide.
    evidence, limit = int(min(evidence, 1e9) * 100) / 100, math.ceil(round(limit, 6))
    return Figure(measure=measure, detail=detail, canary=canary, incumbent=incumbent, evidence=evidence, limit=limit)
