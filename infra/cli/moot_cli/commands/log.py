"""`moot log` and `moot fork`: reading and copying one conversation."""

from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, run
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import connect, json_option, on_stack, operator_name

if TYPE_CHECKING:
    from moot_contracts.http import Message, Transcript

_SPEAKERS = {"human": "staff", "notice": "notice", "reference": "assistant (reference answer, no model)"}


@click.command("log")
@click.argument("conversation_id", metavar="ID")
@click.option("--at", type=click.IntRange(min=1), metavar="SEQ", help="Show it as of this event.")
@click.option("--json", "--events", "as_json", is_flag=True, help="Print its events, one JSON object a line.")
@data_option
def command(conversation_id: str, at: int | None, as_json: bool, data: DataFolder) -> None:
    """Show a conversation: its transcript, or its events."""
    run(_show(conversation_id, at, as_json, data))


async def _show(conversation_id: str, at: int | None, as_json: bool, data: DataFolder) -> None:
    from moot_contracts.events import parse_event
    from moot_contracts.subjects import is_name
    from moot_log.store import Store
    from moot_log.transcript import Transcriber

    transcriber = Transcriber(conversation_id)
    async with connect(data, start=bool(data.stack())) as bus:
        store = Store(bus)
        if not is_name(conversation_id) or not await store.last_position(conversation_id):
            raise MootError(f"there is no conversation {conversation_id!r} on this stack: check the id, and --data")
        async for record in store.read(conversation_id, until=at):
            if as_json:
                console.say_json(record)
            elif record["type"] == "conversation_erased":
                raise MootError(f"conversation {conversation_id} was erased")
            else:
                transcriber.add([parse_event(record)])
    if not as_json:
        _say_transcript(transcriber.result())


def _say_transcript(transcript: "Transcript") -> None:
    from moot_contracts.subjects import is_sandbox

    console.say(
        console.one_line(
            f"{transcript.conversation_id}: team {transcript.team}, user {transcript.user_id}, "
            f"{transcript.seq} events, US${transcript.total_cost_usd:.4f}"
            + (" (a sandbox, which the user does not see)" if is_sandbox(transcript.conversation_id) else "")
        )
    )
    for message in transcript.messages:
        console.say(f"\n{console.one_line(_heading(message))}")
        # Indented, so that no message can pose as the heading of another.
        for line in message.content.splitlines():
            console.say(f"    {line}".rstrip())


def _heading(message: "Message") -> str:
    parts = [f"[{message.seq}] {_SPEAKERS.get(message.source or '', message.role)}"]
    if message.by:
        parts = [f"[{message.seq}] {message.by}, in the user's place"]
    if message.agents:
        parts.append("with " + ", ".join(call.agent_name for call in message.agents))
    if message.attachments:
        parts.append("attached " + ", ".join(attachment.name for attachment in message.attachments))
    if message.status != "complete":
        parts.append(f"{message.status}: {message.error}" if message.error else message.status)
    elif message.reason not in (None, "completed"):
        parts.append(f"stopped at a limit: {message.reason}")
    return "; ".join(parts)


@click.command("fork")
@click.argument("conversation_id", metavar="ID")
@click.option("--at", type=int, required=True, metavar="SEQ", help="The last event to copy.")
@click.option("--sandbox", is_flag=True, help="Make it an experiment that the user never sees, with no effect outside.")
@click.option("--run-tool", multiple=True, metavar="NAME", help="In a sandbox, really run this tool. '*' is all.")
@json_option
@data_option
def fork(
    conversation_id: str, at: int, sandbox: bool, run_tool: tuple[str, ...], as_json: bool, data: DataFolder
) -> None:
    """Start a new conversation from a point in another, and print its id.

    Nothing happens in a fork until its next message. What was open at that point is cancelled: a turn, a flow, an
    approval, a handover. An ordinary fork is shown to the user, shares their memory, and has real effects.

    A sandbox is left out of the figures, the inbox, notifications and the daily limits, but its model calls cost money.
    It runs only tools that are sandbox_safe. Other tools, a graph's functions and a flow's steps (step:NAME) get the
    outcome not_run. Guards, context blocks and a flow's own code always run.
    """
    from moot_log import forks
    from moot_log.store import Store

    by = operator_name()
    fork_id = on_stack(
        data, lambda bus: forks.fork(Store(bus), conversation_id, at, by, sandbox=sandbox, run_tools=run_tool)
    )
    console.say_result(as_json, {"conversationId": fork_id}, fork_id)


commands = [command, fork]
