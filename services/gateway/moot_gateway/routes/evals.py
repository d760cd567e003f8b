"""Making a case of a real turn."""

from fastapi import APIRouter

from moot_contracts.evals import TurnCase
from moot_gateway.access import Admin, Shared

router = APIRouter(prefix="/v1", tags=["record"])


@router.get("/conversations/{id}/turns/{turn}/case")
async def get_turn_case(id: str, turn: str, gateway: Shared, caller: Admin) -> TurnCase:
    """The turn, by its id or its number from 1, with the history and memory that it had. Nothing is stored."""
    from moot_agents.authoring.case_from_turn import case_from_turn

    await gateway.check(caller, id)
    return await case_from_turn(gateway.log, id, turn)
