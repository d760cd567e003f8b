"""Who was affected: the clients whose answers rested on a passage, a document, a tool, a model or a release."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from moot_contracts.search import LIST_SOURCES, Impact, ImpactFilter, SourceKind, SourceNames, SourceQuery
from moot_gateway.access import Shared, Staff
from moot_log import impact

router = APIRouter(prefix="/v1", tags=["impact"])


class _Paged(ImpactFilter):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(50, ge=1, le=500, description="Clients, each with all their turns.")


@router.get("/impact", response_model_exclude_none=True)
async def find_impact(asked: Annotated[_Paged, Query()], gateway: Shared, caller: Staff) -> Impact:
    """Give at least one of `passage`, `document`, `tool`, `model` and `release`. A turn must fit all that are given."""
    found, end = await impact.find_impact(gateway.bus, asked, caller.teams), asked.offset + asked.limit
    following = end if end < found.client_count else None
    return found.model_copy(update={"clients": found.clients[asked.offset : end], "next": following})


@router.get("/impact.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_impact(asked: Annotated[ImpactFilter, Query()], gateway: Shared, caller: Staff) -> Response:
    """The same for a spreadsheet, whole, with one turn a row."""
    found = await impact.find_impact(gateway.bus, asked, caller.teams)
    headers = {"Content-Disposition": 'attachment; filename="impact.csv"', "Cache-Control": "no-store"}
    return Response(impact.as_csv(found, asked.timezone), media_type="text/csv", headers=headers)


@router.get("/impact/names")
async def list_impact_names(
    kind: SourceKind, gateway: Shared, caller: Staff, q: Annotated[str, Query(max_length=2000)] = ""
) -> SourceNames:
    """Up to 100 names of this kind that answers have rested on, and that contain `q`."""
    return await gateway.bus.request(LIST_SOURCES, SourceQuery(kind=kind, q=q, teams=caller.teams), caller.user_id)
