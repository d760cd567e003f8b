"""Reading the whole log, a page at a time, in the order in which it was stored."""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

import nats.errors

from moot_bus import streams
from moot_bus.errors import Unavailable
from moot_bus.reading import Stored
from moot_contracts import subjects
from moot_contracts.base import Json
from moot_log.commits import decode
from moot_log.store import Store
from moot_sql.database import Position

Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""

_PAGE_COMMITS = 1000


class Scanned(NamedTuple):
    conversation_id: str
    position: int
    records: list[Json]
    """Empty for a message that is no commit."""
    headers: dict[str, str]


def silently(done: int, total: int) -> None:
    """Progress that nobody watches."""


async def end_of_log(store: Store) -> Position:
    """Its mark is when the stream was made: one that was wiped counts its positions from 1 again."""
    try:
        info = await store.bus.js.stream_info(streams.LOG)
    except nats.errors.Error as error:
        raise Unavailable("NATS", str(error)) from error
    return Position(info.state.last_seq, f"{info.created:%Y-%m-%dT%H:%M:%S.%f}")


async def scan(store: Store, after: int, end: int, progress: Progress = silently) -> AsyncIterator[list[Scanned]]:
    """Every message after one position and up to another. No page is empty."""
    while after < end:
        page, _ = await store.bus.reader.page(streams.LOG, f"{subjects.EVENTS}.>", after, _PAGE_COMMITS)
        if not (page := [stored for stored in page if stored.position <= end]):
            break
        yield [await _read(store, stored) for stored in page]
        after = page[-1].position
        progress(after, end)


async def scan_all(store: Store, progress: Progress = silently) -> AsyncIterator[Scanned]:
    async for page in scan(store, 0, (await end_of_log(store)).sequence, progress):
        for commit in page:
            yield commit


async def scan_one(store: Store, conversation_id: str) -> list[Scanned]:
    messages = store.bus.reader.read(streams.LOG, subjects.conversation(conversation_id))
    return [await _read(store, stored) async for stored in messages]


async def _read(store: Store, stored: Stored) -> Scanned:
    conversation_id = subjects.conversation_of(stored.subject)
    records = (await decode(stored.position, stored.data, store.blobs)).records
    if not subjects.is_name(conversation_id) or not all(0 < record["seq"] < 2**63 for record in records):
        records = []
    return Scanned(conversation_id, stored.position, records, stored.headers)
