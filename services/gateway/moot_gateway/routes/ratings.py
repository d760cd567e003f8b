"""Thumbs up and down for answers."""

from fastapi import APIRouter

from moot_contracts.events.ratings import TurnRated
from moot_contracts.http_ratings import Feedback, Rated
from moot_gateway import chat
from moot_gateway.access import Anyone, Shared
from moot_gateway.problems import HttpProblem
from moot_log.draft import Draft
from moot_log.state import State

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])


@router.post("/{id}/feedback", status_code=202)
async def rate_turn(id: str, body: Feedback, gateway: Shared, caller: Anyone) -> Rated:
    """The last rating of a turn counts. The same one again adds nothing. It starts no turn."""

    def rule(draft: Draft, _: str) -> None:
        if rated := _new_rating(draft.state, body):
            draft.add(rated)

    gateway.check_room()
    async with gateway.open(caller, id) as conversation:
        await chat.speak_as_user(gateway, caller, conversation)
        if _new_rating(conversation.state, body):
            if caller.is_customer:
                await gateway.limits.requests.take(caller.user_id)
            await gateway.write(conversation, rule, caller)
        stored = conversation.state.ratings[body.turn_id]
    assert stored
    return Rated(seq=stored.seq)


def _new_rating(state: State, body: Feedback) -> TurnRated | None:
    if body.turn_id not in state.ratings:
        raise HttpProblem(404, "not_found", "There is no such turn in this conversation.")
    last, comment = state.ratings[body.turn_id], (body.comment or "").strip() or None
    if last and last.rating == body.rating and (body.comment is None or comment == last.comment):
        return None
    return TurnRated(turn_id=body.turn_id, rating=body.rating, comment=comment)
