"""`moot up`."""

import os
from pathlib import Path

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, host_option, port_option, team_folders, teams_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import repo_option, workspace_option


@click.command("up")
@host_option
@port_option
@teams_option
@click.option(
    "--bundled",
    multiple=True,
    metavar="NAMES",
    help="The bundled teams to load, with commas between, or none.  [env: MOOT_BUNDLED_TEAMS; default: all]",
)
@repo_option
@workspace_option
@click.option("--reload", is_flag=True, help="Take up edits of the --teams as they are saved.")
@click.option("--borrowed", is_flag=True, hidden=True)
@data_option
def command(
    host: str,
    port: int | None,
    teams: tuple[Path, ...],
    bundled: tuple[str, ...],
    repo: Path | None,
    workspace: Path | None,
    reload: bool,
    borrowed: bool,
    data: DataFolder,
) -> None:
    """Start NATS and every service, until Ctrl-C.

    A process that dies or falls silent is restarted, and clients wait meanwhile. Ctrl-C gives running turns
    MOOT_STOP_GRACE to finish, and the rest resume at the next start. A second Ctrl-C does not wait.

    A data folder holds one stack. With --reload, an edit that has a mistake is reported, and the last good version
    keeps running.
    """
    from moot_cli.launcher.stack import Plan, launch, start_message
    from moot_cli.local_folders import set_default_repo, set_default_workspace

    if reload and not teams:
        raise click.UsageError("--reload watches your own teams: name their folder with --teams")
    if bundled:
        os.environ["MOOT_BUNDLED_TEAMS"] = ",".join(bundled)
    # A command that starts a stack only to read its log needs no team.
    if not team_folders(teams) and not borrowed:
        raise MootError("there is no team to run: name your own with --teams, or a bundled one with --bundled")
    set_default_workspace(data, workspace)
    if repo:
        set_default_repo(data, repo)

    def greet(url: str) -> None:
        for line in start_message(url, data):
            console.say(line)

    launch(Plan(data, host, port, teams, borrowed, reload), greet)
