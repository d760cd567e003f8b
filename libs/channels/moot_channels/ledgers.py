"""Finding a person's conversation, and keeping its ledger up to date."""

import contextlib
import itertools
import json
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from moot_bus.errors import Refused, UnreadableEvent
from moot_bus.reading import wait_for_replica
from moot_channels.adapter import Channel
from moot_channels.ledger import Ledger
from moot_contracts import subjects
from moot_contracts.events import Event, is_unreadable, parse_event
from moot_contracts.subjects import key_of
from moot_log.conversation import Conversation
from moot_log.draft import Draft, Rule
from moot_log.log import Log
from moot_log.placing import id_for

Decide = Callable[[Ledger, Draft], object]
Store = Callable[[Conversation, Rule], Awaitable[list[Event]]]

_KEPT = 250


class _OutOfDate(Exception):
    """Somebody else has written about the channel since the ledger was read."""


class Ledgers:
    def __init__(self, log: Log, channel: Channel) -> None:
        self._log, self._channel = log, channel
        self._prefix = f"conv_{channel.name}_"
        self._kept: dict[str, Ledger] = {}

    def carries(self, conversation_id: str) -> bool:
        """Only this plug-in makes such ids. So a fork, whatever it has copied, is never sent anywhere."""
        return conversation_id.startswith(self._prefix)

    def user_id(self, contact_id: str) -> str:
        return f"{self._channel.name}_{key_of(contact_id)[:20]}"

    async def find(self, contact_id: str) -> tuple[str, datetime | None]:
        """The id of a person's conversation, which may not exist yet, and when the one before it was erased."""
        erased_at = None
        for number in itertools.count():
            name = self._prefix + key_of(json.dumps([self._channel.team, contact_id, number]))
            conversation_id = await id_for(self._log, name)
            if (last := await self._log.last_event(conversation_id)).get("type") != "conversation_erased":
                break
            erased_at = datetime.fromisoformat(last["at"])
            self._kept.pop(conversation_id, None)
        return conversation_id, erased_at

    async def read(self, conversation: Conversation) -> Ledger:
        """At least as new as the conversation's state."""
        ledger = self._kept.pop(conversation.id, None) or Ledger(self._channel.rules)
        if conversation.state.erased:
            raise Refused("not_found", "this conversation was erased")
        self._kept[conversation.id] = ledger
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        wanted, attempt = conversation.state.seq, 0
        while ledger.seq < wanted:
            if attempt:
                await wait_for_replica(attempt)
            attempt += 1
            async for record in self._log.read(conversation.id, after=ledger.seq):
                # Another task may be folding the same events.
                if record["seq"] > ledger.seq:
                    if is_unreadable(event := parse_event(record)):
                        raise UnreadableEvent(conversation.id, event.seq)
                    ledger.apply(event)
        return ledger

    async def write(self, conversation: Conversation, decide: Decide, store: Store = Conversation.write) -> list[Event]:
        """As `Conversation.write`, for a rule that rests on the ledger too."""
        while True:
            await conversation.read_tail()
            with contextlib.suppress(_OutOfDate):
                return await store(conversation, partial(_if_current, await self.read(conversation), decide))

    async def start(self) -> None:
        await self._log.bus.client.subscribe(subjects.FORGET, cb=self._forget)

    async def _forget(self, _: object) -> None:
        self._kept.clear()


def _if_current(ledger: Ledger, decide: Decide, draft: Draft) -> None:
    if draft.state.channel_seq != ledger.channel_seq:
        raise _OutOfDate
    decide(ledger, draft)
