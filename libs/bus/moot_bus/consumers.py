"""The durable consumers that orders are pulled from. Each exists once in every partition, under one name."""

from nats.js import api
from nats.js.errors import NotFoundError

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.service_settings import ServiceSettings
from moot_contracts import subjects
from moot_contracts.subjects import Address


def ack_wait_s() -> float:
    return ServiceSettings.read().ack_wait


async def ensure_consumer(bus: Bus, address: Address | None, name: str | None = None) -> str:
    """The one that workers at this address share. With no address, it has every commit from now on."""
    name = name or "~".join(address or ())
    config = api.ConsumerConfig(
        durable_name=name,
        filter_subject=subjects.commits(0, address),
        deliver_policy=api.DeliverPolicy.ALL if address else api.DeliverPolicy.NEW,
        ack_policy=api.AckPolicy.EXPLICIT,
        ack_wait=ack_wait_s(),
        max_ack_pending=-1,
        max_deliver=-1,
    )
    first = await bus.js.add_consumer(streams.LOG, config)
    for partition in range(1, bus.partitions.count):
        stream, own = streams.log(partition), config.evolve(filter_subject=subjects.commits(partition, address))
        if not address:
            # "Now" is when the first was made: a new partition may have commits before it has its consumer.
            try:
                since = (await bus.js.consumer_info(stream, name)).config.opt_start_time
            except NotFoundError:
                since = first.created
            own = own.evolve(deliver_policy=api.DeliverPolicy.BY_START_TIME, opt_start_time=since)
        await bus.js.add_consumer(stream, own)
    return name
