"""`moot ask` and `moot chat`."""

import sys
from pathlib import Path

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, teams_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import INTERRUPTED, repo_option, workspace_option

team_option = click.option(
    "--team", metavar="NAME", help="The team to talk to.  [default: consulting; with --repo, code-qa]"
)
conversation_option = click.option("--conversation", "conversation_id", metavar="ID", help="Go on with this one.")
events_option = click.option("--json", "as_json", is_flag=True, help="Print the events, one JSON object a line.")


@click.command("ask")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@team_option
@conversation_option
@click.option(
    "--attach",
    "files",
    multiple=True,
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An image or a PDF to send with it.",
)
@click.option("--no-stream", is_flag=True, help="Print only the final text, for scripts.")
@repo_option
@workspace_option
@events_option
@teams_option
@data_option
def ask(
    words: tuple[str, ...],
    team: str | None,
    conversation_id: str | None,
    files: tuple[Path, ...],
    no_stream: bool,
    workspace: Path | None,
    repo: Path | None,
    as_json: bool,
    teams: tuple[Path, ...],
    data: DataFolder,
) -> None:
    """Ask a team one question.

    With `-` as TEXT, it is read from standard input. If no stack runs, one is started for the purpose.

    If a model fails midway, the text so far is marked as withdrawn, so give a script --no-stream or --json. An approval
    is asked for at the prompt or, with no input left, waits for the console. Ctrl-C cancels the turn, but never a flow
    that waits. The exit status is 1 if the turn failed.
    """
    from moot_cli.chat import keyboard
    from moot_cli.chat.session import failure, open_session
    from moot_cli.chat.views import TextView, View
    from moot_cli.local_folders import bind_workspace

    text = keyboard.decode(sys.stdin.buffer.read()) if words == ("-",) else " ".join(words)
    if not text.strip() and not files:
        raise MootError('the question is empty: give one, as in moot ask "What can you do?"')
    with open_session(data, teams, team, conversation_id, repo=repo) as session:
        bind_workspace(data, session.id, workspace)
        if session.has_crew():
            answer = session.ask_crew(text, files, as_json=as_json, stream=not no_stream)
        else:
            answer = session.ask(text, View if as_json else lambda: TextView(stream=not no_stream), files)
    if session.interrupted:
        raise click.exceptions.Exit(INTERRUPTED)
    if why := failure(answer):
        raise MootError(why)
    if not as_json and sys.stderr.isatty():
        console.note(f"- Conversation {session.id}")


@click.command("chat")
@team_option
@conversation_option
@repo_option
@workspace_option
@events_option
@teams_option
@data_option
def chat(
    team: str | None,
    conversation_id: str | None,
    repo: Path | None,
    workspace: Path | None,
    as_json: bool,
    teams: tuple[Path, ...],
    data: DataFolder,
) -> None:
    """Chat with a team in the terminal.

    Ctrl-C stops an answer; Ctrl-D or /quit leaves. If no stack runs, one is started for the purpose.

    /answer asks an open question again, and /cancel ends a flow. With a crew, /agents lists the agents, and /approve N
    and /deny N decide a request.
    """
    from moot_cli.chat.session import open_session
    from moot_cli.chat.views import TextView, View
    from moot_cli.local_folders import bind_workspace

    with open_session(data, teams, team, conversation_id, repo=repo) as session:
        bind_workspace(data, session.id, workspace)
        if session.has_crew():
            raise click.exceptions.Exit(session.chat_with_crew(as_json=as_json))
        status = session.chat(View if as_json else TextView)
    if status:
        raise click.exceptions.Exit(status)


commands = [ask, chat]
