"""The firm's name, colour and notice, and a visitor's acceptance of that notice."""

from fastapi import APIRouter, Response

from moot_contracts.events import NoticeAccepted
from moot_contracts.http import AcceptedNotice, Site
from moot_gateway.access import Anyone, Shared
from moot_gateway.problems import HttpProblem
from moot_log.draft import Draft

router = APIRouter(prefix="/v1", tags=["site"])


@router.get("/site", response_model_exclude_none=True)
async def get_site(gateway: Shared, response: Response) -> Site:
    """It takes no token, and any site may read it."""
    response.headers["Access-Control-Allow-Origin"] = "*"
    return gateway.presentation.site


@router.post("/conversations/{id}/notice", status_code=204)
async def accept_notice(id: str, body: AcceptedNotice, gateway: Shared, caller: Anyone) -> None:
    """Recorded once in a conversation, with the text that was shown."""

    def rule(draft: Draft, _: str) -> None:
        if caller.user_id != draft.state.user_id:
            raise HttpProblem(403, "forbidden", "Only the user can accept the notice.")
        if not draft.state.notice_accepted:
            draft.add(NoticeAccepted(notice=body.notice))

    async with gateway.open(caller, id) as conversation:
        await gateway.write(conversation, rule)
