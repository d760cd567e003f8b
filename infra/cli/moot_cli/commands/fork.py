"""`moot fork`."""

import click

from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import connect, data_option, json_option, operator_name, run


@click.command("fork")
@click.argument("conversation_id", metavar="ID")
@click.option("--at", type=int, required=True, metavar="SEQ", help="The last event to copy.")
@json_option
@data_option
def command(conversation_id: str, at: int, as_json: bool, data: DataFolder) -> None:
    """Start a new conversation from a point in another, and print its id."""
    fork_id = run(_fork(data, conversation_id, at))
    if as_json:
        console.say_json({"conversationId": fork_id})
    else:
        console.say(fork_id)


async def _fork(data: DataFolder, conversation_id: str, at: int) -> str:
    from moot_log.forks import fork
    from moot_log.store import Store

    async with connect(data) as bus:
        return await fork(Store(bus), conversation_id, at, operator_name())
