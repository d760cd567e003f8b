"""What a model was sent."""

from typing import Annotated

from fastapi import APIRouter, Path

from moot_contracts.http_console import ModelRequest
from moot_gateway.access import Admin, Shared

router = APIRouter(prefix="/v1/conversations", tags=["record"])


@router.get("/{id}/model-calls/{seq}")
async def get_model_request(id: str, seq: Annotated[int, Path(ge=1)], gateway: Shared, caller: Admin) -> ModelRequest:
    """The request of the `model_start` at `seq`, rebuilt from the log."""
    from moot_agents.replay import request_of

    await gateway.check(caller, id)
    return ModelRequest(request=await request_of(gateway.log, id, seq))
