"""The names of the log's streams. Apart from `streams`, so that the launcher does not import a NATS client."""

LOG = "MOOT_LOG"


def log(partition: int) -> str:
    return f"{LOG}_{partition}" if partition else LOG
