"""The whole log for a reader outside Moot: every event once, from a cursor that may point inside a commit."""

import base64
import contextlib
from collections.abc import Collection
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json

from moot_bus.errors import Refused
from moot_contracts.base import Json
from moot_contracts.subjects import partition_of
from moot_log.cursor import Cursor
from moot_log.forks import FORKED
from moot_log.position import Point, Position, Scanned, end_of_log
from moot_log.store import Store

END = "end"
"""In place of a cursor: only what is stored from now on."""

_PAGE_BYTES = 4 << 20
_PAGE_COMMITS = 20_000
"""A filter that matches little still gets an answer soon, with a later cursor."""
_KNOWN_TEAMS = 10_000


class _Place(NamedTuple):
    """How far one partition has been read."""

    commit: int
    created: str
    seq: int = 0
    """The last event that was read of that commit. 0: all of them."""


_FIELDS, _PLACES = TypeAdapter(list[int | str]), TypeAdapter(list[_Place])


def _decode(cursor: str) -> list[_Place]:
    with contextlib.suppress(ValueError):
        fields = _FIELDS.validate_json(base64.urlsafe_b64decode(cursor + "=="))
        places = _PLACES.validate_python([fields[start : start + 3] for start in range(0, len(fields), 3)])
        if places and all(each.commit >= bool(each.seq) for each in places):
            return places
    raise Refused("invalid_cursor", f"this is no cursor: give an event's `cursor`, a page's `next`, or {END}")


class WholeLog:
    def __init__(self, store: Store, teams: Collection[str] = (), types: Collection[str] = ()) -> None:
        self._store, self._teams, self._types = store, teams, tuple(types)
        self._team_of: dict[str, str | None] = {}
        self._places: list[_Place] = []
        self.has_more = False

    @property
    def cursor(self) -> str:
        """After all that was read, and all that the filters left out."""
        fields = [field for place in self._places for field in place]
        return base64.urlsafe_b64encode(to_json(fields)).decode().rstrip("=")

    async def seek(self, cursor: str | None) -> None:
        """None is the start."""
        given = _decode(cursor) if cursor and cursor != END else []
        end = await end_of_log(self._store, len(given))
        self._places = [_Place(*each) for each in end.points] if cursor == END else given
        self._fit_to(end)

    async def read(self, limit: int) -> list[Json]:
        """The next events, each with the `cursor` that follows it."""
        self._fit_to(end := await end_of_log(self._store))
        starts, size, span = [*self._places], 0, _PAGE_COMMITS // len(end.points)
        events: list[Json] = []
        after = Position.of(Point(each.commit - bool(each.seq), each.created) for each in starts)
        until = Position.of(
            Point(min(last.sequence, start.commit + span), last.created)
            for start, last in zip(starts, end.points, strict=True)
        )
        async for commit in Cursor(self._store, after, of=self._types).commits(until):
            start = starts[partition := partition_of(commit.conversation_id)]
            for record in await self._wanted(commit):
                if commit.position == start.commit and record["seq"] <= start.seq:
                    continue
                if len(events) == limit or size > _PAGE_BYTES:
                    self.has_more = True
                    return events
                self._places[partition] = _Place(commit.position, start.created, record["seq"])
                events.append(await self._whole(commit, record) | {"cursor": self.cursor})
                size += len(to_json(events[-1]))
        self._places, self.has_more = [_Place(*each) for each in until.points], until != end
        return events

    def _fit_to(self, end: Position) -> None:
        """Partitions that are newer than the cursor are read from their start."""
        self._places += (_Place(0, each.created) for each in end.points[len(self._places) :])
        if len(self._places) > len(end.points) or any(
            own.created != last.created or own.commit > last.sequence
            for own, last in zip(self._places, end.points, strict=True)
        ):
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
