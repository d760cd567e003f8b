"""Bytes to text, for files that do not say how they were saved."""

import codecs
import re
import unicodedata
from contextlib import suppress

from moot_search.errors import Unreadable
from moot_search.language import HAN, to_simplified

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# A tie goes to the earlier one.
_GUESSES = ("utf-8", "gb18030", "cp950", "big5hkscs", "cp1252", "utf-16-le", "utf-16-be")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_HAN_RUN = re.compile(f"[{HAN}]+")
_ASCII = re.compile("[ -~\t\r\n]+")
_ACCENT_OR_SIGN = re.compile("(?<![^\0-\x7f])[\xa0-\u017f€™]{1,2}(?![^\0-\x7f])")
_SAMPLE = 4000


def decode(data: bytes) -> str:
    """The text, with "\\n" for every line end and without a terminal's colour codes."""
    marked = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)
    text = data.decode(marked, errors="replace") if marked else _decode_unmarked(data)
    return re.sub("\r\n?", "\n", _COLOUR.sub("", text)).replace("\ufeff", "").rstrip("\x1a")


def _decode_unmarked(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if not _CONTROL.search(text := data.decode()):
            return text
    # Most bytes are valid in several encodings, so the reading that looks most like writing wins.
    encoding = max(_GUESSES, key=lambda guess: _plausibility(data.decode(guess, errors="replace")))
    text = data.decode(encoding, errors="replace")
    if _plausibility(text) < 0.35 or len(_CONTROL.findall(text)) > max(2, len(text) / 50):
        raise Unreadable("it is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. Save it as UTF-8 text")
    return text


def _plausibility(text: str) -> float:
    """From 0 to 1. Judged on what is not ASCII, because there the encodings differ."""
    import rjieba

    rest = _ASCII.sub(" ", text)[:_SAMPLE]
    points = float(sum(map(len, _ACCENT_OR_SIGN.findall(rest)))) * 0.6
    points += sum(unicodedata.category(char)[0] == "P" for char in rest if char > "\u2000")
    for run in _HAN_RUN.findall(rest):
        for word in rjieba.cut(to_simplified(run), False):
            # The common characters fill GB 2312's first level.
            points += len(word) if len(word) > 1 else 0.5 * (b"\xb0" <= word.encode("gb2312", "ignore") < b"\xd8")
    # Enough credit for the ASCII that an English file with a stray byte is still text.
    plain = min(sum(map(len, _ASCII.findall(text))) / 10, 2)
    return (points + plain) / (len(rest) - rest.count(" ") + plain or 1)
