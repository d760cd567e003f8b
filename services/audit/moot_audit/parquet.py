"""Writing events out as a Parquet table, for DuckDB, pandas or a warehouse. It needs the extra `parquet`."""

import contextlib
import io
from collections.abc import AsyncIterator
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import to_json

from moot_audit.exporting import Selection, Warn, selected_events
from moot_contracts.base import Json
from moot_log.cursor import Progress
from moot_log.store import Store

_TEXTS = ("id", "conversationId", "userId", "team", "type", "turnId", "runId", "agentName", "toolName", "content")
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(_TEXTS, pa.string()),
        "seq": pa.int64(),
        "at": pa.timestamp("us", "UTC"),
        "costUsd": pa.float64(),
        "copied": pa.bool_(),
        "data": pa.json_(),
    }
)
_GROUP_BYTES = 32 << 20


async def as_parquet(store: Store, selection: Selection, progress: Progress, warn: Warn) -> AsyncIterator[bytes]:
    """One event a row. `data` is the whole event, and the other columns save looking into it."""
    written = io.BytesIO()
    rows: list[Json] = []
    size = 0
    with pq.ParquetWriter(written, _SCHEMA, compression="zstd") as writer:
        async for record, about in selected_events(store, selection, progress, warn):
            rows.append(_row(record, about))
            if (size := size + len(rows[-1]["data"])) > _GROUP_BYTES:
                writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
                rows, size = [], 0
                yield written.getvalue()
                written.seek(0)
                written.truncate()
        writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
    yield written.getvalue()


def _row(record: Json, about: Json) -> Json:
    """A field of the wrong type, as an imported event may have, stays in `data` alone."""
    known = record | about
    row: Json = {name: known[name] for name in _TEXTS if isinstance(known.get(name), str)}
    if type(cost := record.get("costUsd")) in (int, float):
        row["costUsd"] = cost
    with contextlib.suppress(ValueError):
        row["at"] = datetime.fromisoformat(str(record.get("at")))
    return row | {"seq": record["seq"], "copied": about["copied"], "data": to_json(record).decode()}
