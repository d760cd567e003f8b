"""`moot audit`, `moot rebuild` and `moot erase`: the commands that work on both the log and its SQL copy."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError, Unavailable
from moot_bus.options import T, data_option, run
from moot_bus.settings import DataFolder, setting
from moot_cli import console
from moot_cli.console import counted, progress_bar
from moot_cli.options import confirm, connect, json_option, operator_name, yes_option

if TYPE_CHECKING:
    from moot_audit.projection import Copy
    from moot_contracts.audit import Erasure, Restoration
    from moot_log.cursor import Progress

_RESTORE, _REBUILD = "`moot audit restore` refills the log", "`moot rebuild` refills the copy"
_FIXES = {
    "not_in_log": _RESTORE,
    "file_not_in_log": _RESTORE,
    "not_in_copy": _REBUILD,
    "file_not_in_copy": _REBUILD,
    "differs": "if the log is right, `moot rebuild` replaces the copy",
}
_PROJECTIONS = ("audit", "index", "memory", "snapshots")


@click.group("audit")
def command() -> None:
    """Check the log against its SQL copy, or refill it from there.

    These, rebuild and erase also open the services' databases, so give them the same database URLs.
    """


@command.command()
@json_option
@data_option
def verify(as_json: bool, data: DataFolder) -> None:
    """Find holes, and differences between the log and the SQL copy. Exits with 1 if there are any."""
    from moot_audit import comparison

    report = run(_on_copy(data, "Verifying", comparison.verify))
    if as_json:
        console.say_json(report.as_json())
    else:
        console.say(
            f"The log has {counted(report.events, 'event')} of {counted(report.conversations, 'conversation')}."
        )
        if report.unreadable:
            console.say(f"It also has {counted(len(report.unreadable), 'message')} without events, which readers skip.")
        if report.ok:
            console.say("It has no holes, and the SQL copy is the same.")
        else:
            rows = ((each.conversation_id, each.kind.replace("_", " "), each.detail) for each in report.findings)
            empty = [(each, "listed without events", "its user's list") for each in report.listed_without_events]
            console.say_table(("CONVERSATION", "FINDING", "WHERE"), [*rows, *empty])
    if not report.ok:
        fixes = dict.fromkeys(_FIXES[each.kind] for each in report.findings if each.kind in _FIXES)
        if report.listed_without_events:
            fixes["`moot audit restore` removes entries that lead to nothing"] = None
        ids = {*(each.conversation_id for each in report.findings), *report.listed_without_events}
        damaged = counted(len(ids), "conversation")
        raise MootError(f"the record of {damaged} is damaged: {'; '.join(fixes) or 'only an export can have the rest'}")


@command.command()
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
@json_option
@data_option
def restore(as_json: bool, data: DataFolder) -> None:
    """Put back into the log the events and files that only the SQL copy still has.

    Open turns, approvals and handovers resume, and finished work is not done again. A conversation on which the two
    sides disagree is left alone. It can be run again after a crash.

    The copy holds only conversations, with their leads and payments. For memory, knowledge, routes and tokens, run
    `moot import --merge` afterwards. Notifications that were still waiting are not sent.
    """
    from moot_audit import restoring

    done = run(_on_copy(data, "Restoring", restoring.restore))
    console.say_result(as_json, done.as_json(), f"Restored {describe(done)}")
    if done.left_alone:
        raise MootError(
            f"the log and the copy disagree on {counted(len(done.left_alone), 'conversation')}, such as "
            f"{done.left_alone[0]}, and those were left alone: see `moot audit verify`"
        )


async def _on_copy(data: DataFolder, title: str, work: "Callable[[Copy, Progress], Awaitable[T]]") -> T:
    async with open_copy(data) as copy:
        with progress_bar(title) as progress:
            return await work(copy, progress)


@click.command("rebuild")
@click.argument("projections", nargs=-1, type=click.Choice(_PROJECTIONS))
@click.option("--force", is_flag=True, help="Drop even those events of the SQL copy that the log has lost.")
@yes_option
@json_option
@data_option
def rebuild(projections: tuple[str, ...], force: bool, yes: bool, as_json: bool, data: DataFolder) -> None:
    """Drop projections (by default, all) and replay them from NATS."""
    if force:
        confirm("Events that only the SQL copy still has will be lost for good. Go on?", yes)
    counts = run(_rebuild(data, projections or _PROJECTIONS, force))
    text = f"Rebuilt {', '.join(counted(count, noun) for noun, count in counts.items())}."
    console.say_result(as_json, {f"{noun}s": count for noun, count in counts.items()}, text)


async def _rebuild(data: DataFolder, projections: tuple[str, ...], force: bool) -> dict[str, int]:
    from moot_audit.restoring import rebuild_snapshots
    from moot_memory.projection import rebuild as rebuild_memory

    counts = {}
    async with open_copy(data) as copy:
        if "audit" in projections:
            with progress_bar("Events") as progress:
                counts["event"] = await copy.rebuild(progress, force=force)
        if "index" in projections:
            with progress_bar("Index") as progress:
                counts["conversation"] = await copy.index.rebuild(progress)
        if "memory" in projections:
            with progress_bar("Memory"):
                counts["fact"] = await rebuild_memory(copy.bus, data)
        if "snapshots" in projections:
            with progress_bar("Snapshots") as progress:
                counts["snapshot"] = await rebuild_snapshots(copy.log, progress)
    return counts


@click.command("erase")
@click.argument("user_id")
@click.option(
    "--sweep", is_flag=True, help="Write every table again. For a NATS whose tables another tool has changed."
)
@yes_option
@json_option
@data_option
def erase(user_id: str, yes: bool, as_json: bool, data: DataFolder, sweep: bool) -> None:
    """Remove a person from the log, files, memory and SQL, for good. If it is cut short, run it again.

    The memory service must be running. Meanwhile the user can start no conversation. One with a lasting id, from a JWT
    or a chat app, may write again afterwards, as a stranger. Earlier exports are not reached.
    """
    from moot_contracts.text import clean

    if not user_id:
        raise MootError("the user id is empty: `moot log ID --json` shows a conversation's")
    confirm(f"Erase every conversation, file, memory and record of {user_id}? This cannot be undone.", yes)
    erasure = run(_erase(data, clean(user_id), sweep))
    conversations = erasure.conversations if erasure else 0
    if as_json:
        console.say_json({"userId": user_id, "found": erasure is not None, "conversations": conversations})
    elif erasure:
        console.say(f"Erased {user_id}, who had {counted(conversations, 'conversation')}.")
    else:
        console.say(f"Found nothing of {user_id}: they were erased before, or the id is wrong.")


async def _erase(data: DataFolder, user_id: str, sweep: bool) -> "Erasure | None":
    from moot_audit.erasure import erase_user

    async with open_copy(data) as copy:
        try:
            if sweep:
                await copy.whereabouts.distrust()
            with progress_bar("Erasing") as progress:
                return await erase_user(copy, user_id, operator_name(), progress)
        except Unavailable as error:
            raise MootError(f"the erasure is not complete, so run it again: {error}") from error


@contextlib.asynccontextmanager
async def open_copy(data: DataFolder) -> AsyncIterator["Copy"]:
    """The database of the audit service. Any other is refused: a check or an erasure there would seem to succeed."""
    from moot_audit.projection import Copy
    from moot_contracts.audit import IDENTIFY_COPY
    from moot_contracts.requests import Request

    named = setting("MOOT_AUDIT_DATABASE_URL") or setting("MOOT_DATABASE_URL")
    elsewhere = MootError("the audit service uses another database: give this command its MOOT_DATABASE_URL or --data")
    async with connect(data) as bus:
        if not (named or (data.path / "audit.db").exists()):
            raise elsewhere
        async with Copy.open(bus, data) as copy:
            with contextlib.suppress(Unavailable):
                if (await bus.request(IDENTIFY_COPY, Request(), "")).copy_id != await copy.identity():
                    raise elsewhere
            yield copy


def describe(done: "Restoration") -> str:
    text = f"{counted(done.events, 'event')} of {counted(done.conversations, 'conversation')}"
    text += f", {counted(done.files, 'file')}" + (f", {counted(done.rows, 'table row')}." if done.rows else ".")
    return text + (f" Open work goes on in {counted(done.resumed, 'conversation')}." if done.resumed else "")


commands = [command, rebuild, erase]
