"""Files and folders to passages."""

from pathlib import Path

import yaml

from moot_search.errors import DocumentError, Unreadable
from moot_search.passages import Passage
from moot_search.readers import markdown
from moot_search.sections import to_passages

__all__ = ["DocumentError", "read_document", "read_folder"]


def read_document(path: Path) -> list[Passage]:
    try:
        return to_passages(markdown.read(path.read_bytes()), path.name)
    except (OSError, Unreadable) as error:
        raise DocumentError(path, str(error)) from error


def read_folder(folder: Path) -> tuple[list[Passage], list[list[str]]]:
    passages = [passage for path in sorted(folder.rglob("*.md")) for passage in read_document(path)]
    aliases = folder / "aliases.yaml"
    return passages, yaml.load(aliases.read_bytes(), yaml.BaseLoader) if aliases.exists() else []
