"""`moot eval` and `moot eval add`."""

import math
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option
from moot_bus.settings import DataFolder, write_private
from moot_cli import console
from moot_cli.options import json_option, on_stack

if TYPE_CHECKING:
    from moot_backtest.evals import EvalPlan
    from moot_bus.bus import Bus
    from moot_contracts.evals import TurnCase


class _RunByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = args[2:] if args[:1] == ["--data"] else args[1:] if args and args[0].startswith("--data=") else args
        is_named = not words or words[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["run", *args])


@click.group("eval", cls=_RunByDefault)
def command() -> None:
    """Test a team with its cases, against a real model. `moot eval DIR` is short for `moot eval run DIR`."""


@command.command()
@click.argument("team", metavar="DIR")
@click.option("--case", "-k", "only", multiple=True, metavar="WORD", help="Only cases with it in their name or file's.")
@click.option("--repeat", type=click.IntRange(1, 1000), default=1, show_default=True, help="Attempts at each case.")
@click.option("--release", default="stable", metavar="NAME", help="One under `releases:` in team.yaml.")
@click.option("--model", metavar="MODEL", help="For every agent or, as sonnet=MODEL, for those that name sonnet.")
@click.option("--against", metavar="DIR", help="Compare with this version of the team.")
@click.option("--against-release", metavar="NAME", help="Compare with this release.")
@click.option("--against-model", metavar="MODEL", help="Compare with this model.")
@click.option("--judge", metavar="MODEL", help="The model that judges rubrics.  [default: sonnet]")
@click.option("--min-pass", type=click.FloatRange(0, 1, min_open=True), help="The pass rate needed.  [default: 1]")
@click.option("--run-tool", multiple=True, metavar="NAME", help="Really run this tool, with all its effects.")
@click.option("--max-usd", type=click.FloatRange(0), default=10, show_default=True, help="The most to spend.")
@click.option("--jobs", type=click.IntRange(1, 64), default=4, show_default=True, help="Attempts at a time.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Also write JUnit XML.")
@click.option("--list", "only_list", is_flag=True, help="Check and list the cases, and run none.")
@json_option
def run(team: str, junit: Path | None, only_list: bool, as_json: bool, **given: Any) -> None:
    """Run the cases in DIR/evals, in a sandbox. DIR may be a bundled team's name. Exits with 1 unless they pass.

    Each attempt is a new user. The knowledge is the team's folder, without what was uploaded. There is no fallback
    model, and a tool that needs approval never runs. Cases cannot attach files, send signals or skip time.

    The pass rate is the mean of the cases' own rates. Its 95% interval counts cases, and does not cover the judge's
    mistakes; a model may favour its own answers. A comparison is a sign test over cases at 5%, which takes at least
    five worse cases.
    """
    import asyncio
    import logging

    from moot_backtest.evals import evaluate
    from moot_backtest.evals.junit import as_junit
    from moot_cli.cancellation import treat_sigterm_as_ctrl_c
    from moot_cli.eval_report import show_cases, show_report

    logging.basicConfig(format="warning: %(message)s")
    logging.getLogger("moot.models").setLevel(logging.ERROR)  # The report has each failure once.
    treat_sigterm_as_ctrl_c()
    if only_list:
        if junit:
            raise click.UsageError("--list runs nothing, so there is no report for --junit")
        return show_cases(_plan(team, given), as_json)
    if junit:
        # Now, so that an earlier run's report cannot pass for this one's, and a bad path costs nothing.
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.touch()
        junit.unlink()
    with console.progress_bar("Evaluating") as progress:
        # Not on uvloop, which cannot put the sandbox's server in a process group.
        report = asyncio.run(evaluate(_plan(team, given), progress))
    console.say_json(report.as_json()) if as_json else show_report(report)
    if junit:
        junit.write_text(as_junit(report), encoding="utf-8")
    if not report.passed:
        raise MootError("; ".join(report.problems))
    return None


def _plan(team: str, given: dict[str, Any]) -> "EvalPlan":
    from moot_backtest.evals import EvalPlan, Subject

    for name in ("min_pass", "max_usd"):
        if given[name] is not None and math.isnan(given[name]):
            raise click.UsageError(f"--{name.replace('_', '-')} must be a number")
    subject = Subject(_folder(team), given["release"], given["model"])
    other: dict[str, Any] = {"folder": given["against"] and _folder(given["against"])}
    other |= {"release": given["against_release"], "model": given["against_model"]}
    changes = {key: value for key, value in other.items() if value is not None}
    return EvalPlan(
        subject,
        replace(subject, **changes) if changes else None,
        may_run=given["run_tool"],
        at_once=given["jobs"],
        **{key: given[key] for key in ("only", "repeat", "min_pass", "judge", "max_usd")},
    )


def _folder(name: str) -> Path:
    """A team's folder, its `evals`, or the name of a bundled team."""
    import moot_teams
    from moot_agents.teams.files import EVALS, find_teams, spec_file

    if (path := Path(name).resolve()).exists():
        return path.parent if path.name == EVALS and not spec_file(path) else path
    if name not in (bundled := find_teams([moot_teams.FOLDER, moot_teams.FOLDER / "examples"])):
        raise MootError(f"there is no folder {name!r}: give a team's folder, or a bundled team such as consulting")
    return bundled[name]


@command.command()
@click.argument("conversation")
@click.option("--turn", metavar="T", help="Its id, or its number from 1.  [default: the last]")
@click.option("--rubric", metavar="TEXT", help="What a good answer does.  [default: from the answer and its rating]")
@click.option(
    "--to", type=click.Path(file_okay=False, path_type=Path), default=".", metavar="DIR", help="The team's folder."
)
@json_option
@data_option
def add(conversation: str, turn: str | None, rubric: str | None, to: Path, as_json: bool, data: DataFolder) -> None:
    """Make a case of a real turn, with the history and memory that it had. The file holds personal data.

    Erasure does not reach the file, and running it sends it to the model and the judge. Leave evals/ out of the folders
    that you copy to servers. A turn in the middle of a flow is refused, and files are left out.
    """
    from moot_agents.authoring.case_from_turn import case_from_turn
    from moot_agents.teams.files import EVALS, find_teams, spec_file
    from moot_log.store import Store

    async def make(bus: "Bus") -> "TurnCase":
        return await case_from_turn(Store(bus), conversation, turn, rubric and rubric.strip())

    to = to.resolve()
    folder = to.parent if to.name == EVALS and not spec_file(to) else to
    if not spec_file(folder):
        fix = "pass --to with your team's folder. `moot team new NAME --from TEAM` copies a bundled team"
        raise MootError(f"{folder} has no team.yaml: {fix}")
    case = on_stack(data, make, start=True)
    if (file := folder / EVALS / case.file_name).exists():
        raise MootError(f"{file} exists already: edit it, or delete it first")
    file.parent.mkdir(exist_ok=True)
    write_private(file, case.text)
    if case.team not in find_teams([folder]):
        console.note(f"warning: the conversation was with the team {case.team}, and {folder} is another")
    again = shlex.join(["moot", "eval", os.path.relpath(folder), "--case", file.stem])
    text = f"Wrote {file}. It holds personal data: read it before you share or commit it.\nRun it with: {again}"
    console.say_result(as_json, {"file": str(file), "team": case.team, "personalData": True}, text)
