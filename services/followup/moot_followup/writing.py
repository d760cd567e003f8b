"""How the follow-up service writes to a conversation, and what it says there."""

import asyncio
from collections.abc import Callable

from moot_bus.errors import Unavailable
from moot_log.conversation import Conversation
from moot_log.decisions.releases import keep_releases
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.state import State

_WRITE_TIMEOUT_S = 10


async def write(
    log: Log, conversation: Conversation, rule: Callable[[Draft, str], object], *, moves: bool = False
) -> None:
    """The rule is given the draft, and the release that a new turn would go to. `moves`: it changes a run's release."""

    def routed(draft: Draft) -> None:
        rule(draft, log.bus.routes.release("coordinator", conversation.id, draft.state.team))
        if not moves:
            keep_releases(draft, log.bus.routes)

    try:
        async with asyncio.timeout(_WRITE_TIMEOUT_S):
            await conversation.write(routed)
    except TimeoutError as error:
        raise Unavailable("NATS") from error


def notice(state: State, key: str, **fields: str) -> str:
    """A sentence in the user's language."""
    # Imported here, because the language tables are large and most stacks never need them here.
    from moot_agents.language import user_language
    from moot_agents.phrases import phrase

    return phrase(key, user_language(state), **fields)
