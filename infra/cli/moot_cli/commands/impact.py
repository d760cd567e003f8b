"""`moot impact`."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING

import click

from moot_bus.options import data_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.console import counted
from moot_cli.options import DAY, json_option, on_stack

if TYPE_CHECKING:
    from moot_contracts.search import Impact

_QUESTION_CHARS = 60


@click.command("impact")
@click.option("--passage", metavar="WORDS", help="Words that stand together in a passage's title or text.")
@click.option("--document", metavar="NAME", help="As `moot kb list` names it, or its title, or the source it cites.")
@click.option("--tool", metavar="NAME", help="A tool, also when it was used as a form.")
@click.option("--model", metavar="NAME", help="A model's name, or a part of it.")
@click.option("--release", metavar="NAME", help="A release of the coordinator or the specialists.")
@click.option("--since", type=DAY, metavar="DAY", help="The first day, as YYYY-MM-DD.")
@click.option("--until", type=DAY, metavar="DAY", help="The last day.")
@click.option("--timezone", metavar="ZONE", default="UTC", show_default=True, help="Of the days and times.")
@click.option("--team", help="Only this team.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a spreadsheet, with one turn a row.")
@json_option
@data_option
def command(as_csv: bool, as_json: bool, data: DataFolder, **given: str | datetime | None) -> None:
    """List the clients whose answers rested on a passage, document, tool, model or release.

    A turn must fit all that you give. A model's answer rests on every passage that it or a specialist was given, and a
    reference answer on those that it quotes. A later answer may draw on an earlier search without being listed, so
    choose days that cover the search. Rules in a tool's own data are found with --tool.

    Release 0.1.0 recorded no file names, so its turns are matched by the titles that the document has now.
    """
    from pydantic import ValidationError

    from moot_contracts.base import explain
    from moot_contracts.search import ImpactFilter
    from moot_log import impact

    if as_csv and as_json:
        raise click.UsageError("choose --csv or --json")
    try:
        asked = ImpactFilter.model_validate(given)
    except ValidationError as error:
        raise click.UsageError(explain(error)) from None
    found = on_stack(data, lambda bus: impact.find_impact(bus, asked))
    for kind in found.unknown:
        console.note(f"No answer on any day has rested on the {kind} {asked.named[kind]!r}. Is it spelt right?")
    if as_json:
        console.say_json(found.as_json())
    elif as_csv:
        sheet = impact.as_csv(found, asked.timezone)
        sys.stdout.buffer.write(console.plain(sheet.decode()).encode() if sys.stdout.isatty() else sheet)
    else:
        _say(found, asked.timezone)


def _say(found: "Impact", timezone: str) -> None:
    from zoneinfo import ZoneInfo

    for client in found.clients:
        contact = (client.name, client.phone, client.wechat and f"WeChat {client.wechat}", client.email)
        console.say(console.one_line(", ".join(filter(None, (*contact, f"user {client.user_id} of {client.team}")))))
        for turn in client.turns:
            at, question = turn.at.astimezone(ZoneInfo(timezone)), console.one_line(turn.question[:_QUESTION_CHARS])
            console.say(f"  {at:%Y-%m-%d %H:%M}  {turn.conversation_id}  {turn.turn_id}  {question}".rstrip())
            for each in turn.rested_on:
                console.say(f"    {each.via}: {console.one_line(each.name)}")
        console.say()
    console.say(f"{counted(found.client_count, 'client')}, in {counted(found.turn_count, 'turn')}.")
