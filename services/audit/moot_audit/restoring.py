"""Refilling the log from the copy, and resuming what was open after a restore or an import."""

import functools
from dataclasses import dataclass

from sqlalchemy import select

from moot_audit import tables
from moot_audit.comparison import Comparison, Sides, listed_without_events
from moot_audit.erasure import finish_erasures
from moot_audit.projection import Copy, is_tombstone
from moot_audit.shredding import shred
from moot_bus.bus import Bus
from moot_bus.reading import nats_errors
from moot_contracts import subjects
from moot_contracts.audit import Restoration
from moot_contracts.base import Json
from moot_contracts.events import ConversationCreated, ConversationRestored, Event, UserMessage, parse_event
from moot_contracts.http import ConversationSummary
from moot_contracts.subjects import is_name
from moot_log.copying import REFILLED, write_copies
from moot_log.cursor import Progress, scan_all, silently
from moot_log.decisions.ordering import order_run
from moot_log.draft import Draft
from moot_log.listing import list_conversation, summary_of, title_of
from moot_log.log import Log
from moot_log.state import State
from moot_log.waiting import open_approvals


async def restore(copy: Copy, progress: Progress = silently) -> Restoration:
    """Put back what only the copy has. A conversation in which the two disagree is left alone."""
    await copy.whereabouts.distrust()
    await finish_erasures(copy)
    await forget_positions(copy.bus)
    done = Restoration()
    async for sides in Comparison(copy).suspects(progress):
        if sides.differing or not is_name(sides.conversation_id):
            done.left_alone.append(sides.conversation_id)
        elif not any(map(is_tombstone, sides.logged.values())):
            done.files += await _restore_files(copy, sides)
            if missing := sides.copied.keys() - sides.logged.keys():
                await _restore_events(copy, sides, min(missing))
                done.conversations += 1
                done.events += len(missing)
    done.resumed = await resume_refilled(copy.log)
    for key in (await listed_without_events(copy)).values():
        await copy.bus.table("conversations").delete(key)
    return done


async def _restore_files(copy: Copy, sides: Sides) -> int:
    files = tables.files.c
    missing = sides.copied_files - sides.logged_files
    for name in missing:
        query = select(files.content).where(files.conversation_id == sides.conversation_id, files.name == name)
        async with copy.database.transaction() as connection:
            content = (await connection.execute(query)).scalar_one()
        # Part of it may be left, and a deletion would put those bytes out of an erasure's reach.
        await copy.whereabouts.shred_files([sides.conversation_id], f"{sides.conversation_id}/{name}")
        await copy.log.blobs.put(sides.conversation_id, content, name)
    return len(missing)


async def _restore_events(copy: Copy, sides: Sides, first_missing: int) -> None:
    """A stream only grows at its end, so whatever follows a hole is taken out and written again."""
    after_hole = next(
        (index for index, commit in enumerate(sides.commits) if any(r["seq"] >= first_missing for r in commit.records)),
        len(sides.commits),
    )
    kept, rewritten = sides.commits[:after_hole], sides.commits[after_hole:]
    if rewritten:
        async with copy.database.transaction() as connection:
            await copy.add(connection, rewritten)
        for commit in reversed(rewritten):
            await shred(copy.bus, commit.stream, commit.position)
    kept_seqs = {record["seq"] for commit in kept for record in commit.records}
    records = [record for seq, record in sorted((sides.copied | sides.logged).items()) if seq not in kept_seqs]
    await write_copies(copy.log, sides.conversation_id, records, kept[-1].position if kept else 0, REFILLED)


@dataclass(slots=True)
class _Seen:
    summary: ConversationSummary | None = None
    refilled: bool = False
    in_turn: bool = False
    tasks: int = 0
    has_waited: bool = False

    def add(self, record: Json) -> None:
        match record["type"]:
            case "conversation_created" if isinstance(event := parse_event(record), ConversationCreated):
                self.summary = summary_of(event)
            case "user_message" if self.summary and not self.summary.title:
                if isinstance(event := parse_event(record), UserMessage):
                    self.summary.title = title_of(event.content)
            case "task_start" | "task_end":
                self.tasks += 1 if record["type"] == "task_start" else -1
            case "run_ordered" | "end" if "turnId" in record:
                self.in_turn = record["type"] == "run_ordered"
            case "approval_requested" | "handover_requested" | "question_asked" | "wait_started" | "message_scheduled":
                self.has_waited = True
            case "delivery_failed":
                self.has_waited = True
            case "channel_received" if record.get("refused"):
                self.has_waited = True
            case _ if is_tombstone(record):
                self.summary = None


async def resume_refilled(log: Log) -> int:
    """Returns how many conversations had something open. Nobody acts on plain commits, so finished work stays so."""
    await forget_positions(log.bus)
    await log.bus.routes.refresh()
    conversations: dict[str, _Seen] = {}
    async for commit in scan_all(log):
        seen = conversations.setdefault(commit.conversation_id, _Seen())
        seen.refilled = REFILLED.keys() <= commit.headers.keys()
        for record in commit.records:
            seen.add(record)
    resumed = 0
    for conversation_id, seen in conversations.items():
        if seen.summary:
            await list_conversation(log.bus, seen.summary)
            if seen.refilled and (seen.in_turn or seen.tasks or seen.has_waited):
                resumed += await _resume(log, conversation_id)
    return resumed


async def _resume(log: Log, conversation_id: str) -> bool:
    def order_again(run_id: str, draft: Draft) -> None:
        state = draft.state
        if (run := state.run(run_id)) and run.order and not run.result and not run.awaits:
            agent = run.agent if run.start else None
            release = log.bus.routes.release(run.order.service, conversation_id, state.team, agent)
            order_run(draft, run_id, run.order.service, release)

    def restart_clocks(state: State) -> list[Event]:
        is_open = state.handover or state.unresolved or open_approvals(state) or state.open_waits()
        return [ConversationRestored()] if is_open else []

    async with log.open(conversation_id) as conversation:
        if conversation.unreadable:
            return False
        # The turn's own run first: should this be cut short, its deadlines end the others.
        run_ids = list(conversation.state.turn.runs) if conversation.state.turn else []
        run_ids += conversation.state.crew.tasks if conversation.state.crew else []
        written = [await conversation.write(functools.partial(order_again, run_id)) for run_id in run_ids]
        return any([*written, await conversation.append(restart_clocks)])


async def forget_positions(bus: Bus) -> None:
    """Snapshots and the states in processes both name positions in the log, which a refill changes."""
    with nats_errors():
        await bus.js.purge_stream(bus.table("snapshots").stream)
        await bus.client.publish(subjects.FORGET)
        await bus.client.flush()


async def rebuild_snapshots(log: Log, progress: Progress = silently) -> int:
    """Fold again each conversation that has one. Returns how many those are."""
    keys = [
        row.key
        async for row in log.bus.table("snapshots").changes(to_end=True)
        if row.value and subjects.is_name(row.key)
    ]
    await forget_positions(log.bus)
    saved = 0
    for done, key in enumerate(keys, 1):
        async with log.open(key) as conversation:
            if conversation.state.user_id and not conversation.unreadable:
                await log.snapshots.save(key, conversation.state)
                saved += 1
        progress(done, len(keys))
    return saved
