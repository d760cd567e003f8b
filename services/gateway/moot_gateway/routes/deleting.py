"""Deleting one conversation."""

import asyncio
import contextlib

from fastapi import APIRouter

from moot_bus.errors import MootError
from moot_contracts.audit import CLEAR_DELETED, ClearDeleted
from moot_contracts.base import now
from moot_contracts.events import ConversationErased, PaymentLinkCreated, parse_event
from moot_contracts.subjects import is_sandbox
from moot_gateway.access import Anyone, Shared
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_log.conversation import Conversation
from moot_log.cursor import scan_one
from moot_log.decisions.waits import cancel_work
from moot_log.draft import Draft
from moot_log.forks import FORKED
from moot_log.projection import Checkpoint
from moot_log.state import State
from moot_log.store import Store

router = APIRouter(prefix="/v1", tags=["conversations"])

_KEPT = ("lead_recorded", "payment_recorded", "payment_link_closing", "client_noted", "client_changed")


@router.delete("/conversations/{id}", status_code=204)
async def delete_conversation(id: str, gateway: Shared, caller: Anyone) -> None:
    """For good, with its files and the facts that were saved in it. For its user, its creator, or an admin."""
    async with gateway.open(caller, id) as conversation:
        user_id = conversation.state.user_id
        if not (caller.stands_for(user_id, conversation.state.created_by) or caller.role == "admin"):
            raise HttpProblem(403, "forbidden", "Only its user or an admin can delete a conversation.")
        await _refuse_if_payable(gateway.log, conversation)
        spent_usd = await _settle_cost(gateway, conversation, caller.name)
        await _wait_until_kept(gateway.log, id)

        def bury(draft: Draft, _: str) -> None:
            if not conversation.unreadable and (_is_at_work(draft.state) or draft.state.cost_usd != spent_usd):
                raise HttpProblem(409, "conflict", "It was used meanwhile, so nothing was deleted. Try again.")
            draft.add(ConversationErased(cause="request", alone=True))

        await gateway.write(conversation, bury)
    # The audit service does both by itself when it next looks, so the deletion stands if they fail.
    with contextlib.suppress(MootError):
        await gateway.directory.remove(user_id, id)
        await gateway.bus.request(CLEAR_DELETED, ClearDeleted(conversation_id=id), id)


async def _settle_cost(gateway: Gateway, conversation: Conversation, by: str) -> float:
    """Stop its work and count what it has cost, or deleting would be a way around the daily limits."""
    for _ in range(2):  # A turn's end orders the next, for the messages that came during it.
        if _is_at_work(conversation.state) and not conversation.unreadable:
            await gateway.write(conversation, lambda draft, release: cancel_work(draft, by, release))
    if spent_usd := conversation.state.cost_usd:
        await gateway.spending.count_for_good(parse_event(await gateway.log.last_event(conversation.id)).at)
    return spent_usd


def _is_at_work(state: State) -> bool:
    return bool(state.turn or (state.crew and state.crew.tasks))


async def _refuse_if_payable(store: Store, conversation: Conversation) -> None:
    """A payment is recorded in the conversation that gave its link, so money that came later would leave no trace."""
    links: dict[str, PaymentLinkCreated] = {}
    async for record in store.read(conversation.id):
        if record["type"] == "payment_link_created" and isinstance(link := parse_event(record), PaymentLinkCreated):
            links[link.payment_id] = link
        elif record["type"] == "payment_link_settled":
            links.pop(record["paymentId"], None)
    for link in links.values():
        if (
            link.expires_at > now()
            and link.payment_id not in conversation.state.payments
            and not is_sandbox(conversation.id)
        ):
            detail = f"It has a payment link that is open until {link.expires_at:%Y-%m-%d %H:%M} UTC."
            raise HttpProblem(409, "payment_open", f"{detail} Delete it after that, or once it is paid.")


async def _wait_until_kept(store: Store, conversation_id: str) -> None:
    """A lead, a payment or a note outlives its conversation only once the follow-up service has stored its row."""
    commits = [each for each in await scan_one(store, conversation_id) if FORKED not in each.headers]
    if kept := [each for each in commits if any(record["type"] in _KEPT for record in each.records)]:
        for _ in range(50):
            if (await Checkpoint(store.bus, "records").load())[0].covers(kept[-1]):
                return
            await asyncio.sleep(0.1)
        raise HttpProblem(503, "unavailable", "The follow-up service is behind, so nothing was deleted. Try again.")
