"""`moot doctor`."""

import contextlib
import sys
from pathlib import Path

import click

from moot_bus.options import data_option, run, team_folders, teams_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import json_option


@click.command("doctor")
@teams_option
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    metavar="SECONDS",
    help="The longest that one check may take.  [default: 120 for a model, 30 for the rest]",
)
@json_option
@data_option
def command(teams: tuple[Path, ...], timeout: int | None, as_json: bool, data: DataFolder) -> None:
    """Check the models, NATS, the databases, Stripe and email, and say how to fix what fails.

    It makes about four short calls to each model, which its provider charges for. It changes and sends nothing else.

    Each model is asked for a streamed answer, a tool call and JSON. Every team is loaded, which runs its tools.py and
    starts its MCP servers. Stripe gets one read-only request, which proves neither the key's right to write nor the
    signing secret. The mail server is logged in to, but the sender and recipients are not tried.

    It reads the settings of this folder and shell, which may not be those of a running stack. Keys and passwords are
    masked, though one of under 8 characters only inside a URL. The exit status is 1 if something that is set up fails.

    --json prints {ok, costUsd, sections}. Each of a section's checks has a name, a detail, a fix, and a status: ok,
    warning, failed, not_set_up or skipped.
    """
    import logging

    from moot_cli.doctor import checks
    from moot_cli.doctor.all_checks import check_all

    # The code that is checked logs its failures, and those lines can quote a key. The report has them without it.
    logging.disable()
    console.note("Checking...")
    # A team's own code may print as it loads.
    with contextlib.redirect_stdout(sys.stderr):
        sections = run(check_all(data, team_folders(teams), timeout))
    console.say_result(as_json, checks.as_json(sections), checks.as_text(sections))
    if checks.count(sections, "failed"):
        raise click.exceptions.Exit(1)
