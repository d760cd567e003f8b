"""The queue for one model, and which waiting call goes next. Until a limit is set or met, it only counts the calls.

A 429 pauses calls for its `retry-after`. They then go at the number that the provider was taking, and a limit that is
not met for a minute is forgotten. A lead waits until a tenth of its turn's time is left, or 30 s if that is less, and
then goes to the next model. It goes at once if the provider has let nothing through for 90 s.
"""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from moot_agents.models.admission.limits import (
    FORGOTTEN_AFTER_S,
    Limits,
    after_refusal,
    after_success,
    grown,
    is_stalled,
)
from moot_agents.models.failures import ModelFailed
from moot_agents.settings import RunSettings
from moot_bus.roster import SILENCE_S
from moot_contracts.workers import Allowance, ModelLoad

_SHARE = 10
"""The calls that a user gets before those who have had fewer go first. An ordinary turn needs no more."""
_HALF_LIFE_S = 30

_numbers = itertools.count()

_TICK_S, _REPEAT_S = 0.05, 1
_TOKEN_BURST_S = 60
"""Requests are spread evenly, since a provider may count them by the second. A prompt is too large for that."""


@dataclass(eq=False)
class Ticket:
    team: str
    user_id: str
    begun: bool
    """Its turn has already been answered by a model once."""
    since: float
    """When its turn began."""
    until: float
    """When waiting stops being of use."""
    tokens: int = 0
    admitted: asyncio.Future[None] = field(default_factory=lambda: asyncio.get_running_loop().create_future())


