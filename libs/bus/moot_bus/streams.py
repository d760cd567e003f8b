"""Every stream that Moot keeps. Updating one erases the fields left out, so only this module configures them."""

from collections.abc import Iterable

from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy, RePublish, StorageType, StreamConfig
from nats.js.errors import NotFoundError

from moot_bus.service_settings import ServiceSettings
from moot_bus.stream_names import LOG as LOG
from moot_bus.stream_names import log as log
from moot_contracts import subjects

BLOBS = "moot_blobs"
TABLES = (
    *("channels", "conversations", "knowledge", "memory", "records"),
    *("routes", "schedules", "snapshots", "teams", "tokens"),
)


def bucket(table: str) -> str:
    return f"moot_{table}"


def log_of(conversation_id: str) -> str:
    return log(subjects.partition_of(conversation_id))


def partition_configuration(partition: int) -> StreamConfig:
    commits = subjects.commits(partition)
    # Not compressed: after a crash, nats-server 2.15.1 can append to a compressed block, and then cannot open the
    # stream. Replicas meet that often, and a single server if it dies just as a block is full.
    return _stream(log(partition), commits).evolve(republish=RePublish(src=commits, dest=f"{subjects.LIVE}.>"))


def configurations(partitions: int = 1) -> list[StreamConfig]:
    blobs = _stream(f"OBJ_{BLOBS}", f"$O.{BLOBS}.C.>", f"$O.{BLOBS}.M.>").evolve(allow_rollup_hdrs=True)
    tables = [
        _stream(f"KV_{bucket(table)}", f"$KV.{bucket(table)}.>").evolve(max_msgs_per_subject=1, allow_rollup_hdrs=True)
        for table in TABLES
    ]
    return [*map(partition_configuration, range(partitions)), blobs, *tables]


async def create_missing(js: JetStreamContext, wanted: Iterable[StreamConfig] | None = None) -> None:
    for configuration in configurations() if wanted is None else wanted:
        if not await exists(js, str(configuration.name)):
            await js.add_stream(configuration)


async def exists(js: JetStreamContext, name: str) -> bool:
    try:
        await js.stream_info(name)
    except NotFoundError:
        return False
    return True


def _stream(name: str, *subjects: str) -> StreamConfig:
    return StreamConfig(
        name=name,
        subjects=list(subjects),
        storage=StorageType.FILE,
        num_replicas=int(ServiceSettings.read().nats_replicas),
        # When the disk is full, refuse what is new rather than drop what is old.
        discard=DiscardPolicy.NEW,
        allow_direct=True,
    )
