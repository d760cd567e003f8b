"""The context blocks that a turn starts with: facts and passages, as text within a token budget."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Mapping, Sequence
from typing import TypeVar

from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.versions import Version, version_of
from moot_context.knowledge import Knowledge
from moot_contracts.requests import (
    RECALL_FACTS,
    BuildContext,
    ContextBlocks,
    Fact,
    FactKind,
    Passage,
    RecallFacts,
    SearchKnowledge,
)
from moot_contracts.subjects import key_of
from moot_contracts.text import estimate_tokens

_KEPT = 1000
T = TypeVar("T")

_FROM_MEMORY = {"profile", "assessment", "memories", "activity"}
_MEMORY_KINDS: list[FactKind] = ["goal", "preference", "note"]
_MEMORIES, _ORDERS, _PASSAGES = 8, 10, 3
_QUERY_CHARACTERS = 2000
# Under the caller's timeout, so that one slow source does not cost it the others.
_PATIENCE_S = 1.5

NEVER_CUT = ("time", "state", "profile")
PRIORITY = (*NEVER_CUT, "assessment", "memories", "knowledge", "activity", "device")
_CUT = " [cut]"


class Recall:
    """The memory service's answers, cached for as long as the user's facts in NATS stay the same."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._answers: OrderedDict[bytes, tuple[Version, list[Fact]]] = OrderedDict()

    async def __call__(self, request: RecallFacts) -> list[Fact]:
        version = await version_of(self._bus, "memory", f"{key_of(request.user_id)}.*")
        kept = self._answers.pop(question := request.encode(), None)
        if kept is None or kept[0] != version:
            kept = version, (await self._bus.request(RECALL_FACTS, request, sticky=request.user_id)).facts
        self._answers[question] = kept
        if len(self._answers) > _KEPT:
            self._answers.popitem(last=False)
        return kept[1]


async def build_context(recall: Recall, knowledge: Knowledge, request: BuildContext) -> ContextBlocks:
    query, unavailable = request.query[:_QUERY_CHARACTERS].strip(), set()

    async def known() -> list[Fact]:
        return await recall(RecallFacts(user_id=request.user_id)) if _FROM_MEMORY & {*request.kinds} else []

    async def matching() -> list[Fact]:
        asked = RecallFacts(user_id=request.user_id, query=query, kinds=_MEMORY_KINDS, limit=_MEMORIES)
        return await recall(asked) if query and "memories" in request.kinds else []

    async def relevant() -> list[Passage]:
        if not query or "knowledge" not in request.kinds:
            return []
        asked = SearchKnowledge(team=request.team, query=query, limit=_PASSAGES)
        return worth_sending((await knowledge.search(asked, _PATIENCE_S - 0.3)).passages)

    async def from_source(source: str, fetching: Awaitable[list[T]]) -> list[T]:
        try:
            async with asyncio.timeout(_PATIENCE_S):
                return await fetching
        except (MootError, TimeoutError):
            unavailable.add(source)
            return []

    facts, matches, passages = await asyncio.gather(
        from_source("memory", known()), from_source("memory", matching()), from_source("knowledge", relevant())
    )

    def newest(*kinds: FactKind) -> list[Fact]:
        return [fact for fact in facts if fact.kind in kinds]

    found = {
        "profile": sorted(map(fact_line, newest("profile"))),
        "assessment": [assessment_text(fact, request.max_tokens) for fact in newest("assessment")[:1]],
        "memories": [fact_line(fact) for fact in matches or newest(*_MEMORY_KINDS)[:_MEMORIES]],
        "knowledge": [passage_text(passage) for passage in passages],
        "activity": [fact_line(fact) for fact in newest("order")[:_ORDERS]],
    }
    items = {kind: [request.given.get(kind, ""), *found.get(kind, [])] for kind in request.kinds}
    blocks = fit(items, request.max_tokens)
    sent = [each.for_the_log() for each in passages if passage_text(each) in blocks.get("knowledge", "")]
    return ContextBlocks(blocks=blocks, unavailable=sorted(unavailable), passages=sent)


def fact_line(fact: Fact) -> str:
    """One line, so that a value cannot pose as another fact."""
    return " ".join(f"- {fact.key}{_giver(fact)}: {fact.text}".split())


def _giver(fact: Fact) -> str:
    return f" (from {fact.by}, not from the user)" if fact.by else ""


def assessment_text(fact: Fact, max_tokens: int) -> str:
    """At most half of the budget, or a long one would leave no room for memories and knowledge."""
    text = f"Made on {fact.saved_at:%Y-%m-%d}{_giver(fact)}:\n{fact.text}"
    if estimate_tokens(text) <= max_tokens // 2:
        return text
    while text and (over := estimate_tokens(text + _CUT) - max_tokens // 2) > 0:
        text = text[:-over]
    return text and text + _CUT


def worth_sending(passages: Sequence[Passage]) -> list[Passage]:
    """Nobody asked for these passages, and each stays in the history. So an invented example is sent only when an agent
    searches, and a web page is quoted in one language only: that of its best passage."""
    rules = [each for each in passages if each.relevant and each.status != "illustration"]
    language_of = {each.url: each.language for each in reversed(rules) if each.url}
    return [each for each in rules if language_of.get(each.url, each.language) == each.language]


def passage_text(passage: Passage) -> str:
    """The audit service reads this form back from the log."""
    names = ("applies_to", "source", "url", "date", "status")
    citation = [f"{name}: {value}" for name in names if (value := getattr(passage, name))]
    return f"## {passage.title or passage.source}\n{passage.text}\n({'; '.join(citation)})"


def fit(items: Mapping[str, Sequence[str]], max_tokens: int) -> dict[str, str]:
    """Join each kind's items, best first, dropping whole items from the end of the lowest kind until all fit."""
    kinds = [*(kind for kind in PRIORITY if kind in items), *sorted(items.keys() - set(PRIORITY))]
    blocks: dict[str, str] = {}
    left = max_tokens
    for kind in kinds:
        wanted = [item for item in items[kind] if item.strip()]
        kept = len(wanted)
        while kind not in NEVER_CUT and kept and estimate_tokens("\n".join(wanted[:kept])) > left:
            kept -= 1
        if kept:
            blocks[kind] = "\n".join(wanted[:kept])
            left -= estimate_tokens(blocks[kind])
        if kept < len(wanted):
            break
    return blocks