class Line:
    """Teams take turns. Within a team, begun turns go first and then the oldest, but no user gets more than a share."""

    def __init__(self) -> None:
        self.tickets: dict[Ticket, None] = {}
        self._served: Counter[str] = Counter()
        self._last_turn: dict[str, int] = {}
        self._halved_at = 0.0

    def first(self) -> Ticket | None:
        return min(self.tickets, key=self._place, default=None)

    def rank(self, ticket: Ticket) -> list[int]:
        """To compare with the first in another worker's line."""
        return [self._served[ticket.user_id] // _SHARE, int(not ticket.begun), round(ticket.since * 1000)]

    def serve(self, ticket: Ticket, now: float) -> None:
        del self.tickets[ticket]
        if now - self._halved_at > _HALF_LIFE_S:
            self._halved_at = now
            self._served = Counter({user: count // 2 for user, count in self._served.items() if count > 1})
        self._served[ticket.user_id] += 1
        self._last_turn[ticket.team] = next(_numbers)

    def _place(self, ticket: Ticket) -> tuple[int, int, bool, int, float]:
        served = self._served[ticket.user_id]
        among_equals = 0 if ticket.begun else served
        return self._last_turn.get(ticket.team, -1), served // _SHARE, not ticket.begun, among_equals, ticket.since


class Queue:
    def __init__(self, key: str, worker_id: str, limits: Limits | None, tell: Callable[[ModelLoad], object]) -> None:
        """`tell` reaches the other workers, which share the limit."""
        self.key, self._worker_id, self._limits, self._tell = key, worker_id, limits, tell
        self.running = 0
        self.line = Line()
        self.allowance = Allowance()
        self._others: dict[str, tuple[ModelLoad, float]] = {}
        self._requests_due = self._tokens_due = 0.0
        self._told: tuple[object, ...] = ()
        self._told_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def enter_if_unlimited(self) -> bool:
        if self._is_limited(time.time()):
            return False
        self.running += 1
        return True

    def join(self, ticket: Ticket) -> None:
        """`ticket.admitted` is set when the call may start. It raises ModelFailed if that would be too late."""
        self.line.tickets[ticket] = None
        self._advance()

    def withdraw(self, ticket: Ticket) -> None:
        """For a call that will not be made after all, whether or not it has been admitted meanwhile."""
        if ticket in self.line.tickets:
            del self.line.tickets[ticket]
        elif not ticket.admitted.exception():
            self.running -= 1
        self._advance()

    def leave(self, *, answered: bool) -> None:
        self.running -= 1
        if self._limits or self.allowance.changed_at:
            if answered and self.allowance.refusing_since:
                self.allowance = after_success(self.allowance, time.time())
            self._advance()

    def refused(self, failed: ModelFailed, until: float) -> bool:
        """Learn from the 429 of a call that has not left yet. Whether that call should wait for another try."""
        now = time.time()
        if now + failed.retry_after_s > until:
            return False
        stalled, backoff_s = is_stalled(self.allowance, now), RunSettings.read().retry_backoff
        self.allowance = after_refusal(self.allowance, now, self._total() - 1, failed.retry_after_s, backoff_s)
        self.allowance.requests_per_minute = failed.requests_per_minute or self.allowance.requests_per_minute
        for ticket in list(self.line.tickets) if stalled else ():
            self._turn_away(ticket, str(failed))
        return not stalled

    def hear(self, load: ModelLoad) -> None:
        self._others[load.worker_id] = load, time.time()
        self._requests_due = max(self._requests_due, load.requests_due)
        self._tokens_due = max(self._tokens_due, load.tokens_due)
        if load.allowance.changed_at > self.allowance.changed_at:
            self.allowance = load.allowance
        self._advance()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _is_limited(self, now: float) -> bool:
        known = self.allowance
        if known.changed_at and not self.line.tickets:
            waits_elsewhere = any(load.next_rank for load, at in self._others.values() if now - at < SILENCE_S)
            if now - max(known.changed_at, known.paused_until) > FORGOTTEN_AFTER_S and not waits_elsewhere:
                self.allowance = Allowance()
        return bool(self._limits or self.allowance.changed_at or self.line.tickets)

    def _advance(self) -> None:
        now = time.time()
        self._others = {key: heard for key, heard in self._others.items() if now - heard[1] < SILENCE_S}
        for ticket in [each for each in self.line.tickets if each.until < max(now, self.allowance.paused_until)]:
            self._turn_away(ticket, "its provider would take no more calls before the deadline")
        while (first := self.line.first()) and self._may_start(first, now):
            self._admit(first, now)
        self._share(first, now)
        if self._timer is None and (first or self.running) and self._is_limited(now):
            self._timer = asyncio.get_running_loop().call_later(_TICK_S if first else _REPEAT_S, self._tick)
        elif first and self._timer and self._timer.when() > asyncio.get_running_loop().time() + _TICK_S:
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(_TICK_S, self._tick)

    def _tick(self) -> None:
        self._timer = None
        self._advance()

    def _may_start(self, ticket: Ticket, now: float) -> bool:
        known, total = self.allowance, self._total()
        if now < max(known.paused_until, self._requests_due, self._tokens_due - _TOKEN_BURST_S):
            return False
        # Every worker works out the same answer to whose call is next, so no two take the last place.
        own = self.line.rank(ticket), self._worker_id
        if any(load.next_rank and (load.next_rank, key) < own for key, (load, _) in self._others.items()):
            return False
        if self._limits and self._limits.at_once and total >= self._limits.at_once:
            return False
        if known.at_once and total >= known.at_once and now >= known.grows_at:
            self.allowance = known = grown(known, now)
        return not known.at_once or total < known.at_once

    def _admit(self, ticket: Ticket, now: float) -> None:
        self.line.serve(ticket, now)
        self.running += 1
        limits = self._limits or Limits()
        if rate := min(filter(None, (limits.requests_per_minute, self.allowance.requests_per_minute)), default=None):
            self._requests_due = max(self._requests_due, now - _TICK_S) + 60 / rate
        if limits.tokens_per_minute:
            self._tokens_due = max(self._tokens_due, now) + 60 * ticket.tokens / limits.tokens_per_minute
        ticket.admitted.set_result(None)

    def _turn_away(self, ticket: Ticket, why: str) -> None:
        del self.line.tickets[ticket]
        ticket.admitted.set_exception(ModelFailed("over_quota", why))

    def _total(self) -> int:
        return self.running + sum(load.running for load, _ in self._others.values())

    def _share(self, first: Ticket | None, now: float) -> None:
        """At once when something has changed, and again before the others would take this worker for dead."""
        rank = self.line.rank(first) if first else None
        news = self.running, rank, self.allowance.changed_at
        if news != self._told or ((first or self.running) and now - self._told_at >= _REPEAT_S):
            self._told, self._told_at = news, now
            dues = {"requests_due": self._requests_due, "tokens_due": self._tokens_due}
            own = {"worker_id": self._worker_id, "key": self.key, "running": self.running, "next_rank": rank}
            self._tell(ModelLoad.model_validate({**own, **dues, "allowance": self.allowance}))
