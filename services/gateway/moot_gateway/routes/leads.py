"""The users who agreed to be contacted."""

from fastapi import APIRouter, Response

from moot_contracts.business import Leads
from moot_gateway.access import Shared, Staff
from moot_gateway.business.leads import as_csv, read_leads

router = APIRouter(prefix="/v1", tags=["business"])


@router.get("/leads", response_model_exclude_none=True)
async def list_leads(gateway: Shared, caller: Staff, team: str | None = None) -> Leads:
    """Each with the user's profile and latest assessment."""
    return Leads(leads=await read_leads(gateway.bus, team))


@router.get("/leads.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_leads(gateway: Shared, caller: Staff, team: str | None = None) -> Response:
    """The same for a spreadsheet."""
    headers = {"Content-Disposition": 'attachment; filename="leads.csv"', "Cache-Control": "no-store"}
    return Response(as_csv(await read_leads(gateway.bus, team)), media_type="text/csv", headers=headers)
