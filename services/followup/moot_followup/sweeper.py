"""Orders that no live worker can receive are sent where the route now leads, or ended with `no_worker`."""

import asyncio
import logging
import time
from dataclasses import dataclass, field

import nats.errors

from moot_bus.consumers import ensure_consumer
from moot_bus.errors import MootError
from moot_bus.roster import SILENCE_S, Roster
from moot_bus.team_catalogue import Teams
from moot_contracts.subjects import DEFAULT_RELEASE, Address
from moot_followup.writing import notice, write
from moot_log.cursor import Cursor, consumer_progress
from moot_log.decisions.claims import is_wanted
from moot_log.decisions.closing import Ending, close_run, end_turn
from moot_log.decisions.ordering import order_run
from moot_log.decisions.tasks import end_task
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.state import State, is_task

logger = logging.getLogger("moot.followup")

_SERVICES = ("coordinator", "specialists")
_INTERVAL_S = 1
_AT_ONCE = 50


@dataclass(frozen=True)
class _Order:
    conversation_id: str
    run_id: str
    seq: int
    noticed_at: float
    """The wait counts from here, so that a stack that was off overnight gives its workers time to start."""


@dataclass
class _Stranded:
    """The orders at one address, as far as they have been read."""

    cursor: Cursor
    orders: set[_Order] = field(default_factory=set)


class Sweeper:
    def __init__(self, log: Log, roster: Roster, teams: Teams, patience_s: float) -> None:
        self._log, self._bus, self._roster, self._teams, self._patience_s = log, log.bus, roster, teams, patience_s
        self._stranded: dict[Address, _Stranded] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_INTERVAL_S)
            try:
                await self._sweep()
            except Exception as error:
                if not isinstance(error, MootError | nats.errors.Error):
                    logger.exception("the sweep for stranded orders failed")
                # No announcements arrive while NATS is down, which does not mean that the workers died.
                self._stranded.clear()
                await asyncio.sleep(SILENCE_S / 2)

    async def _sweep(self) -> None:
        known = await consumer_progress(self._bus)
        # An address without a consumer gets one, which then counts its orders for us.
        for address in await self._routable():
            consumer = known.get("~".join(address))
            if not (consumer and consumer.is_in_every_partition) and not self._is_live(address):
                await ensure_consumer(self._bus, address)
        stranded = {}
        for name, each in known.items():
            parts = name.split("~")
            if each.unacknowledged and len(parts) == 3 and parts[0] in _SERVICES and not self._is_live(Address(*parts)):
                address = Address(*parts)
                stranded[address] = self._stranded.get(address) or _Stranded(Cursor(self._log, each.floor, to=address))
        self._stranded = stranded
        for address, found in stranded.items():
            await self._read(found)
            orders = list(found.orders)
            for start in range(0, len(orders), _AT_ONCE):
                await asyncio.gather(*(self._rescue(address, each, found) for each in orders[start : start + _AT_ONCE]))

    async def _routable(self) -> list[Address]:
        routes = [route for history in self._bus.routes.table.routes.values() for route in history]
        releases = {DEFAULT_RELEASE, *(release for route in routes for release in route.weights)}
        teams = await self._teams.names()
        return [Address(service, release, team) for service in _SERVICES for release in releases for team in teams]

    def _is_live(self, address: Address) -> bool:
        return bool(self._roster.workers(*address))

    async def _read(self, found: _Stranded) -> None:
        async for commit in found.cursor.commits():
            for record in commit.records:
                if record["type"] == "run_ordered":
                    found.orders.add(_Order(commit.conversation_id, record["runId"], record["seq"], time.monotonic()))

    async def _rescue(self, address: Address, order: _Order, found: _Stranded) -> None:
        def rule(draft: Draft, turn_release: str) -> None:
            if self._is_live(address) or not is_wanted(draft.state, order.run_id, order.seq):
                return
            start = draft.run(order.run_id).start
            agent = start.agent_name if start else None
            release = self._bus.routes.release(address.service, order.conversation_id, address.team, agent)
            if self._is_live(address._replace(release=release)):
                order_run(draft, order.run_id, address.service, release)
            elif time.monotonic() - order.noticed_at >= self._patience_s and not _is_a_flows(draft.state):
                detail = f"no {address.service} worker of the release {address.release} has the team {address.team}"
                ending = Ending("error", code="no_worker", message=notice(draft.state, "no_worker"), detail=detail)
                if is_task(order.run_id):
                    end_task(draft, order.run_id, ending, turn_release)
                elif start:
                    close_run(draft, order.run_id, ending)
                else:
                    end_turn(draft, ending, turn_release)

        async with self._log.open(order.conversation_id) as conversation:
            if is_wanted(conversation.state, order.run_id, order.seq) and not conversation.unreadable:
                await write(self._log, conversation, rule, moves=True)
            if not is_wanted(conversation.state, order.run_id, order.seq):
                found.orders.discard(order)


def _is_a_flows(state: State) -> bool:
    """A flow may have waited for days, so it waits for a worker too."""
    return bool(state.flow and state.flow.start.lasting and (state.flow.turn_id or state.flow_is_due()))
