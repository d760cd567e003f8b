"""What is remembered about a user."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query

from moot_contracts.events import FactsForgotten
from moot_contracts.requests import FORGET_FACTS, RECALL_FACTS, Fact, Facts, ForgetFacts, RecallFacts
from moot_contracts.subjects import is_name, memory_owner
from moot_gateway.access import Anyone, Shared
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.draft import Draft
from moot_log.listing import saved_with

router = APIRouter(prefix="/v1/memory", tags=["memory"])

Whose = Annotated[
    str | None, Query(alias="userId", min_length=1, max_length=200, description="Absent: the caller's own.")
]


@router.get("")
async def list_facts(gateway: Shared, caller: Anyone, user_id: Whose = None) -> Facts:
    """Newest first. Staff may read any user's or, if limited to teams, what was saved in those."""
    user_id = _user(caller, user_id, caller.is_staff)
    found = await gateway.bus.request(RECALL_FACTS, RecallFacts(user_id=user_id), user_id)
    teams = None if user_id == caller.user_id else caller.teams
    return Facts(facts=await saved_with(gateway.bus, user_id, found.facts, teams))


@router.delete("")
async def forget_facts(
    gateway: Shared,
    caller: Anyone,
    key: Annotated[list[str] | None, Query(max_length=100, description="Absent: all of them.")] = None,
    user_id: Whose = None,
) -> Facts:
    """Returns the facts that were forgotten. An admin may delete any user's."""
    user_id = _user(caller, user_id, caller.role == "admin")
    if caller.is_customer:
        await gateway.limits.requests.take(caller.user_id)
    forgotten = await gateway.bus.request(FORGET_FACTS, ForgetFacts(user_id=user_id, keys=key), user_id)
    if user_id != caller.user_id:
        await _record_forgetting(gateway, caller, user_id, forgotten.facts)
    return forgotten


async def _record_forgetting(gateway: Gateway, caller: Caller, user_id: str, facts: list[Fact]) -> None:
    """In each conversation that saved one of them, unless it has been erased."""
    keys: dict[str, list[str]] = {}
    for fact in facts:
        keys.setdefault(fact.conversation_id or "", []).append(fact.key)
    for conversation_id in filter(is_name, keys):
        async with gateway.log.open(conversation_id) as conversation:
            if memory_owner(conversation.state.user_id, conversation_id) == user_id:
                event = FactsForgotten(keys=keys[conversation_id], by=caller.name)
                await gateway.write(conversation, partial(_add, event))


def _add(event: FactsForgotten, draft: Draft, _: str) -> None:
    draft.add(event)


def _user(caller: Caller, named: str | None, may_name_any: bool) -> str:
    if named not in (None, caller.user_id) and not may_name_any:
        raise HttpProblem(403, "forbidden", "This token may not name another user: leave out `userId`.")
    return named or caller.user_id
