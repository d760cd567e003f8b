"""What the commands on the record share: the way to the SQL copy, and a progress bar."""

import contextlib
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError, Unavailable
from moot_bus.settings import DataFolder, setting
from moot_cli.options import connect

if TYPE_CHECKING:
    from moot_audit.projection import Copy
    from moot_contracts.audit import Restoration

DAY = click.DateTime(["%Y-%m-%d"])


@contextlib.asynccontextmanager
async def open_copy(data: DataFolder) -> AsyncIterator["Copy"]:
    """The database of the audit service. To check, restore or erase another would look like success."""
    from moot_audit.projection import Copy
    from moot_contracts.audit import IDENTIFY_COPY
    from moot_contracts.requests import Request

    named = setting("MOOT_AUDIT_DATABASE_URL") or setting("MOOT_DATABASE_URL")
    elsewhere = MootError("the audit service uses another database: give this command its MOOT_DATABASE_URL or --data")
    async with connect(data) as bus:
        if not (named or (data.path / "audit.db").exists()):
            raise elsewhere
        async with Copy.open(bus, data) as copy:
            with contextlib.suppress(Unavailable):
                if (await bus.request(IDENTIFY_COPY, Request(), "")).copy_id != await copy.identity():
                    raise elsewhere
            yield copy


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
        bar.update(task, completed=1, total=1)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(done: "Restoration") -> str:
    text = f"{counted(done.events, 'event')} of {counted(done.conversations, 'conversation')}"
    text += f", {counted(done.files, 'file')}" + (f", {counted(done.rows, 'table row')}." if done.rows else ".")
    return text + (f" Open work goes on in {counted(done.resumed, 'conversation')}." if done.resumed else "")
