"""The webhook that is told when a turn ends."""

import contextlib
import logging
from collections.abc import Collection, Iterator
from functools import partial

from moot_bus.errors import Unavailable
from moot_bus.webhooks import Receiver, Rejected
from moot_contracts.base import Contract, Json
from moot_contracts.events import End, FlowEnded, parse_event
from moot_contracts.subjects import is_sandbox
from moot_contracts.webhooks import CancelledFlow, EndedTurn, FlowCancelled, TurnEnded
from moot_log.outbox import sending
from moot_log.store import Store
from moot_log.transcript import Transcriber

logger = logging.getLogger("moot.notifications")

CONSUMER = "webhook~turns"

_FINAL = (410, 413)
"""Gone, and too large. A 401 or a 404 may be a deploy gone wrong, and a turn that is dropped cannot be sent again."""
_SENT_AT_ONCE = 32
_EVENTS_IN_MOST_TURNS = 200


def reporting_turns(
    store: Store, receiver: Receiver, teams: Collection[str] = ()
) -> contextlib.AbstractAsyncContextManager[None]:
    """With no `teams`, those of every team."""
    return sending(store, CONSUMER, _ends, partial(_report, store, receiver, teams), at_once=_SENT_AT_ONCE)


def _ends(commit: list[Json]) -> Iterator[Json]:
    return (each for each in commit if each["type"] == "end" or (each["type"] == "flow_ended" and "turnId" not in each))


async def _report(store: Store, receiver: Receiver, teams: Collection[str], record: Json) -> None:
    if not isinstance(end := parse_event(record), End | FlowEnded) or is_sandbox(end.conversation_id):
        return
    first = await store.first_event(end.conversation_id)
    if first.get("type") != "conversation_created" or (teams and first["team"] not in teams):
        return
    if (await store.last_event(end.conversation_id)).get("type") == "conversation_erased":
        return
    where = {"conversation_id": end.conversation_id, "team": first["team"], "user_id": first["userId"], "seq": end.seq}
    body: Contract
    if isinstance(end, FlowEnded):
        body = FlowCancelled(timestamp=end.at, data=CancelledFlow(flow_id=end.flow_id, **where))
    else:
        text, error = await _outcome_of(store, end)
        told = {"reason": end.reason, "error": error, "text": text, "output": end.output, "waiting": bool(end.waiting)}
        body = TurnEnded(timestamp=end.at, data=EndedTurn(turn_id=end.turn_id or "", **where, **told))
    try:
        await receiver.post(end.id, body.model_dump_json().encode())
    except Rejected as error:
        if error.status not in _FINAL:
            raise
        logger.error("%s; it is not tried again", error, extra={"conversation_id": end.conversation_id})


async def _outcome_of(store: Store, end: End) -> tuple[str, str | None]:
    """Its text and its error's code. Reads back only to the turn's start, because a conversation may be very long."""
    span = _EVENTS_IN_MOST_TURNS
    while True:
        records = [each async for each in store.read(end.conversation_id, max(end.seq - span, 0), end.seq)]
        if not records or records[-1]["seq"] < end.seq:
            raise Unavailable("NATS", "a server of the cluster is behind")
        transcriber = Transcriber(end.conversation_id)
        own = [each for each in records if each.get("turnId") == end.turn_id]
        transcriber.add(map(parse_event, own))
        answers = [each.content for each in transcriber.result().messages if each.turn_id == end.turn_id]
        if answers or span >= end.seq:
            return "".join(answers), next((each["code"] for each in own if each["type"] == "error"), None)
        span *= 8
