"""What waits for a person. Nothing is stored for it: whatever is open has an alarm that is not yet acknowledged."""

import asyncio

from nats.aio.msg import Msg

from moot_bus import streams
from moot_contracts import subjects
from moot_contracts.http_console import Inbox, OpenApproval, OpenHandover
from moot_gateway import alarms, consumers
from moot_log.log import Log
from moot_log.state import State


class Waiting:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._position = 0
        self._candidates: dict[str, int] = {}
        """By conversation, the position of its latest alarm."""
        self._reading = asyncio.Lock()

    async def start(self) -> None:
        await self._log.bus.client.subscribe(subjects.FORGET, cb=self._start_over)

    async def inbox(self) -> Inbox:
        inbox = Inbox(approvals=[], handovers=[])
        async with self._reading:
            await self._catch_up()
            for conversation_id, position in list(self._candidates.items()):
                async with self._log.open(conversation_id) as conversation:
                    state = conversation.state
                # A replica that lags may not have the request yet.
                if not _add(inbox, conversation_id, state) and state.position >= position:
                    del self._candidates[conversation_id]
        inbox.approvals.sort(key=lambda each: each.request.at)
        inbox.handovers.sort(key=lambda each: each.request.at)
        return inbox

    async def _start_over(self, _: Msg) -> None:
        """The log was refilled, so the positions belong to one that is gone."""
        async with self._reading:
            self._position, self._candidates = 0, {}

    async def _catch_up(self) -> None:
        bus = self._log.bus
        if not self._position and (progress := (await consumers.progress(bus)).get(alarms.CONSUMER)):
            self._position = progress.floor
        async for stored in bus.reader.read(streams.LOG, subjects.orders(subjects.FOLLOW_UP), self._position):
            self._candidates[subjects.conversation_of(stored.subject)] = stored.position
            self._position = stored.position


def _add(inbox: Inbox, conversation_id: str, state: State) -> bool:
    """Whether anything waits in this conversation."""
    where = {"conversation_id": conversation_id, "user_id": state.user_id, "team": state.team}
    requests = [each for each in alarms.open_approvals(state) if each.approver == "operator"]
    inbox.approvals += [OpenApproval(request=request, **where) for request in requests]
    if handover := state.handover:
        inbox.handovers.append(OpenHandover(request=handover.request, taken_by=handover.taken_by, **where))
    return bool(requests or handover)
