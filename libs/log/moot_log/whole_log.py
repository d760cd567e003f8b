"""The whole log for a reader outside Moot: every event once, from a cursor that may point inside a commit."""

import base64
import contextlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from pydantic import TypeAdapter
from pydantic_core import to_json

from moot_bus.errors import Refused
from moot_contracts.base import Json
from moot_log.cursor import Cursor, Position, Scanned, end_of_log
from moot_log.forks import FORKED
from moot_log.store import Store

END = "end"
"""In place of a cursor: only what is stored from now on."""

_PAGE_BYTES = 4 << 20
_PAGE_COMMITS = 20_000
"""A filter that matches little still gets an answer soon, with a later cursor."""
_KNOWN_TEAMS = 10_000

_CURSOR = TypeAdapter(tuple[int, str, int])


@dataclass(frozen=True)
class _Place:
    commit: int
    log: str
    seq: int = 0
    """The last event that was read of that commit. 0: all of them."""

    def encode(self) -> str:
        return base64.urlsafe_b64encode(json.dumps([self.commit, self.log, self.seq]).encode()).decode().rstrip("=")

    @classmethod
    def decode(cls, cursor: str) -> Self:
        with contextlib.suppress(ValueError):
            place = cls(*_CURSOR.validate_json(base64.urlsafe_b64decode(cursor + "==")))
            if place.commit >= bool(place.seq):
                return place
        raise Refused("invalid_cursor", f"this is no cursor: give an event's `cursor`, a page's `next`, or {END}")


class WholeLog:
    def __init__(self, store: Store, teams: Collection[str] = (), types: Collection[str] = ()) -> None:
        self._store, self._teams, self._types = store, teams, tuple(types)
        self._team_of: dict[str, str | None] = {}
        self._place = _Place(0, "")
        self.has_more = False

    @property
    def cursor(self) -> str:
        """After all that was read, and all that the filters left out."""
        return self._place.encode()

    async def seek(self, cursor: str | None) -> None:
        """None is the start."""
        last, log = (await end_of_log(self._store)).saved
        self._place = _Place(last, log) if cursor == END else _Place.decode(cursor) if cursor else _Place(0, log)
        self._check(last, log)

    async def read(self, limit: int) -> list[Json]:
        """The next events, each with the `cursor` that follows it."""
        last, log = (await end_of_log(self._store)).saved
        self._check(last, log)
        start, size = self._place, 0
        events: list[Json] = []
        until = min(last, start.commit + _PAGE_COMMITS)
        commits = Cursor(self._store, Position(start.commit - bool(start.seq), log), of=self._types)
        async for commit in commits.commits(Position(until, log)):
            for record in await self._wanted(commit):
                if commit.position == start.commit and record["seq"] <= start.seq:
                    continue
                if len(events) == limit or size > _PAGE_BYTES:
                    self.has_more = True
                    return events
                self._place = _Place(commit.position, log, record["seq"])
                events.append(await self._whole(commit, record) | {"cursor": self.cursor})
                size += len(to_json(events[-1]))
        self._place, self.has_more = _Place(until, log), until < last
        return events

    def _check(self, last: int, log: str) -> None:
        if self._place.log != log or self._place.commit > last:
            detail = "this cursor is from another log, or from before a restore: start again, and skip the ids you have"
            raise Refused("cursor_expired", detail)

    async def _wanted(self, commit: Scanned) -> list[Json]:
        records = [each for each in commit.records if not self._types or each["type"] in self._types]
        if not records or not self._teams or await self._team(commit.conversation_id) in self._teams:
            return records
        # A tombstone no longer says whose it was, and a reader that keeps a copy must hear of it.
        return [each for each in records if each["type"] == "conversation_erased"]

    async def _team(self, conversation_id: str) -> str | None:
        if conversation_id not in self._team_of:
            if len(self._team_of) == _KNOWN_TEAMS:
                self._team_of.clear()
            self._team_of[conversation_id] = (await self._store.first_event(conversation_id)).get("team")
        return self._team_of[conversation_id]

    async def _whole(self, commit: Scanned, record: Json) -> Json:
        added: Json = {"copied": True} if FORKED in commit.headers else {}
        if record["type"] == "tool_complete" and isinstance(blob := record.get("outputBlob"), str):
            with contextlib.suppress(Refused):  # It is being erased.
                added["wholeOutput"] = (await self._store.blobs.get(blob)).decode()
        return record | added
