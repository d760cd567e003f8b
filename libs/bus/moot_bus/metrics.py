"""Prometheus metrics. Each process counts its own work, and a gateway asks them all when it is scraped."""

import asyncio
import contextlib
import functools
import os
import socket
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Generic, TypeVar

import nats.errors
import prometheus_client
from nats.aio.msg import Msg
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.parser import text_string_to_metric_families

from moot_contracts import subjects

if TYPE_CHECKING:
    from nats.aio.client import Client

M = TypeVar("M", Counter, Histogram)

MAX_VALUES = 100
"""Of one label of one metric in a process. Further values count as `other`."""

_SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300)
_WORKER = "Moot-Worker"
_PATIENCE_S = 2

prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
ProcessCollector(registry=_registry)


class _Bounded(Generic[M]):
    def __init__(self, metric: M, labels: Collection[str]) -> None:
        self._metric: M = metric
        self._seen: list[set[str]] = [set() for _ in labels]
        # Finding a series by its labels takes several times as long as adding to it.
        self._series: Callable[[tuple[str, ...]], M] = functools.lru_cache(maxsize=1000)(self._find)

    def _find(self, values: tuple[str, ...]) -> M:
        for value, seen in zip(values, self._seen, strict=True):
            if len(seen) < MAX_VALUES:
                seen.add(value)
        return self._metric.labels(*(v if v in seen else "other" for v, seen in zip(values, self._seen, strict=True)))


class Count(_Bounded[Counter]):
    def __init__(self, name: str, meaning: str, *labels: str) -> None:
        super().__init__(Counter(name, meaning, labels, registry=_registry), labels)

    def add(self, *values: str, amount: float = 1) -> None:
        self._series(values).inc(max(amount, 0))


class Seconds(_Bounded[Histogram]):
    def __init__(self, name: str, meaning: str, *labels: str) -> None:
        super().__init__(Histogram(name, meaning, labels, registry=_registry, buckets=_SECONDS), labels)

    def add(self, seconds: float, *values: str) -> None:
        self._series(values).observe(max(seconds, 0))


async def answer_scrapes(client: "Client", service: str) -> None:
    async def answer(message: Msg) -> None:
        worker = f"{service} {socket.gethostname()}:{os.getpid()}"
        await client.publish(message.reply, generate_latest(_registry), headers={_WORKER: worker})

    await client.subscribe(subjects.METRICS, cb=answer)


async def gather(client: "Client", processes: int) -> list[Metric]:
    """The metrics of every process that answers in time, labelled with its `service` and `worker`."""
    families: dict[str, Metric] = {}
    inbox = await client.subscribe(client.new_inbox())
    try:
        await client.publish(subjects.METRICS, reply=inbox.subject)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_S):
                while (processes := processes - 1) >= 0 or inbox.pending_msgs:
                    _merge(families, await inbox.next_msg(None))
    finally:
        with contextlib.suppress(nats.errors.Error):
            await inbox.unsubscribe()
    return [*families.values()]


def _merge(families: dict[str, Metric], reply: Msg) -> None:
    service, _, worker = (reply.headers or {}).get(_WORKER, "").partition(" ")
    for family in text_string_to_metric_families(reply.data.decode()):
        merged = families.setdefault(family.name, Metric(family.name, family.documentation, family.type))
        for sample in family.samples:
            merged.add_sample(sample.name, {"service": service, "worker": worker, **sample.labels}, sample.value)
