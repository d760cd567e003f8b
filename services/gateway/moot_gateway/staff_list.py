"""The staff's list of conversations: from the audit service's index, or without it from the gateway's own copy."""

import asyncio
from datetime import datetime

from moot_bus.errors import MootError
from moot_contracts.http import Conversations, ConversationSummary
from moot_contracts.search import LIST_CONVERSATIONS, ConversationQuery
from moot_gateway.gateway import Gateway
from moot_log.store import Store


async def staff_list(gateway: Gateway, query: ConversationQuery) -> Conversations:
    try:
        return await gateway.bus.request(LIST_CONVERSATIONS, query, "")
    except MootError:
        listed = await gateway.directory.listed(
            query.user_id,
            query.q,
            sandboxes=not query.q.strip(),
            keep=lambda each: query.teams is None or each.team in query.teams,
            most=(end := query.offset + query.limit) + 1,
        )
    page = listed[query.offset : end]
    await asyncio.gather(*(_add_activity(gateway.log, each) for each in page))
    return Conversations(conversations=page, next=end if end < len(listed) else None, reduced=True)


async def _add_activity(store: Store, summary: ConversationSummary) -> None:
    """The last event can show that a turn runs, but not what else is open. So there is no `status`."""
    if last := await store.last_event(summary.conversation_id):
        summary.updated_at = datetime.fromisoformat(last["at"])
        waiting = last["type"] == "user_message" and last.get("startsWork", False)
        is_step = "turnId" in last and "runId" in last
        summary.running = waiting or (is_step and last["type"] not in ("end", "run_suspended"))
