"""The staff's list of conversations, and its search."""

import contextlib
import heapq
import itertools
import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import tables, words
from moot_audit.index.conversations import Listed
from moot_audit.index.postings import postings
from moot_audit.index.rows import client_in, contacts_of, labels_of, texts_of
from moot_audit.index.words import Need, Probe
from moot_contracts.http import Conversations, ConversationSummary, Match
from moot_contracts.search import ConversationQuery

_BEFORE, _AFTER = 30, 70
"""Bytes around a match, so that Chinese and English take about the same room."""
_MOST_MATCHES = 3


async def list_conversations(connection: AsyncConnection, query: ConversationQuery) -> Conversations:
    end, found = query.offset + query.limit, []
    if (needs := words.parse(query.q)) and query.teams != []:
        async with contextlib.aclosing(_search(connection, query, needs)) as matching:
            async for summary in matching:
                found.append(summary)
                if len(found) > end:
                    break
        found = found[query.offset :]
    else:
        found = await _latest(connection, query)
    return Conversations(conversations=found[: query.limit], next=end if len(found) > query.limit else None)


async def _latest(connection: AsyncConnection, query: ConversationQuery) -> list[ConversationSummary]:
    listing, end = tables.listing.c, query.offset + query.limit + 1
    places = select(listing.place).order_by(listing.place.desc()).limit(end)
    if query.user_id:
        places = places.where(listing.user_id == query.user_id)
        each = [places if query.teams is None else places.where((listing.team + "").in_(query.teams))]
    else:
        # Team by team: for several at once, a database would sort all that they have.
        each = [places] if query.teams is None else [places.where(listing.team == team) for team in {*query.teams}]
    latest = heapq.nlargest(end, [place for one in each for place in await connection.scalars(one)])
    return await _summaries(connection, latest[query.offset :])


async def _summaries(connection: AsyncConnection, places: list[int]) -> list[ConversationSummary]:
    listing = tables.listing.c
    rows = await connection.scalars(
        select(listing.data).where(listing.place.in_(places)).order_by(listing.place.desc())
    )
    return [Listed.model_validate_json(each).shown() for each in rows]


async def _search(
    connection: AsyncConnection, query: ConversationQuery, needs: list[Need]
) -> AsyncGenerator[ConversationSummary]:
    condition = [[frozenset[int]().union(*(probe.terms for probe in way)) for way in need] for need in needs]
    if query.teams is not None:
        condition.append([frozenset([words.term("team", team)]) for team in query.teams])
    if query.user_id:
        condition.append([frozenset([words.term("user", query.user_id)])])
    async for places in postings(connection).places(condition):
        summaries = [
            each
            for each in await _summaries(connection, places)
            if (query.teams is None or each.team in query.teams) and (query.user_id or each.user_id) == each.user_id
        ]
        contacts = await contacts_of(connection, {*map(client_in, summaries)})
        said = await texts_of(connection, [each.conversation_id for each in summaries])
        for summary in summaries:
            texts = [_Text(*each, is_label=True) for each in reversed(contacts[client_in(summary)])]
            # What the client said comes first, because that is what staff remember.
            texts += (_Text(*each) for each in sorted(said[summary.conversation_id], key=lambda one: one[0] != "user"))
            texts += (_Text(*each, is_label=True, is_prose=False) for each in labels_of(summary))
            if matches := _matches(needs, texts):
                yield summary.model_copy(update={"matches": matches})


@dataclass
class _Text:
    source: str
    text: str
    is_label: bool = False
    is_prose: bool = True

    @cached_property
    def folded(self) -> str:
        return words.fold(self.text)

    def find(self, probe: Probe) -> tuple[int, int] | None:
        if not (self.is_label if probe.is_for_labels else self.is_prose):
            return None
        if found := probe.pattern.search(self.folded):
            return found.span()
        # "ß" is "ss" in a label, which shifts what follows it.
        is_elsewhere = probe.is_for_labels and probe.pattern.search(words.fold_label(self.text))
        return (0, len(self.text)) if is_elsewhere else None


def _matches(needs: list[Need], texts: list[_Text]) -> list[Match]:
    """Nothing, unless every need is met."""
    spans: dict[int, list[tuple[int, int]]] = {}
    for need in needs:
        ways = ([_first(probe, texts) for probe in way] for way in need)
        if (met := next((way for way in ways if all(way)), None)) is None:
            return []
        for number, span in filter(None, met):
            spans.setdefault(number, []).append(span)
    excerpts = (
        Match(source=(source := texts[number].source), parts=[_plain(each, source) for each in parts])
        for number, found in sorted(spans.items())
        for parts in _excerpts(texts[number].text, sorted(found))
    )
    return [*excerpts][:_MOST_MATCHES]


def _first(probe: Probe, texts: list[_Text]) -> tuple[int, tuple[int, int]] | None:
    return next(((number, span) for number, text in enumerate(texts) if (span := text.find(probe))), None)


def _excerpts(text: str, spans: list[tuple[int, int]]) -> list[list[str]]:
    """Matches that are near each other share one."""
    groups: list[list[int]] = []
    for start, end in spans:
        if groups and start <= groups[-1][-1]:
            groups[-1][-1] = max(groups[-1][-1], end)
        elif groups and start - groups[-1][-1] < _BEFORE:
            groups[-1] += start, end
        else:
            groups.append([start, end])
    return [_cut(text, edges) for edges in groups]


def _cut(text: str, edges: list[int]) -> list[str]:
    before, after = text[: edges[0]], text[edges[-1] :]
    if len(before.encode()) > _BEFORE:
        before = "…" + re.sub("^[A-Za-z]+ ", "", before.encode()[-_BEFORE:].decode(errors="ignore"))
    if len(after.encode()) > _AFTER:
        after = re.sub(" [A-Za-z]+$", "", after.encode()[:_AFTER].decode(errors="ignore")) + "…"
    return [before, *(text[start:end] for start, end in itertools.pairwise(edges)), after]


def _plain(part: str, source: str) -> str:
    """On one line, and for an answer without Markdown's marks."""
    return re.sub(r"\s+", " ", re.sub(r"\*\*|(?<=\n)(?:_|#+ )", "", part) if source == "answer" else part)
