"""How many streams the log is spread over. The streams that exist say so, and the setting can only add to them."""

import asyncio
import contextlib
import itertools
import logging

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext

from moot_bus import streams
from moot_bus.cancelling import within
from moot_bus.service_settings import ServiceSettings
from moot_contracts import subjects

logger = logging.getLogger("moot.bus")

_POLL_S = 10
"""For a message that was missed, or never sent because its sender died."""


class Partitions:
    def __init__(self, client: Client, js: JetStreamContext) -> None:
        self._client, self._js = client, js
        self.count = 1
        self._grown, self._doubted = asyncio.Event(), asyncio.Event()

    async def listen(self) -> None:
        await self._client.subscribe(subjects.PARTITIONS, cb=self._hear)

    async def prepare(self) -> None:
        wanted = ServiceSettings.read().log_partitions
        # All are looked for, or one that was lost would hide those after it.
        numbers = range(1, subjects.MAX_PARTITIONS)
        exist = await asyncio.gather(*(streams.exists(self._js, streams.log(each)) for each in numbers))
        await self.grow_to(max(wanted or 1, max(itertools.compress(numbers, exist), default=0) + 1))
        if wanted and wanted < self.count:
            logger.warning("MOOT_LOG_PARTITIONS is %d, but the log has %d, and never shrinks", wanted, self.count)

    async def grow_to(self, count: int) -> None:
        """Also makes again those below it that were lost."""
        if count > 1:
            # Not from the setting, which the shell of an operator who imports or restores may lack.
            replicas = (await self._js.stream_info(streams.LOG)).config.num_replicas
            wanted = (streams.partition_configuration(each).evolve(num_replicas=replicas) for each in range(1, count))
            await streams.create_missing(self._js, wanted)
            await self._tell(count)

    async def has(self, partition: int) -> bool:
        if partition >= self.count:
            await self._look()
        return partition < self.count

    async def more_than(self, count: int) -> None:
        """Wait until the log has grown."""
        while self.count <= count:
            await self._grown.wait()

    def doubt(self) -> None:
        self._doubted.set()

    async def keep_fresh(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                await within(_POLL_S, self._doubted.wait())
            self._doubted.clear()
            with contextlib.suppress(nats.errors.Error):
                await self._look()

    async def _look(self) -> None:
        found = self.count
        while found < subjects.MAX_PARTITIONS and await streams.exists(self._js, streams.log(found)):
            found += 1
        if found > self.count:
            await self._tell(found)

    async def _tell(self, count: int) -> None:
        # Before this process writes to a new partition, so that the others read it.
        await self._client.publish(subjects.PARTITIONS, str(count).encode())
        await self._client.flush()
        self._reach(count)

    async def _hear(self, message: Msg) -> None:
        if message.data.isdigit():
            self._reach(min(int(message.data), subjects.MAX_PARTITIONS))

    def _reach(self, count: int) -> None:
        if count > self.count:
            self.count = count
            self._grown.set()
            self._grown = asyncio.Event()
