"""What a visitor is offered: the firm's name, colour and notice, and the teams."""

from fastapi import APIRouter, Response

from moot_contracts.events import NoticeAccepted
from moot_contracts.http import AcceptedNotice, Site, Teams
from moot_gateway.access import Anyone, Shared
from moot_gateway.problems import HttpProblem
from moot_log.draft import Draft
from moot_log.store import Store

router = APIRouter(prefix="/v1")


@router.get("/site", tags=["site"], response_model_exclude_none=True)
async def get_site(gateway: Shared, response: Response) -> Site:
    """It takes no token, and any site may read it."""
    response.headers["Access-Control-Allow-Origin"] = "*"
    return gateway.presentation.site


@router.post("/conversations/{id}/notice", tags=["site"], status_code=204)
async def accept_notice(id: str, body: AcceptedNotice, gateway: Shared, caller: Anyone) -> None:
    """Recorded with the text that was shown, unless that is the one last accepted in this conversation."""
    async with gateway.open(caller, id) as conversation:
        if not caller.stands_for(conversation.state.user_id, conversation.state.created_by):
            raise HttpProblem(403, "forbidden", "Only the user can accept the notice.")
        changed = conversation.state.notice_accepted and body.notice != await _last_accepted(gateway.log, id)
        if changed and caller.is_customer:
            await gateway.limits.requests.take(caller.user_id)

        def rule(draft: Draft, _: str) -> None:
            if changed or not draft.state.notice_accepted:
                draft.add(NoticeAccepted(notice=body.notice))

        await gateway.write(conversation, rule)


@router.get("/teams", tags=["teams"], response_model_exclude_none=True)
async def list_teams(gateway: Shared, caller: Anyone) -> Teams:
    """The teams that this token may use."""
    offered = await gateway.teams.offered()
    return Teams(teams=[team.model_copy(update={"schedules": None}) for team in offered if caller.may_use(team)])


async def _last_accepted(store: Store, conversation_id: str) -> str | None:
    texts = [record["notice"] async for record in store.read(conversation_id) if record["type"] == "notice_accepted"]
    return texts[-1] if texts else None
