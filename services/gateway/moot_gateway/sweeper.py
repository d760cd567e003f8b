"""Orders that no live worker can hear are sent where the route now leads, or given up with `no_worker`."""

import asyncio
import logging
import time
from dataclasses import dataclass, field

import nats.errors

from moot_bus import streams
from moot_bus.errors import MootError
from moot_bus.orders import ensure_consumer
from moot_bus.roster import SILENCE_S
from moot_bus.settings import number
from moot_contracts import subjects
from moot_contracts.subjects import DEFAULT_RELEASE, Address
from moot_gateway import consumers
from moot_gateway.gateway import Gateway
from moot_gateway.notices import notice
from moot_gateway.problems import HttpProblem
from moot_log.commits import decode
from moot_log.decisions.claims import is_wanted
from moot_log.decisions.closing import Ending, close_run, end_turn
from moot_log.decisions.ordering import order_run
from moot_log.decisions.tasks import end_task
from moot_log.draft import Draft
from moot_log.state import is_task

logger = logging.getLogger("moot.gateway")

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

    position: int
    orders: set[_Order] = field(default_factory=set)


class Sweeper:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._bus = gateway, gateway.bus
        self._patience_s = number("MOOT_NO_WORKER_TIMEOUT", 60)
        self._stranded: dict[Address, _Stranded] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_INTERVAL_S)
            try:
                await self._sweep()
            except Exception as error:
                if not isinstance(error, MootError | HttpProblem | nats.errors.Error):
                    logger.exception("the sweep for stranded orders failed")
                # While NATS was away nobody was heard, which does not mean that they died.
                self._stranded.clear()
                await asyncio.sleep(SILENCE_S / 2)

    async def _sweep(self) -> None:
        known = await consumers.progress(self._bus)
        # An address without a consumer gets one, which then counts its orders for us.
        for address in await self._routable():
            if "~".join(address) not in known and not self._is_live(address):
                await ensure_consumer(self._bus, address)
        stranded = {}
        for name, (floor, unacknowledged) in known.items():
            parts = name.split("~")
            if unacknowledged and len(parts) == 3 and parts[0] in _SERVICES and not self._is_live(Address(*parts)):
                stranded[Address(*parts)] = self._stranded.get(Address(*parts)) or _Stranded(floor)
        self._stranded = stranded
        for address, found in stranded.items():
            await self._read(address, found)
            orders = list(found.orders)
            for start in range(0, len(orders), _AT_ONCE):
                await asyncio.gather(*(self._rescue(address, each, found) for each in orders[start : start + _AT_ONCE]))

    async def _routable(self) -> list[Address]:
        routes = [route for history in self._bus.routes.table.routes.values() for route in history]
        releases = {DEFAULT_RELEASE, *(release for route in routes for release in route.weights)}
        teams = await self._gateway.teams.names()
        return [Address(service, release, team) for service in _SERVICES for release in releases for team in teams]

    def _is_live(self, address: Address) -> bool:
        return bool(self._gateway.roster.workers(*address))

    async def _read(self, address: Address, found: _Stranded) -> None:
        async for stored in self._bus.reader.read(streams.LOG, subjects.orders(address), found.position):
            for record in (await decode(stored.position, stored.data, self._gateway.log.blobs)).records:
                if record["type"] == "run_ordered":
                    conversation_id = subjects.conversation_of(stored.subject)
                    found.orders.add(_Order(conversation_id, record["runId"], record["seq"], time.monotonic()))
            found.position = stored.position

    async def _rescue(self, address: Address, order: _Order, found: _Stranded) -> None:
        def rule(draft: Draft, turn_release: str) -> None:
            if self._is_live(address) or not is_wanted(draft.state, order.run_id, order.seq):
                return
            start = draft.run(order.run_id).start
            agent = start.agent_name if start else None
            release = self._bus.routes.release(address.service, order.conversation_id, address.team, agent)
            if self._is_live(address._replace(release=release)):
                order_run(draft, order.run_id, address.service, release)
            elif time.monotonic() - order.noticed_at >= self._patience_s:
                detail = f"no {address.service} worker of the release {address.release} has the team {address.team}"
                ending = Ending("error", code="no_worker", message=notice(draft.state, "no_worker"), detail=detail)
                if is_task(order.run_id):
                    end_task(draft, order.run_id, ending, turn_release)
                elif start:
                    close_run(draft, order.run_id, ending)
                else:
                    end_turn(draft, ending, turn_release)

        async with self._gateway.log.open(order.conversation_id) as conversation:
            if is_wanted(conversation.state, order.run_id, order.seq):
                await self._gateway.write(conversation, rule)
            if not is_wanted(conversation.state, order.run_id, order.seq):
                found.orders.discard(order)
