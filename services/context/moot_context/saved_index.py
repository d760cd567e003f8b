"""A team's own folder takes seconds to parse and index, so the user's cache keeps both for the next start."""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

import moot_search
from moot_context import parser, parser_process
from moot_context.parser_process import Parsed
from moot_contracts.subjects import key_of
from moot_search.passage_index import PassageIndex
from moot_search.sections import Passage

_WORTH_SAVING = 100
"""Passages."""
_MOST_FILES = 20


Readings = dict[tuple[str, bytes], Parsed]
"""By a file's name and the hash of its content."""


def index_of(folder: Path, passages: Sequence[Passage], aliases: Sequence[Sequence[str]]) -> PassageIndex:
    """One file for each folder. It is used only if it was made from the same passages by the same code."""
    if len(passages) < _WORTH_SAVING:
        return PassageIndex(passages, aliases)
    file, mark = _file("indexes", folder), _mark(passages, aliases, version("numpy"))
    index: PassageIndex | None = _load(file, mark)
    if index is None:
        _save(file, mark, index := PassageIndex(passages, aliases))
    return index


def saved_readings(folder: Path) -> Readings:
    file = _file("readings", folder)
    return (file.exists() and _load(file, _mark())) or {}


def save_readings(folder: Path, readings: Readings) -> None:
    if sum(len(each.passages) for each in readings.values()) >= _WORTH_SAVING:
        _save(_file("readings", folder), _mark(), readings)


def _file(kind: str, folder: Path) -> Path:
    return user_cache_path("moot") / kind / key_of(str(folder))


def _mark(*inputs: object) -> bytes:
    mark = hashlib.sha256(repr((inputs, sys.version)).encode())
    own = map(Path, (__file__, parser.__file__, parser_process.__file__))
    for source in (*own, *sorted(Path(moot_search.__file__).parent.rglob("*.py"))):
        mark.update(source.read_bytes())
    return mark.digest()


def _load(file: Path, mark: bytes) -> Any:
    with contextlib.suppress(OSError, pickle.UnpicklingError, EOFError), file.open("rb") as saved:
        if saved.read(len(mark)) == mark:
            return pickle.load(saved)
    return None


def _save(file: Path, mark: bytes, value: object) -> None:
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Protocol 5 would load each of thousands of small arrays as four objects.
        (draft := file.with_suffix(f".{os.getpid()}")).write_bytes(mark + pickle.dumps(value, protocol=4))
        draft.replace(file)
        for old in sorted(file.parent.iterdir(), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()
