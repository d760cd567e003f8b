"""Playing the user in a sandbox's conversation."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from moot_agents.authoring.cases import Message
from moot_agents.testing.talking import Result, result_of
from moot_backtest.spending import REACHED
from moot_contracts import events as e
from moot_contracts.base import new_id
from moot_contracts.subjects import DEFAULT_RELEASE, SANDBOX
from moot_log.copying import adopt, write_copies
from moot_log.decisions.messages import accept_message
from moot_log.decisions.people import cancel_turn, decide_approval
from moot_log.decisions.waits import end_wait
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.state import State
from moot_log.troubles import troubles_of
from moot_log.waiting import open_approvals

_LONGEST_S = 1800


class Undecided(Exception):
    """The attempt shows nothing about the team, so it has neither passed nor failed."""


@dataclass(frozen=True)
class Exchange:
    """A message, and all that came of it."""

    events: list[e.Event]
    result: Result

    @cached_property
    def calls(self) -> list[e.ToolStart | e.ApprovalRequested]:
        calls = (each for each in self.events if isinstance(each, e.ToolStart | e.ApprovalRequested))
        return [*{(each.run_id, each.tool_use_id): each for each in calls}.values()]

    @cached_property
    def agents(self) -> list[str]:
        called = [each.agent_name for each in self.events if isinstance(each, e.AgentStart | e.HandedTo)]
        return called + [each.role_id for each in self.events if isinstance(each, e.AgentHired)]

    @cached_property
    def model_calls(self) -> list[e.ModelComplete]:
        return [each for each in self.events if isinstance(each, e.ModelComplete)]

    @property
    def cost_usd(self) -> float:
        return round(sum(each.cost_usd for each in self.model_calls), 9)

    @property
    def seconds(self) -> float:
        return (self.events[-1].at - self.events[0].at).total_seconds()

    @property
    def first_text_s(self) -> float | None:
        texts = (each for each in self.events if isinstance(each, e.Text))
        return next(((each.at - self.events[0].at).total_seconds() for each in texts), None)

    def outage(self) -> str | None:
        """A model that gave no reply, or a service that gave none. A model's refusal is a reply."""
        last = {(each.run_id, each.step): each for each in self.model_calls}
        for call in (each for each in last.values() if each.status == "failed" and each.failure != "refused"):
            return REACHED if call.detail == REACHED else f"{call.model} did not answer ({call.failure}: {call.detail})"
        for event in self.events:
            if isinstance(event, e.ServiceUnavailable) and ":" not in event.service:
                return f"{event.service} did not answer"
        if any(kind in ("reference", "fallback") for kind, _ in troubles_of(self.events)):
            return "the model under test did not write the answer"
        return None


async def begin(log: Log, events: Sequence[e.Event], run_tools: Sequence[str] = ()) -> tuple[str, int]:
    """A conversation with these events, none of which orders any work. Returns its id and position.

    It is marked as a sandbox fork is, so that a team's code finds `ctx.sandbox` true.
    """
    key = new_id(SANDBOX)
    mark = e.ConversationForked(
        from_conversation_id=key, at_seq=len(events), by="eval", sandbox=True, run_tools=[*run_tools]
    )
    events = [*events, mark]
    records = (adopt(each.as_json() | {"seq": seq}, key, key) for seq, each in enumerate(events, 1))
    return key, await write_copies(log, key, records, 0, {})


async def exchange(log: Log, key: str, position: int, message: Message, *, approve: bool = False) -> Exchange | None:
    """Once the team has nothing more to do. None if the message is an answer, and no question is open."""

    def send(draft: Draft) -> None:
        if message.say:
            accept_message(draft, e.UserMessage(message_id=new_id("msg"), content=message.say), DEFAULT_RELEASE)
        elif question := next((each for each in draft.state.open_waits() if isinstance(each, e.QuestionAsked)), None):
            answer = e.WaitEnded(wait_id=question.wait_id, outcome="answered", answer=message.answer)
            end_wait(draft, answer, DEFAULT_RELEASE)

    def decide(draft: Draft) -> None:
        for request in open_approvals(draft.state)[:1]:
            decision = e.ApprovalDecided(decision_id=request.decision_id, verdict="approved" if approve else "denied")
            decide_approval(draft, decision, DEFAULT_RELEASE)

    async with log.watch(key, position) as conversation:
        if not (sent := await conversation.write(send)):
            return None
        try:
            async with asyncio.timeout(_LONGEST_S):
                while not _is_at_rest(conversation.state):
                    await conversation.until(lambda state: open_approvals(state) or _is_at_rest(state))
                    await conversation.write(decide)
        except TimeoutError:
            await conversation.write(lambda draft: cancel_turn(draft, "eval", DEFAULT_RELEASE))
            raise Undecided(f"the team was still at work after {_LONGEST_S // 60} minutes") from None
        state = conversation.state
    records = [each async for each in log.read(key, sent[0].seq - 1)]
    return Exchange([*map(e.parse_event, records)], result_of(key, records, state, []))


def _is_at_rest(state: State) -> bool:
    crew = state.crew
    is_working = crew is not None and any(crew.status(each) == "working" for each in crew.members)
    return not (open_approvals(state) or is_working or (state.turn and not state.turn.own_run.awaits))
