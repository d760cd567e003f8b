"""Reads the log for each running canary, asks the judge, and changes the route.

All that a verdict needs is in the routes and the log, so a new process reads from the canary's start and goes on.
Several may judge at once: a change is stored only if the route is still the one that was judged.
"""

import asyncio
import logging
import time
from datetime import timedelta

import nats.errors

from moot_bus import route_canaries
from moot_bus.errors import MootError
from moot_bus.roster import Roster
from moot_bus.route_changes import save_progress
from moot_contracts.base import now
from moot_contracts.canaries import Canary, CanaryProgress
from moot_contracts.events import RunOrdered, parse_event
from moot_contracts.subjects import is_sandbox
from moot_contracts.workers import Route
from moot_followup.canary.judge import Evidence, Situation, Verdict, judge
from moot_followup.canary.lots import lot_of
from moot_followup.canary.measures import Lot
from moot_followup.canary.outcomes import TYPES, Outcomes
from moot_log.cursor import START, Cursor, Scanned
from moot_log.forks import FORKED
from moot_log.projection import Projection
from moot_log.store import Store

logger = logging.getLogger("moot.canary")

_INTERVAL_S, _HEARTBEAT_S = 0.5, 15
_CLOCK_SKEW = timedelta(seconds=30)


class Canaries(Projection):
    def __init__(self, store: Store, roster: Roster, patience_s: float) -> None:
        """`patience_s`: how long a canary may lack a worker."""
        super().__init__(store.bus)
        self._store, self._roster, self._patience_s = store, roster, patience_s
        self._trials: dict[str, _Trial] = {}

    async def run(self) -> None:
        await self.start()
        while True:
            await asyncio.sleep(_INTERVAL_S)
            try:
                await self.catch_up()
            except (MootError, nats.errors.Error):
                # No announcements arrive while NATS is down, which does not mean that the workers died.
                for trial in self._trials.values():
                    trial.unserved_since = None
            except Exception:
                logger.exception("a canary could not be judged")
                self._trials = {}
                await asyncio.sleep(_HEARTBEAT_S)

    async def _reset(self) -> None:
        self._trials = {}

    async def _read(self) -> None:
        table = self._bus.routes.table.routes
        running = {target: canary for target, past in table.items() if past and (canary := past[-1].running)}
        self._trials = {
            canary.id: self._trials.get(canary.id) or _Trial(self._store, target, canary)
            for target, canary in running.items()
        }
        for trial in self._trials.values():
            if route := await trial.read():
                await self._decide(trial, route)

    async def _decide(self, trial: "_Trial", route: Route) -> None:
        assert route.canary
        canary, target, workers = route.canary, trial.target, self._roster.workers()
        has_own, has_others = [
            await route_canaries.can_serve(self._bus, workers, target, route, release)
            for release in (canary.release, canary.incumbent)
        ]
        trial.unserved_since = (trial.unserved_since or time.monotonic()) if has_others and not has_own else None
        is_abandoned = trial.unserved_since is not None and time.monotonic() - trial.unserved_since >= self._patience_s
        situation = Situation(now(), route.at, trial.outcomes.oldest_open(), has_own, has_others, is_abandoned)
        verdict = judge(canary, trial.evidence, situation)
        if verdict.action == "wait":
            await trial.report(canary, verdict)
        elif verdict.action == "advance":
            after = await route_canaries.advance(self._bus, target, route, verdict.figures)
            logger.info("the canary %s of %s passed its step: the route is %s", canary.release, target, after.weights)
        else:
            after = await route_canaries.reject(self._bus, target, route, verdict.reason, verdict.figures)
            if after.canary and after.canary.cause:
                logger.warning("the canary %s of %s was rolled back: %s", canary.release, target, after.canary.cause)


class _Trial:
    """What one canary's turns have come to, as far as the log has been read."""

    def __init__(self, store: Store, target: str, canary: Canary) -> None:
        self._bus, self._canary, self._cursor = store.bus, canary, Cursor(store, of=TYPES)
        self._reported: tuple[tuple[int, Verdict] | None, float] = None, 0
        self.target, self.evidence = target, Evidence(canary.plan)
        self.outcomes = Outcomes(self._draw, canary.plan.stall_seconds)
        self.unserved_since: float | None = None

    async def read(self) -> Route | None:
        """Fold the log up to its end. Returns the route to judge, if the canary still runs."""
        if self._cursor.position == START:
            await self._cursor.skip_to(self._canary.started_at - _CLOCK_SKEW)
        began, end = now(), await self._cursor.check()
        await self._bus.routes.refresh()  # So that it has the step of every order up to that end.
        async for commit in self._cursor.commits(end):
            self._fold(commit)
        for outcome in self.outcomes.stalled(began):
            self.evidence.add(outcome)
        route = self._bus.routes.table.routes[self.target][-1]
        return route if route.running and route.running.id == self._canary.id else None

    async def report(self, canary: Canary, verdict: Verdict) -> None:
        last, at = self._reported
        if (canary.step, verdict) != last or time.monotonic() - at > _HEARTBEAT_S:
            progress = CanaryProgress(
                id=canary.id,
                step=canary.step,
                at=now(),
                waits_for=verdict.reason,
                canary=verdict.canary,
                incumbent=verdict.incumbent,
                figures=verdict.figures,
            )
            await save_progress(self._bus, self.target, progress)
            self._reported = (canary.step, verdict), time.monotonic()

    def _fold(self, commit: Scanned) -> None:
        if FORKED in commit.headers or is_sandbox(commit.conversation_id):
            return
        for record in commit.records:
            if record["type"] in TYPES:
                for seen in self.outcomes.add(parse_event(record)):
                    self.evidence.add(seen)

    def _draw(self, order: RunOrdered, agent: str | None) -> Lot | None:
        return lot_of(self._bus.routes.table, self.target, self._canary, order, agent)
