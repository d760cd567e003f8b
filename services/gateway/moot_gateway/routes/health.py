"""Probes, and the whole stack's metrics for Prometheus."""

from collections.abc import Iterable
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from moot_bus.bus import Bus
from moot_bus.metrics import gather
from moot_contracts.http import Health
from moot_gateway.access import Shared, bearer_token
from moot_gateway.problems import HttpProblem
from moot_log.cursor import consumer_progress

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def health() -> Health:
    """The process is up."""
    return Health()


@router.get("/readyz")
async def readiness(gateway: Shared) -> Health:
    """200 once a turn can be served."""
    missing = [service for service in ("coordinator", "specialists") if not gateway.roster.workers(service)]
    if not gateway.bus.client.is_connected:
        missing = ["NATS"]
    if missing:
        raise HttpProblem(503, "not_ready", f"Waiting for: {', '.join(missing)}.")
    return Health()


_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_PROXIED = ("forwarded", "x-forwarded-for", "x-real-ip", "via")


@dataclass
class _Gathered(Collector):
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def get_metrics(request: Request, gateway: Shared) -> Response:
    """Those of every live process. It needs an admin's token, except from this machine with no proxy between."""
    if not _is_local(request) and (await gateway.identify(bearer_token(request))).role != "admin":
        raise HttpProblem(403, "forbidden", "This needs a token with the role admin or auditor.")
    workers = gateway.roster.workers()
    live = GaugeMetricFamily("moot_workers", "Live processes.", labels=("service", "release"))
    for service, release in sorted({(worker.service, worker.release) for worker in workers}):
        live.add_metric((service, release), len(gateway.roster.workers(service, release)))
    orders = await order_gauges(gateway.bus)
    families = await gather(gateway.bus.client, len({(worker.host, worker.pid) for worker in workers}))
    return Response(generate_latest(_Gathered([live, *orders, *families])), media_type=CONTENT_TYPE_LATEST)


async def order_gauges(bus: Bus) -> list[Metric]:
    labels = "service", "release", "team"
    orders = GaugeMetricFamily("moot_orders", "Orders waiting or in hand.", labels=labels)
    waiting = GaugeMetricFamily("moot_orders_waiting", "Orders that no worker has been given yet.", labels=labels)
    for name, progress in (await consumer_progress(bus)).items():
        if len(address := name.split("~")) == 3:
            orders.add_metric(address, progress.unacknowledged)
            waiting.add_metric(address, progress.waiting)
    return [orders, waiting]


def _is_local(request: Request) -> bool:
    """The name counts too: a web page can make its own name lead to this machine."""
    if request.client is None or any(name in request.headers for name in _PROXIED):
        return False
    return request.client.host in _LOOPBACK and request.url.hostname in _LOOPBACK
