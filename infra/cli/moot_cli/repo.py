"""`--repo`: the folder of code that a team answers questions about."""

import os
import sqlite3
from pathlib import Path

from moot_bus.errors import MootError
from moot_bus.settings import DataFolder
from moot_cli.progress import progress_bar
from moot_search.code.index import CodeIndex

CODE_TEAM = "code-qa"


def set_default_repo(data: DataFolder, repo: Path) -> None:
    """For the services that this process is about to start."""
    index_repo(data, repo)
    os.environ["MOOT_REPO"] = str(repo)


def index_repo(data: DataFolder, repo: Path) -> None:
    """A worker would do it at the first search, but here a person can watch."""
    data.create()
    try:
        with progress_bar("Indexing", of_files=True) as progress, CodeIndex.open(repo, data.cache) as index:
            update = index.update(progress)
    except (OSError, sqlite3.Error) as error:
        raise MootError(f"cannot keep an index in {data.cache} ({error}): free some space, or delete it") from error
    if not update.files:
        raise MootError(f"{repo} has no source files that are not ignored: give --repo another folder")
