"""A source file as the pieces that are searched and quoted: cut at definitions, and by lines between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from moot_search.code.definitions import Definition, find_definitions

MOST_LINES = 80
MOST_CHARACTERS = 4000
_LONGEST_LINE = 400


@dataclass(frozen=True)
class Chunk:
    path: str
    start: int
    end: int
    """Lines count from 1, and the last is included."""
    text: str
    name: str = ""
    """Of the definition that it is, or is part of."""
    defined_at: int = 0
    """The line of that name, if it is in this chunk."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.defined_at or self.start}"

    def numbered(self) -> str:
        return "\n".join(f"{n}  {line}".rstrip() for n, line in enumerate(self.text.split("\n"), self.start))


def cut(path: str, text: str) -> list[Chunk]:
    lines = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + " [cut]" for line in text.split("\n")]
    whole = Definition("", "scope", 0, range(len(lines)), find_definitions(PurePosixPath(path).suffix, text))
    return sorted(_chunks(path, lines, whole), key=lambda chunk: chunk.start)


def _chunks(path: str, lines: Sequence[str], definition: Definition) -> Iterator[Chunk]:
    # A function is read whole, inner functions and all, unless it is too long for that.
    members = [] if definition.kind == "function" and len(definition.lines) <= MOST_LINES else definition.members
    named_at = -1 if definition.kind == "scope" else definition.line
    own = set(definition.lines).difference(*(member.lines for member in members)) | ({named_at} - {-1})
    for numbers in _pieces(lines, sorted(own)):
        text = "\n".join(lines[number] for number in numbers)
        if any(map(str.isalnum, text)):
            defined_at = named_at + 1 if named_at in numbers else 0
            yield Chunk(path, numbers[0] + 1, numbers[-1] + 1, text, definition.name, defined_at)
    for member in members:
        yield from _chunks(path, lines, member)


def _pieces(lines: Sequence[str], numbers: Iterable[int]) -> Iterator[list[int]]:
    """Runs of neighbouring lines, within the limits, that neither start nor end with a blank one."""
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        pieces: list[list[int]] = [[]]
        size = 0
        for _, number in run:
            size += len(lines[number]) + 1
            if len(pieces[-1]) == MOST_LINES or size > MOST_CHARACTERS:
                pieces.append([])
                size = len(lines[number]) + 1
            pieces[-1].append(number)
        for piece in pieces:
            if filled := [number for number in piece if lines[number].strip()]:
                yield list(range(filled[0], filled[-1] + 1))
