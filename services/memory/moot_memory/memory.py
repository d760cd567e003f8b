"""Save, recall and forget what is known about a user. Writes go to NATS; reads come from the SQL copy."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from weakref import WeakValueDictionary

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.versions import read_version
from moot_contracts.base import now
from moot_contracts.requests import SAVE_FACTS, Fact, Facts, ForgetFacts, RecallFacts, SaveFacts
from moot_contracts.subjects import key_of
from moot_memory.projection import TABLE, Projection

MAX_FACTS = 500
MAX_FACT_BYTES = 8_000
MAX_ASSESSMENT_BYTES = 100_000
MAX_USER_BYTES = 400_000
"""All that is kept about one user must fit in one reply."""
_SEARCHED_CHARACTERS = 2000


class Memory:
    def __init__(self, bus: Bus, projection: Projection) -> None:
        self._bus, self._table, self._projection = bus, bus.table(TABLE), projection
        self._writing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._preparing: asyncio.Task[object] | None = None

    async def prepare_once_there_are_facts(self) -> None:
        await self._projection.has_facts.wait()
        await asyncio.wait([self._prepare()])

    def _prepare(self) -> asyncio.Task[object]:
        """Loads the dictionaries of a search, which take 45 MB, and would use up the first recall's time."""
        self._preparing = self._preparing or self._bus.spawn(asyncio.to_thread(best_matches, "記憶 memory", [], 1))
        return self._preparing

    async def save(self, request: SaveFacts) -> Facts:
        """Returns the facts as they were saved. If one is refused, nothing changes."""
        user = key_of(request.user_id)
        origin = request.model_dump(include={"origin", "conversation_id", "by"}, by_alias=False) | {"saved_at": now()}
        facts = list({new.key: Fact.model_validate(dict(new) | origin) for new in request.facts}.values())
        async with self._writing.setdefault(user, asyncio.Lock()):
            before = await self._projection.facts(user)
            known = {fact.key: fact for fact in before}
            changed = set()
            for fact in facts:
                if old := known.pop(fact.key, None):
                    fact.depends_on = old.depends_on if fact.depends_on is None else fact.depends_on
                if old is None or old.text != fact.text:
                    changed.add(fact.key)
            check_room(before, facts)
            # First, so that a crash cannot leave one beside the value that outdates it.
            outdated = [known[key] for key in dependents(changed, known.values())]
            await self._delete(f"{user}.{key_of(fact.key)}" for fact in outdated if fact.kind != "assessment")
            kept = (fact for fact in outdated if fact.kind == "assessment" and not fact.outdated)
            await self._put(user, (fact.model_copy(update={"outdated": True}) for fact in kept))
            await self._put(user, facts)
        if not self._prepare().done():
            await asyncio.wait([self._prepare()], timeout=SAVE_FACTS.timeout_s / 3)
        return Facts(facts=facts)

    async def recall(self, request: RecallFacts) -> Facts:
        facts = await self._projection.facts(key_of(request.user_id))
        facts = [fact for fact in facts if request.kinds is None or fact.kind in request.kinds]
        facts = [fact for fact in facts if request.with_outdated or not fact.outdated]
        if facts and request.query and request.query.strip():
            facts = await asyncio.to_thread(best_matches, request.query, facts, request.limit)
        return Facts(facts=facts[: request.limit])

    async def forget(self, request: ForgetFacts) -> Facts:
        """Returns the facts that were forgotten."""
        user = key_of(request.user_id)
        async with self._writing.setdefault(user, asyncio.Lock()):
            facts = await self._projection.facts(user)
            asked = {*(request.keys or ())}
            # An outdated one may quote a fact that is gone, and that the user can therefore no longer name.
            asked |= {fact.key for fact in facts if fact.outdated and asked}
            named = {f"{user}.{key_of(key)}" for key in asked | dependents(asked, facts)}
            # By NATS's own rows, which include any that this release cannot read.
            _, rows = await read_version(self._bus, TABLE, f"{user}.*")
            keys = {row.key for row in rows if row.value is not None and (request.keys is None or row.key in named)}
            await self._delete(keys)
            await self._projection.copy(user)
        await self._projection.database.scrub(for_good=request.erase)
        return Facts(facts=[fact for fact in facts if f"{user}.{key_of(fact.key)}" in keys and not fact.outdated])

    async def _put(self, user: str, facts: Iterable[Fact]) -> None:
        await asyncio.gather(*(self._table.put(f"{user}.{key_of(fact.key)}", fact.encode()) for fact in facts))

    async def _delete(self, keys: Iterable[str]) -> None:
        await asyncio.gather(*map(self._table.delete, keys))


def dependents(keys: set[str], facts: Collection[Fact]) -> set[str]:
    """The keys of the facts that depend on these, directly or through others."""
    found: set[str] = set()
    while keys := {fact.key for fact in facts if keys.intersection(fact.depends_on or ())} - found:
        found |= keys
    return found


def best_matches(query: str, facts: list[Fact], limit: int) -> list[Fact]:
    from moot_search.index import rank

    texts = [f"{fact.key}: {fact.text}"[:_SEARCHED_CHARACTERS] for fact in facts]
    return [facts[number] for number, _ in rank(query, texts, limit)]


def check_room(known: Sequence[Fact], new: Sequence[Fact]) -> None:
    """Raises Refused unless all the new facts can be saved."""
    for fact in new:
        if fact.as_json().get("value") is None:
            raise Refused("invalid_request", f"the fact {fact.key!r} has no value: to remove a fact, forget it")
        limit = MAX_ASSESSMENT_BYTES if fact.kind == "assessment" else MAX_FACT_BYTES
        if (size := len(fact.encode())) > limit:
            raise Refused("too_large", f"the fact {fact.key!r} takes {size:,} bytes: shorten it to under {limit:,}")
    kept = {fact.key: fact for fact in (*known, *new)}.values()
    if len(kept) > max(MAX_FACTS, len(known)):
        raise Refused("memory_full", f"a user can have {MAX_FACTS} facts: forget some, or save under a key in use")
    if sum(len(fact.encode()) for fact in kept) > MAX_USER_BYTES:
        raise Refused("memory_full", f"a user's facts can take {MAX_USER_BYTES:,} bytes: forget or shorten some")
