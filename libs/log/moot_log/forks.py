"""Starting a new conversation from a point in another."""

import contextlib
from collections.abc import Sequence
from datetime import datetime

from moot_bus.errors import MootError, Refused, UnreadableEvent
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.requests import COPY_FACTS, CopyFacts
from moot_contracts.subjects import DEFAULT_RELEASE, SANDBOX, is_name, is_sandbox, memory_owner
from moot_log.copying import adopt, copy_files, write_copies
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.flows import end_flow
from moot_log.decisions.tasks import stop_tasks
from moot_log.draft import Draft
from moot_log.fold import fold
from moot_log.listing import listed_first, summary_of, title_of, unlist
from moot_log.log import Log
from moot_log.placing import fresh_id
from moot_log.state import State
from moot_log.store import Store

FORKED = "Moot-Forked"
"""A header of the commits that a fork begins with: their events happened, and were paid for, in the original."""


async def fork(
    store: Store, source_id: str, at: int, by: str, *, sandbox: bool = False, run_tools: Sequence[str] = ()
) -> str:
    """Returns the id of a conversation of the same user, in which nothing happens until its next message.

    A fork of a sandbox is one too, or the user would be shown the operator's experiment.
    """
    sandbox = sandbox or is_sandbox(source_id)
    if run_tools and not sandbox:
        raise Refused("invalid_request", "only a sandbox takes a list of tools: any other fork runs them all")
    fork_id = fresh_id(store, SANDBOX if sandbox else "conv")
    records = [adopt(record, source_id, fork_id) for record in await _read(store, source_id, at)]
    events = [e.parse_event(record) for record in records]
    if not isinstance(created := events[0], e.ConversationCreated):
        raise Refused("conflict", f"the start of {source_id} is missing: run `moot audit verify`")
    if unreadable := next(filter(e.is_unreadable, events), None):
        raise UnreadableEvent(source_id, unreadable.seq)
    closing = [_at_the_cut(event, events[-1].at, by) for event in _close(fold(events))]
    marker = e.ConversationForked(
        from_conversation_id=source_id, at_seq=at, by=by, sandbox=sandbox or None, run_tools=[*run_tools] or None
    )
    for seq, event in enumerate([*closing, marker], at + 1):
        records.append(adopt(event.as_json() | {"seq": seq}, source_id, fork_id))

    summary = summary_of(created)
    summary.created_at = marker.at
    summary.title = next((title_of(event.content) for event in events if isinstance(event, e.UserMessage)), "")
    async with listed_first(store, summary):
        try:
            await copy_files(records, store, source_id, store, fork_id)
            if sandbox:
                owner = memory_owner(created.user_id, source_id)
                await store.bus.request(COPY_FACTS, CopyFacts(user_id=owner, to=fork_id), owner)
            await write_copies(store, fork_id, records, 0, {FORKED: "1"})
        except MootError:
            await _abandon(store, created.user_id, fork_id, by)
            raise
    return fork_id


async def _abandon(store: Store, user_id: str, fork_id: str, by: str) -> None:
    """A tombstone has the audit service remove the files and facts that were copied, to which nothing else leads."""
    tombstone = e.ConversationErased(cause="request", alone=True, by=by)
    with contextlib.suppress(MootError):
        async with Log(store.bus).open(fork_id) as conversation:
            await conversation.append(lambda _: [tombstone])
        await unlist(store.bus, user_id, fork_id)


def _at_the_cut(event: e.Event, cut: datetime, by: str) -> e.Event:
    """What was open ends when the last copied event happened: in the fork, the time since then never passed."""
    changes: Json = {"at": cut, "by": event.by if isinstance(event, e.TurnStart) else by}
    if isinstance(event, e.ModelComplete | e.ToolError | e.AgentComplete | e.TaskEnd):
        changes["duration_ms"] = max(0, event.duration_ms - round((event.at - cut).total_seconds() * 1000))
    return event.model_copy(update=changes)


async def _read(store: Store, conversation_id: str, at: int) -> list[Json]:
    records = [record async for record in store.read(conversation_id)] if is_name(conversation_id) else []
    if not records or records[-1]["type"] == "conversation_erased":
        raise Refused("not_found", f"there is no conversation {conversation_id!r}: check the id")
    if not 1 <= at <= records[-1]["seq"]:
        raise Refused("invalid_request", f"the conversation has no event {at}: choose 1 to {records[-1]['seq']}")
    return [record for record in records if record["seq"] <= at]


def _close(state: State) -> list[e.Event]:
    """End all that is open, so that what the original went on to do cannot be done here as well."""
    draft = Draft(state)
    stop_tasks(draft, "fork")
    if state.flow and not state.flow.turn_id:
        end_flow(draft, "cancelled")  # First, or the turn's end could order another for it.
    end_turn(draft, Ending("cancelled"), DEFAULT_RELEASE)
    draft.add(*(e.WaitEnded(wait_id=each.wait_id, outcome="cancelled") for each in draft.state.open_waits()))
    # A detached call has not been carried out yet, and the next turn would do so.
    for decision_id, approval in list(draft.state.approvals.items()):
        if approval.decision is None or approval.detached:
            draft.add(e.ApprovalDecided(decision_id=decision_id, verdict="cancelled"))
    if state.handover:
        draft.add(e.HandoverEnded(handover_id=state.handover.request.handover_id, outcome="returned"))
    return [event for event in draft.events if not isinstance(event, e.RunOrdered)]
