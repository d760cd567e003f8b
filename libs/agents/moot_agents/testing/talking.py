"""Playing the user, the application and the clock in a trial's conversations."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from moot_agents.durations import Duration, seconds
from moot_agents.testing.scripted_model import Asked, Reply, ScriptedModel, ScriptError
from moot_bus.bus import Bus
from moot_bus.settings import DataFolder, NatsAccess
from moot_client import Answer, Client, Conversation
from moot_contracts.base import Json
from moot_contracts.events import WaitEnded, parse_event
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_log.decisions.waits import end_wait
from moot_log.fold import fold
from moot_log.log import Log
from moot_log.state import State
from moot_log.waiting import open_approvals

LONGEST_WAIT_S = 120
_POLL_S = 0.03

Replies = Mapping[str, Sequence[Reply]]


@dataclass(frozen=True)
class Result:
    text: str
    reason: str
    """Why the last turn ended: `completed`, `max_turns` and so on. Empty if none did."""
    events: list[Json]
    asked: list[Asked]
    conversation_id: str
    output: Any = None
    question: Json | None = None
    """The `question_asked` that is open."""
    waiting: bool = False
    """Whether a flow is."""

    @property
    def tools(self) -> list[str]:
        """Those that ran, in order."""
        names = (event["toolName"] for event in self.events if event["type"] == "tool_start")
        return [name for name in names if not name.startswith("step:")]


@dataclass(frozen=True)
class Trial:
    """Each method returns once the team has nothing more to do, and gives every approval the answer `approve`.

    It raises ScriptError unless the agents asked for exactly these replies.
    """

    team: str
    model: ScriptedModel
    url: str
    token: str
    data: DataFolder | None = None
    _skipped_s: dict[tuple[str, str], float] = field(default_factory=dict, repr=False)
    """By conversation and wait."""

    def ask(
        self,
        text: str,
        replies: Replies | None = None,
        *,
        approve: bool = False,
        after: Result | None = None,
        metadata: Json | None = None,
    ) -> Result:
        """Send a message, in a new conversation with this `metadata`, or in that of `after`."""
        return self._play(after, lambda conversation: conversation.send(text), replies, approve, metadata)

    def answer(self, after: Result, answer: Any, replies: Replies | None = None, *, approve: bool = False) -> Result:
        """Answer the open question."""
        if (question := after.question) is None:
            raise ScriptError(f"no question is open. The team said: {after.text}")
        return self._play(after, lambda conversation: conversation.reply(question["waitId"], answer), replies, approve)

    def signal(
        self, after: Result, name: str, data: Any = None, replies: Replies | None = None, *, approve: bool = False
    ) -> Result:
        return self._play(after, lambda conversation: conversation.signal(name, data), replies, approve)

    def skip(self, after: Result, time: Duration, replies: Replies | None = None, *, approve: bool = False) -> Result:
        """End, in order, the sleeps, timeouts and scheduled messages that would end within this time."""
        return self._play(after, partial(self._skip, seconds(time), approve), replies, approve)

    def _play(
        self,
        after: Result | None,
        act: Callable[[Conversation], Awaitable[object]],
        replies: Replies | None,
        approve: bool,
        metadata: Json | None = None,
    ) -> Result:
        async def play() -> Result:
            async with asyncio.timeout(LONGEST_WAIT_S), Client(self.url, self.token) as client:
                conversation = (
                    client.conversation(after.conversation_id)
                    if after
                    else await client.create(self.team, metadata=metadata)
                )
                before = len(await conversation.stored_events())
                await act(conversation)
                events, state = await _at_rest(conversation, approve)
            return result_of(conversation.id, events[before:], state, self.model.asked)

        self.model.script(replies or {})
        # In a thread, so that async tests can call it too.
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(asyncio.run, play()).result()
        self.model.check()
        return result

    async def _skip(self, left_s: float, approve: bool, conversation: Conversation) -> None:
        assert self.data
        skipped = self._skipped_s
        async with Bus.connect(NatsAccess.find(self.data), "trial") as bus:
            log = Log(bus)
            while True:
                waits = (await _at_rest(conversation, approve))[1].open_waits()
                due_s = {
                    each.wait_id: round((each.until - each.at).total_seconds())
                    - skipped.get((conversation.id, each.wait_id), 0)
                    for each in waits
                    if each.until
                }
                passed_s = max(min([left_s, *due_s.values()]), 0)
                left_s -= passed_s
                for key in ((conversation.id, wait_id) for wait_id in due_s):
                    skipped[key] = skipped.get(key, 0) + passed_s
                if (due := next((key for key, each in due_s.items() if each <= passed_s), None)) is None:
                    return
                async with log.open(conversation.id) as opened:
                    await opened.write(
                        partial(end_wait, end=WaitEnded(wait_id=due, outcome="time"), release=DEFAULT_RELEASE)
                    )


def result_of(conversation_id: str, events: list[Json], state: State, asked: list[Asked]) -> Result:
    if state.crew:  # Its answer is the first turn. The others report on tasks.
        events = events[: next((at + 1 for at, each in enumerate(events) if each["type"] == "end"), None)]
    answers = [Answer()]
    for event in events:
        answers += [Answer()] * (event["type"] == "turn_start")
        answers[-1].add(event)
    text, end = "\n\n".join(filter(None, (each.text for each in answers))).lstrip("\n"), answers[-1].end or {}
    question = next((each.as_json() for each in state.open_waits() if each.type == "question_asked"), None)
    rest = end.get("output"), question, state.flow is not None
    return Result(text, end.get("reason", ""), events, asked, conversation_id, *rest)


async def _at_rest(conversation: Conversation, approve: bool) -> tuple[list[Json], State]:
    """Once no turn runs, or the one that does waits for an answer."""
    events: list[Json] = []
    state = State()
    while True:
        events += (fresh := await conversation.stored_events(state.seq))
        state = fold(map(parse_event, fresh), state)
        for request in (approvals := open_approvals(state)):
            await conversation.decide(request.decision_id, approve)
        if not approvals and (state.turn is None or state.turn.own_run.awaits):
            return events, state
        await asyncio.sleep(_POLL_S)
