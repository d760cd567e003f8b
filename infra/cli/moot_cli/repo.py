"""`--repo`: the folder of code that a team answers questions about."""

import os
import sqlite3
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from moot_bus.errors import MootError
from moot_bus.settings import DataFolder
from moot_search.code.index import CodeIndex

CODE_TEAM = "code-qa"


def set_default_repo(data: DataFolder, repo: Path) -> None:
    """For the services that this process is about to start."""
    index_repo(data, repo)
    os.environ["MOOT_REPO"] = str(repo)


def index_repo(data: DataFolder, repo: Path) -> None:
    """A worker would do it at the first search, but here a person can watch."""
    data.create()
    terminal = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    try:
        with (
            Progress(*columns, console=terminal, disable=not terminal.is_terminal, transient=True) as bar,
            CodeIndex.open(repo, data.cache) as index,
        ):
            task = bar.add_task("Indexing", total=None)
            update = index.update(lambda done, total: bar.update(task, completed=done, total=total))
    except (OSError, sqlite3.Error) as error:
        raise MootError(f"cannot keep an index in {data.cache} ({error}): free some space, or delete it") from error
    if not update.files:
        raise MootError(f"{repo} has no source files that are not ignored: give --repo another folder")
