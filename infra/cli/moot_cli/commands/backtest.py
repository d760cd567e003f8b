"""`moot backtest`."""

import itertools
import json
import operator
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.options import FOLDER, data_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.console import counted, progress_bar
from moot_cli.options import DAY, connect, json_option

if TYPE_CHECKING:
    from moot_backtest import Plan
    from moot_backtest.report import ChangedCode, Comparison, Outcome, Report

_ASPECTS = ("answer", "agents", "tools", "state", "cost", "errors", "results")


@click.command("backtest")
@click.option("--release", required=True, metavar="NAME", help="The release under test.")
@click.option("--teams", type=FOLDER, multiple=True, metavar="DIR", help="[default: as its live workers have them]")
@click.option("--team", help="Only this team.")
@click.option("--conversation", "conversations", multiple=True, metavar="ID", help="Only these conversations.")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="The newest N conversations.")
@click.option("--since", type=DAY, metavar="DAY", help="Only their turns from this day on, as YYYY-MM-DD in UTC.")
@click.option("--run-tool", multiple=True, metavar="NAME", help="Really run this tool, and compare its results.")
@click.option("--allow-not-run", multiple=True, metavar="NAME", help="Let this changed code pass without being run.")
@click.option("--max-usd", type=click.FloatRange(0), default=5, show_default=True, help="The most to spend.")
@click.option("--fail-on", type=click.Choice(_ASPECTS), multiple=True, default=_ASPECTS, help="[default: each]")
@json_option
@data_option
def command(
    release: str,
    teams: tuple[Path, ...],
    team: str | None,
    conversations: tuple[str, ...],
    limit: int,
    since: datetime | None,
    run_tool: tuple[str, ...],
    allow_not_run: tuple[str, ...],
    max_usd: float,
    fail_on: tuple[str, ...],
    as_json: bool,
    data: DataFolder,
) -> None:
    """Replay recorded turns against a release, in a sandbox, and show what changes. Exits with 1 if it fails.

    Each turn starts from the history, time, memory and context that it really had. A tool call with the recorded input
    gets the recorded result, and any other a note that it was not run. Approvals get the recorded decision. Guards and
    a flow's own code always run.

    Changed code fails unless it is run and every changed statement is reached. That covers tools.py, the modules beside
    it and YAML data, but not JSON or CSV files, installed packages or MCP servers. It also fails if nothing was
    replayed, or a model could not be called. With --fail-on, `errors` counts only new ones, and `cost` only a higher
    total.

    Skipped and counted: turns that were cancelled, ran out of time or found no worker, those in which a tool returned a
    file, and conversations with a crew.
    """
    import asyncio
    import logging

    from moot_backtest import Plan
    from moot_cli.cancellation import treat_sigterm_as_ctrl_c

    logging.basicConfig(format="warning: %(message)s")
    treat_sigterm_as_ctrl_c()
    day = since.date() if since else None
    plan = Plan(release, teams, team, conversations, day, limit, run_tool, max_usd, allow_not_run)
    # Not on uvloop, which cannot put the sandbox's server in a process group.
    report = asyncio.run(_backtest(data, plan))
    report.judge(fail_on)
    if as_json:
        console.say_json(report.as_json())
    else:
        _show(report)
    if names := ", ".join(each.name for each in report.not_run if not each.allowed):
        fix = "run it with --run-tool NAME, or test it another way and pass --allow-not-run NAME"
        raise MootError(f"{release} has changed code that was not run ({names}): {fix}")
    if cause := next((turn.unfinished for turn in report.differences if turn.unfinished), None):
        raise MootError(f"the backtest of {release} is not complete: {cause}")
    if not report.passed:
        raise MootError(f"{release} differs in {', '.join(report.failed_on)}: --fail-on chooses what counts")


async def _backtest(data: DataFolder, plan: "Plan") -> "Report":
    from moot_backtest import backtest

    async with connect(data) as bus:
        with progress_bar("Replaying") as progress:
            return await backtest(bus, plan, progress=progress)


def _show(report: "Report") -> None:
    for turn in report.differences:
        console.say(f"{turn.conversation_id} at {turn.seq}: {console.one_line(turn.message)[:200]}")
        console.say_table(("", "RECORDED", report.release), _side_by_side(turn))
        if turn.stand_ins:
            console.say(f"Not run, for want of a recorded result: {', '.join(turn.stand_ins)}.")
        if turn.unfinished:
            console.say(f"Unfinished: {turn.unfinished}.")
        console.say()
    for code in report.not_run:
        console.say(f"Changed and not run{', as allowed' * code.allowed}: {_described(code)}.")
    console.say(f"Replayed {counted(report.turns, 'turn')}: {len(report.differences) or 'none'} changed.")
    for cause, count in report.skipped.items():
        console.say(f"Skipped {counted(count, 'turn')}: {cause}.")
    console.say(f"Their cost: US${report.cost_before_usd:,.4f} recorded, US${report.cost_after_usd:,.4f} now.")
    console.say(
        f"Model calls: {report.reused_calls:,} reused, {report.new_calls:,} new for US${report.spent_usd:,.4f}."
    )


def _described(code: "ChangedCode") -> str:
    more = f" and {len(code.changes) - 5} more" * (len(code.changes) > 5)
    return f"the {code.kind} {code.name} of {code.team} ({', '.join(code.changes[:5])}{more})"


def _side_by_side(turn: "Comparison") -> Iterator[tuple[str, ...]]:
    room = max(20, (shutil.get_terminal_size((120, 24)).columns - 10) // 2)
    for aspect in turn.changed:
        if aspect == "results":
            rows = [(each.name, *_where_they_differ(each.before, each.after)) for each in turn.reruns]
        else:
            rows = [(aspect, _as_text(turn.before, aspect), _as_text(turn.after, aspect))]
        for label, *texts in rows:
            yield from itertools.zip_longest([label], *(_wrap(each or "(none)", room) for each in texts), fillvalue="")


def _where_they_differ(before: str, after: str) -> tuple[str, str]:
    """A tool's result may be very long."""
    same = sum(1 for _ in itertools.takewhile(bool, map(operator.eq, before, after)))
    start = max(same - 80, 0)
    first, second = (
        "…" * (start > 0) + each[start : start + 300] + "…" * (len(each) > start + 300) for each in (before, after)
    )
    return first, second


def _as_text(outcome: "Outcome", aspect: str) -> str:
    return {
        "answer": outcome.answer,
        "agents": ", ".join(outcome.agents),
        "tools": "\n".join(f"{call.name} {json.dumps(call.input, ensure_ascii=False)}" for call in outcome.tools),
        "state": "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in outcome.state.items()),
        "cost": f"US${outcome.cost:,.6f}",
        "errors": "\n".join(outcome.errors),
    }[aspect]


def _wrap(text: str, room: int) -> Iterator[str]:
    """By terminal cells, which textwrap does not count."""
    from rich.console import Console
    from rich.text import Text

    return (line.plain for line in Text(console.plain(text)).wrap(Console(), room))
