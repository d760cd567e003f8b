"""`moot waits` and `moot signal`: what conversations wait for, and ending such a wait."""

import contextlib
import re
import sys
from collections.abc import AsyncIterator
from datetime import UTC
from typing import TYPE_CHECKING, Any

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import confirm, json_option, on_stack, operator_name, yes_option

if TYPE_CHECKING:
    from moot_bus.bus import Bus
    from moot_contracts.http_console import OpenWait, OpenWaits
    from moot_log.conversation import Conversation
    from moot_log.log import Log

_DETAIL_CHARS = 50


@click.group("waits", invoke_without_command=True)
@click.option("--team", metavar="NAME", help="Only this team's.")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="How many conversations.")
@json_option
@data_option
@click.pass_context
def command(ctx: click.Context, team: str | None, limit: int, as_json: bool, data: DataFolder) -> None:
    """List waiting flows, open questions and scheduled messages, newest first, or cancel one."""
    if ctx.invoked_subcommand:
        return

    async def read(bus: "Bus") -> "OpenWaits":
        from moot_log.log import Log
        from moot_log.waiting import Waiting

        return await Waiting(Log(bus)).waits(lambda _, name: team in (None, name), 0, limit)

    found = on_stack(data, read)
    if as_json:
        console.say_json({"waits": [each.as_json() for each in found.waits]})
    elif not found.waits:
        console.say("Nothing is waiting.")
    else:
        console.say_table(("CONVERSATION", "WAIT", "TEAM", "FLOW", "FOR", "UNTIL (UTC)"), map(_row, found.waits))
    if found.next:
        console.note("There may be more: raise --limit.")


def _row(wait: "OpenWait") -> tuple[str, ...]:
    what = f"{wait.kind} {wait.detail[:_DETAIL_CHARS]}{'…' if len(wait.detail) > _DETAIL_CHARS else ''}"
    until = f"{wait.until.astimezone(UTC):%Y-%m-%d %H:%M}" if wait.until else ""
    return wait.conversation_id, wait.wait_id, wait.team, wait.flow or "", what, until


@command.command("cancel")
@click.argument("conversation_id", metavar="CONVERSATION")
@click.argument("wait_id", metavar="WAIT")
@yes_option
@json_option
@data_option
def cancel(conversation_id: str, wait_id: str, yes: bool, as_json: bool, data: DataFolder) -> None:
    """Drop a scheduled message, or cancel the flow or the turn that waits."""
    from moot_followup.writing import write
    from moot_log.decisions.waits import cancel_wait

    async def work(bus: "Bus") -> str:
        async with _open(bus, conversation_id) as (log, conversation):
            if wait_id not in conversation.state.waits:
                raise MootError(f"{conversation_id} has no wait {wait_id!r}, or it is over: see `moot waits`")
            await write(log, conversation, lambda draft, release: cancel_wait(draft, wait_id, operator_name(), release))
            end = conversation.state.waits[wait_id].end if wait_id in conversation.state.waits else None
            return end.outcome if end else "cancelled"

    confirm(f"Cancel {wait_id}, and any flow or turn that waits for it?", yes)
    outcome = on_stack(data, work)
    said = f"Cancelled {wait_id}." if outcome == "cancelled" else f"{wait_id} had already ended ({outcome})."
    console.say_result(as_json, {"waitId": wait_id, "outcome": outcome}, said)


@click.command("signal")
@click.argument("conversation_id", metavar="CONVERSATION")
@click.argument("name")
@click.argument("text", metavar="[JSON]", default="null")
@click.option("--key", metavar="KEY", help="The same key again adds nothing.")
@json_option
@data_option
def signal(conversation_id: str, name: str, text: str, key: str | None, as_json: bool, data: DataFolder) -> None:
    """Send a signal to a conversation. It is kept until a flow waits for its name.

    With `-` as JSON, it is read from standard input.

    A name has up to 64 letters, digits, dots, dashes and underscores, and the JSON up to 64,000 bytes. A conversation
    keeps 100 unread signals. So that one flow's news never reaches the next, those are dropped when a flow ends.
    """
    from moot_contracts.events import SIGNAL_PATTERN
    from moot_followup.writing import write
    from moot_log.decisions.waits import accept_signal, new_signal

    if not re.fullmatch(SIGNAL_PATTERN, name):
        raise MootError(f"{name!r} cannot name a signal: use up to 64 letters, digits, '.', '-' and '_'")
    sent = new_signal(name, _parse(sys.stdin.buffer.read() if text == "-" else text.encode()), operator_name(), key)

    async def work(bus: "Bus") -> int:
        async with _open(bus, conversation_id) as (log, conversation):
            await write(log, conversation, lambda draft, release: accept_signal(draft, sent, release))
            return conversation.state.signal_seqs[sent.signal_id]

    seq = on_stack(data, work)
    console.say_result(as_json, {"seq": seq}, f"The signal {name} is event {seq} of {conversation_id}.")


def _parse(text: bytes) -> Any:
    from pydantic_core import from_json

    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise MootError(f"""the signal is not JSON ({error}): quote it, as in '{{"by": "Ann"}}'""") from error


@contextlib.asynccontextmanager
async def _open(bus: "Bus", conversation_id: str) -> AsyncIterator[tuple["Log", "Conversation"]]:
    from moot_contracts.subjects import is_name
    from moot_log.log import Log

    if is_name(conversation_id):
        async with (log := Log(bus)).open(conversation_id) as conversation:
            if conversation.state.user_id:
                yield log, conversation
                return
    raise MootError(f"there is no conversation {conversation_id!r} on this stack: check the id, and --data")


commands = [command, signal]
