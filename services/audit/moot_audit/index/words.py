"""What a search matches. A text has terms, which narrow the search down, and a pattern then decides.

In prose, a word matches from its start, Chinese anywhere, and a number however it is spaced. In a label (a title, an
id, a name or a contact), any piece matches.
"""

import itertools
import re
import unicodedata
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from moot_search.language import HAN, to_simplified

# Scripts that put no space between words, and emoji.
_UNSPACED = f"{HAN}\u0e00-\u10ff\u1780-\u17ff\u2600-\u27bf\u3041-\u30ff\uac00-\ud7a3\U0001f000-\U0001faff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_GAP = r"[ ().,\-\u2010-\u2015]{0,3}"
_PIECE = re.compile(rf"(?P<run>[{_UNSPACED}]+)|(?P<number>\d(?:{_GAP}\d)*)|({_LETTER}+)")
_NUMERIC = re.compile(r"[\d+().,\-\u2010-\u2015]+")
# What a phone number has only when it is dialled from abroad, or only at home. A country's code has up to three digits.
_DIALLING = re.compile(r"^(?:(?:\+|00)\d{3}(?=\d{7})|85[23](?=\d{8}$)|86(?=\d{11}$)|0(?=\d{9}))")
_SHORTEST_PREFIX, _LONGEST_PREFIX = 3, 10
_DIGITS, _LABEL_GRAM = 4, 3


class _Spelling(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKC", char := chr(code))
        plain = (plain if len(plain) == 1 else char).lower()[0]
        if plain < "\u0500" or "\u1e00" <= plain < "\u2000":
            plain = unicodedata.normalize("NFD", plain)[0]
        self[code] = simple[0] if len(simple := to_simplified(to_simplified(plain))) == 1 else plain
        return self[code]


_SPELLING = _Spelling()


def fold(text: str) -> str:
    """Lower case, Simplified, half width and without accents. Each character keeps its place."""
    return text.lower() if text.isascii() else text.translate(_SPELLING)


def fold_label(text: str) -> str:
    return fold(text.casefold())


def letters(text: str) -> str:
    """Folded, and without spaces or punctuation."""
    return re.sub(r"[\W_]+", "", fold(text))


def term(kind: str, text: str) -> int:
    """A hash: it is short, has one form in any database, and two words that share one only cost a check."""
    return zlib.crc32(f"{kind}{text}".encode()) >> 1


def _terms(kind: str, texts: Iterable[str]) -> set[int]:
    """As `term` of each, without a call for each."""
    start = zlib.crc32(kind.encode())
    return {zlib.crc32(each.encode(), start) >> 1 for each in texts}


def prose_terms(text: str) -> set[int]:
    found: set[str] = set()
    for run, number, word in {*_PIECE.findall(fold(text))}:
        if run:
            found.update(run, _grams(run, 2))
        elif number:
            groups = re.findall(r"\d+", number)
            found.update(_grams("".join(groups), _DIGITS), (each for each in groups if len(each) < _DIGITS))
        else:
            lengths = range(_SHORTEST_PREFIX, min(len(word), _LONGEST_PREFIX) + 1)
            found.update([word[:length] for length in lengths] or [word])
    return _terms("prose", found)


def label_terms(text: str) -> set[int]:
    words, sizes = fold_label(text).split(), range(1, _LABEL_GRAM + 1)
    return _terms("label", {gram for word in words for size in sizes for gram in _grams(word, size)})


class Probe(NamedTuple):
    terms: frozenset[int]
    """A text that the pattern matches has all of these."""
    pattern: re.Pattern[str]
    is_for_labels: bool = False


Need = list[list[Probe]]
"""The ways in which one word of a search can be met. All the probes of one of them must match."""


def parse(query: str) -> list[Need]:
    needs: list[Need] = []
    for is_numeric, group in itertools.groupby(query.split(), lambda word: bool(_NUMERIC.fullmatch(fold(word)))):
        words = list(group)
        if is_numeric and len(number := re.sub(r"[^\d+]", "", fold("".join(words)))) >= _DIGITS:
            ways = [[_in_prose(_DIALLING.sub("", number))], [*map(_in_labels, words)]]
            needs.append(_usable([*ways, [*map(_in_prose, words)]] if words[1:] else ways))
        else:
            needs += [_usable([[_in_prose(word)], [_in_labels(word)]]) for word in words]
    return needs


def _usable(ways: Need) -> Need:
    return [way for way in ways if all(probe.terms for probe in way)]


def _in_labels(word: str) -> Probe:
    word = fold_label(word)
    grams = _grams(word, min(len(word), _LABEL_GRAM))
    return Probe(frozenset(term("label", each) for each in grams), re.compile(re.escape(word)), is_for_labels=True)


def _in_prose(word: str) -> Probe:
    found: list[str] = []
    patterns = []
    for piece in _PIECE.finditer(fold(word)):
        text = piece[0]
        if piece["run"]:
            found += _grams(text, min(len(text), 2))
            patterns.append(text)
        elif not piece["number"]:
            found.append(text[:_LONGEST_PREFIX])
            patterns.append(f"(?<!{_LETTER}){text}" + (f"(?!{_LETTER})" if len(text) < _SHORTEST_PREFIX else ""))
        elif len(digits := re.sub(r"\D", "", text)) >= _DIGITS:
            found += _grams(digits, _DIGITS)
            patterns.append(_GAP.join(digits))
        else:
            found += re.findall(r"\d+", text)
            patterns.append(rf"(?<!\d){re.escape(text)}(?!\d)")
    return Probe(frozenset(term("prose", each) for each in found), re.compile(r"[\W_]{0,8}".join(patterns)))


def _grams(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(len(text) - size + 1)]
