"""`moot export` and `moot import`."""

import contextlib
import importlib.util
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, run
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.commands.audit import describe
from moot_cli.console import counted, progress_bar
from moot_cli.options import DAY, connect, json_option

if TYPE_CHECKING:
    from moot_audit.exporting import Selection
    from moot_contracts.audit import Restoration

_FORMATS = ("jsonl", "csv", "parquet")


@click.command("export")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="[default: standard output]")
@click.option("--format", "form", type=click.Choice(_FORMATS), help="[default: by the ending of --output, or jsonl]")
@click.option("--json", "form", flag_value="jsonl", hidden=True)
@click.option("--conversation", metavar="ID", help="Only this conversation's events.")
@click.option("--user", metavar="USER_ID", help="Only this user's events.")
@click.option("--team", help="Only this team's events.")
@click.option("--since", type=DAY, metavar="DAY", help="Only events from this day on, as YYYY-MM-DD in UTC.")
@click.option("--agents", is_flag=True, help="Instead, the sub-agents of --conversation, as one JSON document.")
@data_option
def command(
    output: Path | None,
    form: str | None,
    conversation: str | None,
    user: str | None,
    team: str | None,
    since: datetime | None,
    agents: bool,
    data: DataFolder,
) -> None:
    """Write out the record. As JSON Lines and with no filter, it is a backup that `moot import` reads.

    The stack can stay in use: a conversation that begins meanwhile is left out whole. The file holds personal data, so
    it is readable by you only, and it replaces an earlier one only once it is complete. A file that NATS has damaged is
    left out, with a warning. Settings, the operator's token, teams' folders and your own roles are not in it.

    In CSV, a cell that a spreadsheet would take for a formula or a number gets a leading apostrophe. Parquet needs the
    extra `parquet`.
    """
    from moot_audit.exporting import Selection
    from moot_cli.cancellation import treat_sigterm_as_ctrl_c

    treat_sigterm_as_ctrl_c()
    if agents:
        if conversation is None or user or team or since or form in ("csv", "parquet"):
            raise MootError("--agents writes JSON for one conversation: give --conversation ID, and no other filter")
        with _sink(output) as write:
            write(run(_agents(data, conversation)))
        return
    form = form or (output.suffix.lower().removeprefix(".") if output else "jsonl")
    if form == "parquet" and not importlib.util.find_spec("pyarrow"):
        raise MootError("Parquet needs the extra `parquet`: pip install '.[parquet]' in Moot's folder")
    if form == "parquet" and output is None and sys.stdout.isatty():
        raise MootError("Parquet is not text: name a file with --output")
    selection = Selection(conversation, user, team, since.date() if since else None)
    with _sink(output) as write:
        run(_export(data, selection, form, write, with_bar=output is not None))


async def _export(
    data: DataFolder, selection: "Selection", form: str, write: Callable[[bytes], object], *, with_bar: bool
) -> None:
    from moot_audit.exporting import as_csv, as_json_lines
    from moot_log.cursor import silently
    from moot_log.store import Store

    if form == "parquet":
        from moot_audit.parquet import as_parquet as encode
    else:
        encode = as_csv if form == "csv" else as_json_lines
    async with connect(data) as bus:
        with progress_bar("Exporting") if with_bar else contextlib.nullcontext(silently) as progress:
            async for line in encode(Store(bus), selection, progress, _warn):
                write(line)


def _warn(text: str) -> None:
    console.note(f"warning: {console.one_line(text)}")


async def _agents(data: DataFolder, conversation_id: str) -> bytes:
    import json

    from moot_contracts.events import parse_event
    from moot_contracts.subjects import is_name
    from moot_log.crew_report import report_on_agents
    from moot_log.store import Store

    async with connect(data) as bus:
        records = [each async for each in Store(bus).read(conversation_id)] if is_name(conversation_id) else []
    if not records or records[-1]["type"] == "conversation_erased":
        raise MootError(f"there is no conversation {conversation_id!r}: check the id")
    report = {"conversationId": conversation_id, "agents": report_on_agents(map(parse_event, records))}
    return f"{json.dumps(report, ensure_ascii=False, indent=2)}\n".encode()


@contextlib.contextmanager
def _sink(path: Path | None) -> Iterator[Callable[[bytes], object]]:
    if path is None:
        yield (lambda line: console.say(line.decode(), end="")) if sys.stdout.isatty() else sys.stdout.buffer.write
        sys.stdout.flush()
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device.write
    elif not path.parent.is_dir():
        raise MootError(f"there is no folder {path.parent}: create it, or choose another --output")
    else:
        # Private, and whole or not at all: a failed export must not replace the last good backup.
        descriptor, scratch = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.resolve().parent)
        try:
            with open(descriptor, "wb") as file:
                yield file.write
                file.flush()
                os.fsync(descriptor)
            os.replace(scratch, path.resolve())
        finally:
            Path(scratch).unlink(missing_ok=True)


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path), default="-")
@click.option("--merge", is_flag=True, help="Add what a stack in use lacks, as after `moot audit restore`.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
@json_option
@data_option
def import_(file: Path, merge: bool, as_json: bool, data: DataFolder) -> None:
    """Read a full export, from FILE or standard input, into an empty stack.

    The whole file is checked before anything is written, and an import that was cut short can be run again. Other line
    endings and encodings read the same, but a file that has lost lines is refused. People whom this stack has erased
    are left out.

    Turns that were running go on, and what they did after the export is done again, with the same idempotency keys.
    Routes come back too, so start the releases that they name.
    """
    from moot_cli.cancellation import treat_sigterm_as_ctrl_c

    treat_sigterm_as_ctrl_c()
    with _rereadable(file) as path:
        done = run(_import(data, path, merge))
    if done.unreadable:
        count, first = counted(len(done.unreadable), "event"), done.unreadable[0]
        console.note(f"warning: conversations will not show {count} with missing or wrong fields, such as {first}")
    if as_json:
        return console.say_json(done.as_json())
    for kept in done.left_alone:
        console.note(f"kept this stack's own {kept}")
    return console.say(f"Imported {describe(done)}")


async def _import(data: DataFolder, path: Path, merge: bool) -> "Restoration":
    from moot_audit.importing import import_export
    from moot_log.log import Log

    async with connect(data) as bus:
        with progress_bar("Importing") as progress:
            return await import_export(Log(bus), path, progress, merge=merge)


@contextlib.contextmanager
def _rereadable(file: Path) -> Iterator[Path]:
    """An export is checked whole before any of it is used, and a pipe can be read only once."""
    if str(file) != "-" and file.is_file():
        yield file
        return
    if str(file) == "-" and sys.stdin.isatty():
        raise MootError("name the export to read: moot import FILE")
    with click.open_file(file, "rb") as pipe, tempfile.NamedTemporaryFile(prefix="moot-import-") as spool:
        shutil.copyfileobj(pipe, spool)
        spool.flush()
        yield Path(spool.name)


commands = [command, import_]
