"""A conversation whose holder can no longer sign in waits for a person again."""

import asyncio
import logging

from moot_bus.errors import MootError
from moot_contracts.http_console import OpenHandover
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_log.decisions.people import reopen_handover

logger = logging.getLogger("moot.gateway")

_EVERY_S = 5
_TIMEOUT_OF_A_GONE_TEAM_S = 600


async def keep_reopening(gateway: Gateway) -> None:
    """Nothing tells a gateway that a token has expired, or that `moot token revoke` has removed it."""
    while True:
        await asyncio.sleep(_EVERY_S)
        await reopen_abandoned(gateway)


async def reopen_abandoned(gateway: Gateway) -> None:
    """What fails is left for the next round."""
    try:
        held = await gateway.waiting.held()
        # Read second, so that whoever has just taken a conversation is among them.
        staff = await gateway.tokens.staff() if held else []
    except MootError:
        return
    for each in held:
        if not any(member.name == each.taken_by and member.has_team(each.team) for member in staff):
            try:
                await _reopen(gateway, each)
            except (MootError, HttpProblem) as error:
                logger.warning("not reopened yet: %s", error, extra={"conversation_id": each.conversation_id})


async def _reopen(gateway: Gateway, held: OpenHandover) -> None:
    team = await gateway.teams.find(held.team, held.conversation_id)
    timeout_s = team.handover_timeout_s if team else _TIMEOUT_OF_A_GONE_TEAM_S
    async with gateway.log.open(held.conversation_id) as conversation:
        await gateway.write(conversation, lambda draft, _: reopen_handover(draft, held.taken_by, timeout_s))
