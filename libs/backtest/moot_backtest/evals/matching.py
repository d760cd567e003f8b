"""Whether an answer has some words, and whether a value has some parts."""

import re
import unicodedata
from typing import Any

from moot_search.language import to_simplified

_EMPHASIS = re.compile(r"[*`]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SPACE_BY_HAN = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def says(answer: str, words: str) -> bool:
    """Whatever the case, width, emphasis or Chinese script. They must begin a word, and a number must be whole."""
    wanted = _plain(words) or words
    before = r"(?<!\d)(?<!\d\.)" if wanted[0].isdigit() else "(?<![a-z])" if "a" <= wanted[0] <= "z" else ""
    after = r"(?!\d)(?!\.\d*[1-9])" if wanted[-1].isdigit() else ""
    return re.search(before + re.escape(wanted) + after, _plain(answer)) is not None


def has(value: Any, part: Any) -> bool:
    """An object may have more keys, and a list more items, unless the one that is asked for is empty."""
    if isinstance(part, dict):
        return isinstance(value, dict) and all(has(value.get(key), each) for key, each in part.items())
    if isinstance(part, list) and part:
        return isinstance(value, list) and all(any(has(item, each) for item in value) for each in part)
    return bool(value == part) and isinstance(value, bool) == isinstance(part, bool)


def _plain(text: str) -> str:
    text = _EMPHASIS.sub("", to_simplified(unicodedata.normalize("NFKC", text))).casefold().translate(_QUOTES)
    return _SPACE_BY_HAN.sub("", " ".join(_THOUSANDS.sub("", text).split()))
