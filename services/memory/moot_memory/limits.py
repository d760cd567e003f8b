"""How much is kept about one user: all of it must fit in one reply."""

from collections.abc import Sequence

from moot_bus.errors import Refused
from moot_contracts.requests import Fact

MAX_FACTS = 500
MAX_FACT_BYTES = 8_000
MAX_ASSESSMENT_BYTES = 100_000
MAX_USER_BYTES = 400_000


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
