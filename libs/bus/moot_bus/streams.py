"""Every stream that Moot keeps. Updating one erases the fields left out, so only this module configures them."""

from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy, RePublish, StorageType, StoreCompression, StreamConfig
from nats.js.errors import NotFoundError

from moot_bus.service_settings import ServiceSettings
from moot_contracts import subjects

LOG = "MOOT_LOG"
BLOBS = "moot_blobs"
TABLES = (
    *("channels", "conversations", "knowledge", "memory", "records"),
    *("routes", "schedules", "snapshots", "teams", "tokens"),
)


def bucket(table: str) -> str:
    return f"moot_{table}"


def configurations() -> list[StreamConfig]:
    def stream(name: str, *subjects: str) -> StreamConfig:
        return StreamConfig(
            name=name,
            subjects=list(subjects),
            storage=StorageType.FILE,
            num_replicas=int(ServiceSettings.read().nats_replicas),
            # When the disk is full, refuse what is new rather than drop what is old.
            discard=DiscardPolicy.NEW,
            allow_direct=True,
        )

    log = stream(LOG, f"{subjects.EVENTS}.>").evolve(
        republish=RePublish(src=f"{subjects.EVENTS}.>", dest=f"{subjects.LIVE}.>"),
        # Of full blocks on disk: readers still get plain JSON, and deleting a message still overwrites it.
        compression=StoreCompression.S2,
    )
    blobs = stream(f"OBJ_{BLOBS}", f"$O.{BLOBS}.C.>", f"$O.{BLOBS}.M.>").evolve(allow_rollup_hdrs=True)
    tables = [
        stream(f"KV_{bucket(table)}", f"$KV.{bucket(table)}.>").evolve(max_msgs_per_subject=1, allow_rollup_hdrs=True)
        for table in TABLES
    ]
    return [log, blobs, *tables]


async def create_missing(js: JetStreamContext) -> None:
    for configuration in configurations():
        try:
            await js.stream_info(str(configuration.name))
        except NotFoundError:
            await js.add_stream(configuration)
