"""The passages that a turn was given, read back from what its model or its team's code was sent."""

import contextlib
import json
import re

from moot_audit.index.words import letters
from moot_contracts.base import Contract
from moot_contracts.text import clean

# As the context service writes them, and has done since 0.1.0.
_IN_BLOCK = re.compile(
    r"^## (?P<title>.*)\n(?P<text>(?s:.*?))\n"
    r"\((?:applies_to: .*?; )?source: (?P<cites>.*?)(?:; (?:url|date|status): .*)?\)$",
    re.MULTILINE,
)
_PIECE, _OPENING = 12, 240


class Given(Contract):
    title: str
    cites: str
    text: str
    via: str
    relevant: bool = True

    def is_quoted_in(self, answer: str) -> bool:
        """`answer` is from `letters`. Most of the opening is enough: a change of script may not be undone exactly."""
        opening = letters(self.text)[:_OPENING]
        pieces = [opening[start : start + _PIECE] for start in range(0, len(opening), _PIECE)]
        return sum(piece in answer for piece in pieces) > len(pieces) * 0.6


def in_block(block: str) -> list[Given]:
    return [Given(**found.groupdict(), via="context") for found in _IN_BLOCK.finditer(block)]


def in_result(output: str) -> list[Given] | None:
    """Of the tool `search_knowledge`. None if it is in another form: a team may have its own tool of that name."""
    with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        if isinstance(found := clean(json.loads(output)), list):
            return [
                Given(
                    title=each.get("title") or each["source"],
                    cites=each["source"],
                    text=each["text"],
                    via="search",
                    relevant=each.get("relevant", True),
                )
                for each in found
            ]
    return None
