"""Each team's knowledge: its documents, their index, and the requests that search and change them."""

import asyncio
import contextlib
from collections.abc import Mapping
from pathlib import Path

from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_bus.versions import Version, read_version, version_of
from moot_context.documents import TABLE, Entry, Loaded, load, read_bundled, remove, store
from moot_context.parser_process import Parser
from moot_context.saved_index import index_of
from moot_contracts.requests import (
    SEARCH_KNOWLEDGE,
    AddDocument,
    Document,
    Documents,
    ListDocuments,
    Passage,
    Passages,
    RemoveDocument,
    SearchKnowledge,
)
from moot_contracts.search import DocumentQuery, DocumentTitles
from moot_log.blobs import Blobs
from moot_search import sections
from moot_search.decoding import Unreadable
from moot_search.passage_index import Hit, PassageIndex

_POLL_S = 1
_PAGE = 150


def as_reply(hit: Hit, document: str = "") -> Passage:
    score, confidence = round(hit.score, 4), None if hit.confidence is None else round(hit.confidence, 2)
    return Passage(**vars(hit.passage), score=score, relevant=hit.relevant, confidence=confidence, document=document)


def _documents_of(loaded: list[Loaded]) -> dict[sections.Passage, str]:
    return {passage: each.document.name for each in loaded for passage in each.passages}


class TeamKnowledge:
    def __init__(self, bus: Bus, parser: Parser, team: str, folder: Path) -> None:
        self._bus, self._parser, self._pattern, self._folder = bus, parser, f"{team}.*", folder
        self._updating = asyncio.Lock()
        self._version: Version | None = None
        self._index: PassageIndex | None = None
        self._bundled: list[Loaded] = []
        self._added: dict[str, Loaded] = {}
        self.document_of: dict[sections.Passage, str] = {}

    async def shelf(self, patience_s: float) -> PassageIndex:
        """The index with every change made so far or, if indexing those takes longer than this, the one before."""
        with contextlib.suppress(TimeoutError, Unavailable):
            async with asyncio.timeout(patience_s):
                if not await self._is_current():
                    await asyncio.shield(self._bus.spawn(self._try_update()))
        if self._index is None:
            raise Unavailable("knowledge", "it is still being indexed; try again in a moment")
        return self._index

    async def documents(self) -> list[Document]:
        await self.update()
        return [loaded.document for loaded in (*self._bundled, *self._added.values())]

    async def update(self) -> None:
        async with self._updating:
            if self._index is None:
                self._bundled, aliases = await read_bundled(self._folder, self._parser)
                passages = [passage for loaded in self._bundled for passage in loaded.passages]
                self._index = await asyncio.to_thread(index_of, self._folder, passages, aliases)
                self.document_of = _documents_of(self._bundled)
            if await self._is_current():
                return
            version, added = await self._read_added()
            if added != self._added:
                passages = [passage for loaded in (*self._bundled, *added.values()) for passage in loaded.passages]
                self._index = await asyncio.to_thread(self._index.holding, passages)
                self.document_of = _documents_of([*self._bundled, *added.values()])
            self._version, self._added = version, added

    async def _try_update(self) -> None:
        with contextlib.suppress(Unavailable):
            await self.update()

    async def _is_current(self) -> bool:
        return await version_of(self._bus, TABLE, self._pattern) == self._version

    async def _read_added(self) -> tuple[Version, dict[str, Loaded]]:
        """By blob, in the order of their names, so that replicas break ties alike."""
        while True:
            version, rows = await read_version(self._bus, TABLE, self._pattern)
            entries = sorted((Entry.model_validate_json(row.value) for row in rows if row.value), key=lambda e: e.name)
            whole = {blob: loaded for blob, loaded in self._added.items() if loaded.passages}
            added = {entry.blob: whole.get(entry.blob) or await load(self._bus, entry) for entry in entries}
            # A blob is missing when its document was replaced just now.
            if all(loaded.passages for loaded in added.values()):
                return version, added
            if await version_of(self._bus, TABLE, self._pattern) == version:
                return version, added


class Knowledge:
    def __init__(self, bus: Bus, parser: Parser, teams: Mapping[str, Path]) -> None:
        self._bus, self._parser = bus, parser
        self._teams = {team: TeamKnowledge(bus, parser, team, path / "knowledge") for team, path in teams.items()}
        self.indexed = asyncio.Event()
        """Set once every team's documents have been indexed."""

    async def search(self, request: SearchKnowledge, patience_s: float = SEARCH_KNOWLEDGE.timeout_s - 2) -> Passages:
        index = await (team := self._team(request.team)).shelf(patience_s)
        hits = index.search(request.query, request.limit, request.language)
        return Passages(passages=[as_reply(hit, team.document_of.get(hit.passage, "")) for hit in hits])

    async def titles(self, request: DocumentQuery) -> DocumentTitles:
        """How the titles of a document's passages begin. The name may leave out its folder."""
        titles, wanted = set(), f"/{request.name.casefold()}"
        for team in (each for name, each in self._teams.items() if request.team in (None, name)):
            await team.update()
            own = (passage for passage, name in team.document_of.items() if f"/{name.casefold()}".endswith(wanted))
            titles |= {each.title.partition(": ")[0] for each in own if each.title}
        return DocumentTitles(titles=sorted(titles))

    async def add(self, request: AddDocument) -> Document:
        self._team(request.team)
        data = await Blobs(self._bus).get(request.blob)
        try:
            parsed = await self._parser.parse(request.name.rpartition("/")[2], data)
        except Unreadable as error:
            raise Refused("unreadable", f"{request.name}: {error}") from error
        return await store(self._bus, request.team, request.name, parsed)

    async def list(self, request: ListDocuments) -> Documents:
        found, end = await self._team(request.team).documents(), request.offset + _PAGE
        return Documents(documents=found[request.offset : end], next=end if end < len(found) else None)

    async def remove(self, request: RemoveDocument) -> Document:
        team = self._team(request.team)
        if removed := await remove(self._bus, request.team, request.name):
            return removed
        if any(document.name == request.name for document in await team.documents()):
            raise Refused("bundled", f"{request.name} is in the team's knowledge folder: delete it there, and restart")
        raise Refused("not_found", f"{request.team} has no document {request.name!r}: see `moot kb list`")

    async def keep_fresh(self) -> None:
        """Index changes as they come, so that a search seldom has to wait for it."""
        seen = None
        while True:
            with contextlib.suppress(Unavailable):
                if (version := await version_of(self._bus, TABLE, ">")) != seen:
                    for team in self._teams.values():
                        await team.update()
                    seen = version
                    self.indexed.set()
            await asyncio.sleep(_POLL_S)

    def _team(self, team: str) -> TeamKnowledge:
        if team not in self._teams:
            raise Refused("unknown_team", f"there is no team {team!r}: use one of {', '.join(sorted(self._teams))}")
        return self._teams[team]
