"""Finishing the deletion of single conversations, which anybody can ask for at any time."""

import asyncio
import contextlib
import time

from moot_audit.erasure import finish_erasures, shred_conversation
from moot_audit.projection import Copy, is_tombstone
from moot_bus.errors import MootError
from moot_contracts.audit import ClearDeleted, Cleared

_LONGEST_REST_S = 300
_REST_PER_WORK = 10


class Finisher:
    """Wiping tables and databases costs about as much for one deletion as for many, so it is done between rests."""

    def __init__(self, copy: Copy) -> None:
        self._copy, self._wanted = copy, asyncio.Event()

    async def clear(self, request: ClearDeleted) -> Cleared:
        try:
            if (last := await self._copy.log.last_event(request.conversation_id)) and is_tombstone(last):
                await shred_conversation(self._copy, request.conversation_id, set())
                await self._copy.catch_up()
        finally:
            self._wanted.set()
        return Cleared()

    async def finish_and_wait(self) -> None:
        """Finish every erasure that has begun. Returns when it is time to do so again."""
        self._wanted.clear()
        began = time.monotonic()
        try:
            await finish_erasures(self._copy)
        except MootError:
            # It may have done most of the work before it failed.
            await _rest(began)
            raise
        rest_s = await _rest(began)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._wanted.wait(), _LONGEST_REST_S - rest_s)


async def _rest(began: float) -> float:
    await asyncio.sleep(rest_s := min((time.monotonic() - began) * _REST_PER_WORK, _LONGEST_REST_S))
    return rest_s
