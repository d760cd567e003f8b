"""Text to search tokens, for Chinese in either script and English."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from moot_search import stopwords
from moot_search.language import HAN, to_simplified

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_PIECE = re.compile(rf"(?P<han>[{HAN}]+)|(?P<number>\d+(?:\.\d+)?)|(?P<word>[^\W\d_{HAN}]+)")
# "B类" and "category B" name one thing, and the letter alone could be an article or an initial.
_LETTER_BEFORE_HAN = re.compile(rf"(?<![a-z])([a-z]) ?([{HAN}])")
_CAPITAL_A = re.compile(r"[A-Za-z,] A\b")
_stemmers = threading.local()


def tokenize(text: str) -> list[str]:
    """The tokens of a text, with repeats. Both scripts, and all forms of an English word, give the same ones."""
    folded = fold(text)
    tokens: list[str] = []
    for piece in _PIECE.finditer(folded):
        if piece["han"]:
            tokens += _chinese_tokens(piece[0])
        elif piece["number"]:
            tokens.append(piece[0])
        elif piece[0] not in stopwords.ENGLISH:
            tokens.append(_stem(piece[0]))
    tokens += (letter + char for letter, char in _LETTER_BEFORE_HAN.findall(folded) if char not in stopwords.MANDARIN)
    # A capital A inside a sentence is a label ("plan A"), not the article.
    return tokens + ["a"] * len(_CAPITAL_A.findall(text))


def fold(text: str) -> str:
    """One spelling of a text: NFKC, Simplified, lower case, identifiers split, no thousands separators."""
    text = _CAMEL.sub(" ", unicodedata.normalize("NFKC", text))
    return to_simplified(_THOUSANDS.sub("", text).casefold())


def units(text: str) -> list[str]:
    """Every Chinese character, number and stemmed word in order, stop words too: what a phrase is matched on."""
    found: list[str] = []
    for piece in _PIECE.finditer(fold(text)):
        found += piece[0] if piece["han"] else [_stem(piece[0])]
    return found


def _chinese_tokens(run: str) -> Iterator[str]:
    """Words, and character pairs for the names and slang that the segmenter cuts wrongly."""
    import rjieba

    for part in stopwords.CANTONESE.split(run):
        words = rjieba.cut(part, False)
        previous = ""
        for word in words:
            stop = word in stopwords.MANDARIN
            # A one-character stop word may be part of an unknown name, so it pairs with another lone character.
            if previous and (
                not (stop or previous in stopwords.MANDARIN)
                or (len(word) == len(previous) == 1 and not (stop and previous in stopwords.MANDARIN))
            ):
                yield previous[-1] + word[0]
            if not stop:
                yield word
                if len(word) > 2:
                    yield from (word[i : i + 2] for i in range(len(word) - 1))
            previous = word


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps the word that it is working on, so threads cannot share one.
    if not hasattr(_stemmers, "english"):
        import snowballstemmer

        _stemmers.english = snowballstemmer.stemmer("english")
    return str(_stemmers.english.stemWord(word))
