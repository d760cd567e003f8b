"""What goes wrong in a storm. Each fault returns once it is over."""

import asyncio
import contextlib
import signal
import time
from collections import Counter, defaultdict

from tests.support.model_server import Fault

_PAST_THE_LEASE_S = 6


class Faults:
    def __init__(self, fleet, model, chat_app, random):
        self._fleet, self._model, self._chat_app, self._random = fleet, model, chat_app, random
        self.kills = []
        """When a coordinator or a specialists worker was killed, by the wall clock."""
        self.struck, self.leaders_killed = Counter(), Counter()
        """By kind, and by partition."""
        self._locks = defaultdict(asyncio.Lock)
        """One fault at a time on each part: a cluster must keep most of its nodes."""
        broker = {self.kill_a_leader: 2, self.cut_a_node_off: 1} if fleet.links else {self.kill_nats: 3}
        self._shares = broker | {
            self.kill_a_worker: 6,
            self.kill_another_service: 4,
            self.pause_a_worker: 2,
            self.stop_a_service: 1,
            self.stop_postgres: 1,
            self.fail_the_model: 5,
            self.limit_the_model: 2,
            self.fail_the_chat_app: 1,
        }

    @property
    def kinds(self):
        return [fault.__name__ for fault in self._shares]

    async def strike(self, is_over):
        """Two faults at a time, in random order. Every 25 have each kind in its share."""
        deck = []

        async def keep_striking():
            while not is_over():
                await asyncio.sleep(self._random.uniform(0.3, 1.2))
                if not deck:
                    deck.extend(self._random.sample([*self._shares], counts=[*self._shares.values()], k=25))
                await (fault := deck.pop())()
                self.struck[fault.__name__] += 1

        async with asyncio.TaskGroup() as group:
            for _ in range(2):
                group.create_task(keep_striking())

    async def kill_a_worker(self):
        async with self._one_of("coordinator", "specialists") as process:
            process.kill()
            self.kills.append(time.time())
            process.start()

    async def kill_another_service(self):
        async with self._one_of("gateway", "gateway", "context", "memory", "audit") as process:
            process.kill()
            process.start()

    async def pause_a_worker(self):
        async with self._one_of("coordinator", "specialists") as process:
            process.signal(signal.SIGSTOP)
            await asyncio.sleep(_PAST_THE_LEASE_S)
            process.signal(signal.SIGCONT)

    async def stop_a_service(self):
        async with self._locks[service := self._random.choice(["context", "memory"])]:
            await self._down(self._fleet.replicas[service], 3)

    async def stop_postgres(self):
        async with self._locks["postgres"]:
            self._fleet.postgres.cut()
            await asyncio.sleep(4)
            await self._fleet.postgres.open()

    async def kill_nats(self):
        async with self._locks["nats"]:
            await self._down(self._fleet.nats, self._random.uniform(0, 2))

    async def kill_a_leader(self):
        """Of each partition in turn."""
        async with self._locks["nats"]:
            partition = self.leaders_killed.total() % self._fleet.partitions
            node = (await self._fleet.leaders())[partition]
            await self._down([self._fleet.nats[node]], self._random.uniform(0, 4))
            self.leaders_killed[partition] += 1

    async def cut_a_node_off(self):
        async with self._locks["nats"]:
            node = self._random.choice([*await self._fleet.leaders(), self._random.randrange(3)])
            links = [link for ends, link in self._fleet.links.items() if node in ends]
            for link in links:
                link.cut()
            await asyncio.sleep(_PAST_THE_LEASE_S)
            for link in links:
                await link.open()

    async def fail_the_model(self):
        kind, status = self._random.choice([("status", 429), ("status", 529), ("drop", 529), ("hang", 529)])
        after = self._random.choice([None, 1]) if kind != "status" else None
        self._model.faults.append(Fault(kind, status, after_deltas=after, count=self._random.randint(1, 4)))

    async def limit_the_model(self):
        async with self._locks["the model's limit"]:
            self._model.at_once, before = self._random.randint(1, 3), self._model.rate_limited
            for _ in range(5):  # Longer, if no call has met it: another fault may be holding the turns up.
                await asyncio.sleep(3)
                if self._model.rate_limited > before:
                    break
            self._model.at_once = None

    async def fail_the_chat_app(self):
        """It turns some messages away, and takes one without saying so."""
        self._chat_app.outages += self._random.randint(1, 2)
        self._chat_app.answers_to_lose += 1

    @contextlib.asynccontextmanager
    async def _one_of(self, *services):
        """A replica whose twin is there to take over. It prefers a service that needs no waiting for."""

        def is_whole(service):
            return all(each.is_ready for each in self._fleet.replicas[service])

        service = self._random.choice([each for each in services if is_whole(each)] or services)
        async with self._locks[service]:
            async with asyncio.timeout(180):
                while not is_whole(service):  # noqa: ASYNC110 - they are other processes
                    await asyncio.sleep(0.2)
            yield self._random.choice(self._fleet.replicas[service])

    async def _down(self, processes, seconds):
        for process in processes:
            process.kill()
        await asyncio.sleep(seconds)
        for process in processes:
            process.start()
