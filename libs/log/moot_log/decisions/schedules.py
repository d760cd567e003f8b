"""Messages that a tool schedules for later."""

from moot_bus.errors import Refused
from moot_contracts.events import MessageScheduled, WaitEnded
from moot_log.draft import Draft

MOST_SCHEDULED = 100


def schedule_message(draft: Draft, message: MessageScheduled, *, fires: bool = True) -> None:
    """One that a sandbox must not fire is recorded, and cancelled at once."""
    if message.wait_id in draft.state.waits:
        return
    if message.name:
        unschedule_message(draft, message.name)
    if len(_scheduled(draft)) >= MOST_SCHEDULED:
        raise Refused("conflict", f"this conversation has {MOST_SCHEDULED} scheduled messages already")
    draft.add(message.model_copy())
    if not fires:
        draft.add(WaitEnded(wait_id=message.wait_id, outcome="cancelled", by="sandbox"))


def unschedule_message(draft: Draft, name_or_id: str) -> bool:
    found = [each for each in _scheduled(draft) if name_or_id in (each.name, each.wait_id)]
    draft.add(*(WaitEnded(wait_id=each.wait_id, outcome="cancelled") for each in found))
    return bool(found)


def _scheduled(draft: Draft) -> list[MessageScheduled]:
    return [each for each in draft.state.open_waits() if isinstance(each, MessageScheduled)]
