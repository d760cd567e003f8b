"""Plain text."""

from moot_search.decoding import decode
from moot_search.outline import guess_heading, outline
from moot_search.sections import Document


def read(data: bytes) -> Document:
    return outline(map(guess_heading, decode(data).split("\n")))
