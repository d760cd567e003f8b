"""Choosing a conversation's id, and with it its partition."""

import secrets

from moot_contracts.base import new_id
from moot_contracts.subjects import in_partition, key_of
from moot_log.store import Store


def fresh_id(store: Store, kind: str = "conv") -> str:
    return in_partition(new_id(kind), secrets.randbelow(store.bus.partitions.count))


async def id_for(store: Store, name: str) -> str:
    """The id of the conversation that a name always leads to, such as a chat app's contact's. It may not exist yet."""
    *earlier, latest = (in_partition(name, each) for each in homes(name, store.bus.partitions.count))
    for conversation_id in earlier:
        if await store.last_position(conversation_id):
            return conversation_id
    return latest


def homes(name: str, partitions: int) -> list[int]:
    """The partitions that a name has led to as the log grew to this many.

    The n-th takes over one name in n, so the last of these is evenly spread, and there are fewer than four on average.
    """
    return [each for each in range(partitions) if int(key_of(f"{name} {each}"), 16) % (each + 1) == 0]
