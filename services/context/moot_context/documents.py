"""Where a team's documents come from: its own folder, and the table of those that were added."""

import asyncio
import contextlib
import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_context.parser_process import Parsed, Parser
from moot_context.saved_index import Readings, save_readings, saved_readings
from moot_contracts.base import new_id, now
from moot_contracts.requests import Document
from moot_contracts.subjects import key_of, token
from moot_contracts.text import clean
from moot_log.blobs import Blobs
from moot_search.decoding import DocumentError, Unreadable
from moot_search.documents import find_aliases, find_documents, load_file, read_aliases
from moot_search.sections import DAY, Passage

logger = logging.getLogger("moot.context")

TABLE = "knowledge"
"""`<team>.<key_of(name)>` = an Entry."""

_PASSAGES = TypeAdapter(list[Passage])


class Entry(Document):
    blob: str
    """Its passages, as JSON."""


class Loaded(NamedTuple):
    document: Document
    passages: Sequence[Passage] = ()


class _Remembering:
    def __init__(self, parser: Parser, earlier: Readings) -> None:
        self._parser, self._earlier = parser, earlier
        self.read: Readings = {}

    async def parse(self, file_name: str, data: bytes) -> Parsed:
        key = file_name, hashlib.sha256(data).digest()
        self.read[key] = self._earlier.get(key) or await self._parser.parse(file_name, data)
        return self.read[key]


async def read_bundled(folder: Path, parser: Parser) -> tuple[list[Loaded], list[list[str]]]:
    """As `read_folder`, and logs the warnings. Files that an earlier start has parsed need no parser."""
    earlier = await asyncio.to_thread(saved_readings, folder)
    loaded, aliases = await read_folder(folder, remembering := _Remembering(parser, earlier))
    if remembering.read.keys() != earlier.keys():
        await asyncio.to_thread(save_readings, folder, remembering.read)
    for document, _ in loaded:
        for warning in document.warnings:
            logger.warning("%s: %s", folder / document.name, warning)
    return loaded, aliases


async def read_folder(folder: Path, parser: Parser | _Remembering) -> tuple[list[Loaded], list[list[str]]]:
    """A team's documents and aliases. A file that cannot be read is listed with its warning, and no passages."""
    loaded, aliases = [], []
    for path in await asyncio.to_thread(lambda: find_documents([folder]) if folder.exists() else []):
        name = clean(path.relative_to(folder).as_posix())
        try:
            parsed = await parser.parse(path.name, await asyncio.to_thread(load_file, path))
        except Unreadable as error:
            parsed = Parsed(warnings=[str(error)])
        loaded.append(Loaded(_describe(name, parsed, bundled=True), parsed.passages))
    try:
        if file := find_aliases(folder):
            aliases = await asyncio.to_thread(read_aliases, file)
    except DocumentError as error:
        loaded.append(Loaded(_describe(error.path.name, Parsed(warnings=[error.cause]), bundled=True)))
    return loaded, aliases


async def store(bus: Bus, team: str, name: str, parsed: Parsed) -> Document:
    document = _describe(name, parsed, bundled=False)
    # A blob of its own even when the content is the same, so that no other writer can be about to delete it.
    blob = await Blobs(bus).put(new_id("knowledge"), _PASSAGES.dump_json(parsed.passages, exclude_defaults=True))
    await _replace(bus, team, name, Entry(**dict(document), blob=blob))
    return document


async def remove(bus: Bus, team: str, name: str) -> Document | None:
    entry = await _replace(bus, team, name, None)
    return _public(entry) if entry else None


async def load(bus: Bus, entry: Entry) -> Loaded:
    try:
        return Loaded(_public(entry), _PASSAGES.validate_json(await Blobs(bus).get(entry.blob)))
    except (Refused, ValueError):
        lost = {"passages": 0, "warnings": ["its text is missing from NATS. Add it again"]}
        return Loaded(_public(entry).model_copy(update=lost))


async def _replace(bus: Bus, team: str, name: str, new: Entry | None) -> Entry | None:
    replaced: list[bytes | None] = []

    def change(old: bytes | None) -> bytes | None:
        replaced.append(old)
        return new.encode() if new else None

    await bus.table(TABLE).update(f"{token(team)}.{key_of(name)}", change)
    if replaced[-1] is None:
        return None
    entry = Entry.model_validate_json(replaced[-1])
    with contextlib.suppress(Unavailable):
        await Blobs(bus).delete(entry.blob)
    return entry


def _public(entry: Entry) -> Document:
    return Document.model_validate(dict(entry))


def _describe(name: str, parsed: Parsed, *, bundled: bool) -> Document:
    return Document(
        name=name,
        passages=len(parsed.passages),
        bundled=bundled,
        added_at=None if bundled else now(),
        date=max((p.date for p in parsed.passages if DAY.fullmatch(p.date)), default=None),
        review_after=min((p.review_after for p in parsed.passages if DAY.fullmatch(p.review_after)), default=None),
        warnings=parsed.warnings,
    )
