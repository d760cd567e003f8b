"""Taking in the answer to a question, whichever transport it came by."""

from typing import Any

from moot_contracts.base import now
from moot_contracts.events import QuestionAsked, WaitEnded
from moot_gateway import chat
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.decisions import waits
from moot_log.state import State, Wait


async def take_answer(gateway: Gateway, caller: Caller, conversation_id: str, wait_id: str, answer: Any) -> WaitEnded:
    """Returns how the question ended, which may have been before."""
    gateway.check_room()
    async with gateway.open(caller, conversation_id) as conversation:
        await chat.speak_as_user(gateway, caller, conversation)
        wait = find_wait(conversation.state, wait_id)
        if not isinstance(question := wait.start, QuestionAsked):
            raise HttpProblem(404, "not_found", "There is no such question in this conversation.")
        if wait.end is None:
            end = WaitEnded(wait_id=wait_id, outcome="time")
            if not (question.until and question.until <= now()):
                _check_answer(question, waits.small(answer))
                end = WaitEnded(wait_id=wait_id, outcome="answered", answer=answer, by=caller.name)
            if caller.is_customer:
                await gateway.limits.messages.take(caller.user_id)
                await gateway.spending.check(caller.user_id)
            await gateway.write(conversation, lambda draft, release: waits.end_wait(draft, end, release), caller)
        return end_of(conversation.state, wait_id)


def find_wait(state: State, wait_id: str) -> Wait:
    if wait_id not in state.waits:
        raise HttpProblem(404, "not_found", "There is no such wait in this conversation. It may be over.")
    return state.waits[wait_id]


def end_of(state: State, wait_id: str) -> WaitEnded:
    end = find_wait(state, wait_id).end
    assert end
    return end


def _check_answer(question: QuestionAsked, answer: Any) -> None:
    from moot_agents.teams.schemas import mismatch  # Only here: its libraries are slow to import.

    if fault := mismatch(answer, question.answer_schema or {"type": "string", "pattern": r"\S"}, formats=True):
        raise HttpProblem(422, "invalid_input", f"This answer does not fit the question: {fault}")
