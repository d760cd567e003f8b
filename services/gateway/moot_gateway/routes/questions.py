"""The questions that a team could not answer well, and staff's answers to them."""

import csv
import io
import re
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query

from moot_contracts.base import now
from moot_contracts.events import QuestionResolved
from moot_contracts.requests import Document
from moot_contracts.search import LIST_QUESTIONS, QuestionQuery, Questions, StaffAnswer
from moot_contracts.subjects import key_of
from moot_gateway.access import Shared, Staff
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log import knowledge
from moot_log.conversation import Conversation
from moot_search.language import detect_language

router = APIRouter(prefix="/v1", tags=["questions"])

TurnId = Annotated[str, Path(alias="turnId", max_length=200)]

_WRITTEN_BY = {"en": "Answer from our staff", "zh-Hans": "工作人员的答复", "zh-Hant": "職員的答覆"}
_NAME_CHARS = 40


@router.get("/questions", response_model_exclude_none=True)
async def list_questions(
    gateway: Shared,
    caller: Staff,
    reason: Literal["declined", "not_found", "flagged", "rated_down"] | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=50)] = 20,
) -> Questions:
    """Those that were declined, found nothing in the knowledge, were flagged by a guard or were rated down."""
    query = QuestionQuery(reason=reason, teams=caller.teams, offset=offset, limit=limit)
    return await gateway.bus.request(LIST_QUESTIONS, query, caller.user_id)


@router.put("/conversations/{id}/questions/{turnId}", response_model_exclude_none=True)
async def answer_turn_question(id: str, turn_id: TurnId, body: StaffAnswer, gateway: Shared, caller: Staff) -> Document:
    """The answer is in the team's knowledge at once. If the question has one there, 409 asks for `replace`."""
    async with gateway.open(caller, id) as conversation:
        found = await gateway.teams.find(team := conversation.state.team)
        if found and not caller.may_inspect(found):
            raise HttpProblem(403, "forbidden", f"{team} is private: this needs an admin, or a token that names it.")
        await _check_turn(gateway, id, turn_id)
        name = _name_for(question := " ".join(body.question.split()))
        if not body.replace and any(each.name == name for each in await knowledge.list_documents(gateway.bus, team)):
            raise HttpProblem(409, "already_answered", f"{name} answers this question. Send `replace` to replace it.")
        document = await knowledge.add_document(gateway.bus, team, name, _as_file(question, body.answer))
        await _resolve(gateway, caller, conversation, QuestionResolved(asked_in=turn_id, document=document.name))
    return document


@router.delete("/conversations/{id}/questions/{turnId}", status_code=204)
async def dismiss_turn_question(id: str, turn_id: TurnId, gateway: Shared, caller: Staff) -> None:
    """Takes it off the list with no answer. The conversation stays as it is."""
    async with gateway.open(caller, id) as conversation:
        await _check_turn(gateway, id, turn_id)
        await _resolve(gateway, caller, conversation, QuestionResolved(asked_in=turn_id))


async def _check_turn(gateway: Gateway, conversation_id: str, turn_id: str) -> None:
    async for record in gateway.log.read(conversation_id):
        if turn_id in (record.get("turnId"), record.get("runId")):
            return
    raise HttpProblem(404, "not_found", "There is no such turn in this conversation.")


async def _resolve(gateway: Gateway, caller: Caller, conversation: Conversation, event: QuestionResolved) -> None:
    await gateway.write(conversation, lambda draft, _: draft.add(event.model_copy(update={"by": caller.name})))


def _name_for(question: str) -> str:
    readable = re.sub(r"[\W_]+", "-", question)[:_NAME_CHARS].strip("-").lower()
    return f"answers/{readable}-{key_of(question.casefold())[:6]}.csv"


def _as_file(question: str, answer: str) -> bytes:
    """A table of one question, since in Markdown a line of the answer could be read as a heading or a field."""
    written_by = _WRITTEN_BY[language := detect_language(question)]
    row = {"topic": written_by, "question": question, "answer": answer, "source": written_by, "language": language}
    row["date"] = f"{now():%Y-%m-%d}"
    csv.writer(sheet := io.StringIO(), quoting=csv.QUOTE_ALL).writerows([row, row.values()])
    return f"sep=,\n{sheet.getvalue()}".encode("utf-8-sig")
