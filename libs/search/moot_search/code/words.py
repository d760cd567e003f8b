"""Code to search tokens, the same for an identifier in any case style."""

import re
from functools import lru_cache

from moot_search.language import HAN
from moot_search.tokens import stem, tokenize

IDENTIFIER = re.compile(f"[^\\W{HAN}]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z\d_]+|\d+")
_CHINESE = re.compile(f"[{HAN}]+")


def key_of(name: str) -> str:
    """`parseURL`, `parse_url` and `PARSE-URL` have one key."""
    return re.sub(r"[\W_]", "", name).casefold()


def words_of(text: str) -> str:
    """Tokens with spaces between them."""
    words = " ".join(map(_identifier_words, IDENTIFIER.findall(text)))
    return words if text.isascii() else " ".join([words, *tokenize(" ".join(_CHINESE.findall(text)))])


@lru_cache(maxsize=100_000)
def _identifier_words(identifier: str) -> str:
    if len(identifier) > 80:
        return ""
    parts = [part.casefold() for part in _PART.findall(identifier)]
    return " ".join(map(stem, [*parts, "".join(parts)] if len(parts) > 1 else parts))
