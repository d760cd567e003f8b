"""A text file as it was saved, so that it can be saved the same way again."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from moot_bus.errors import Refused
from moot_search.decoding import decode
from moot_search.errors import Unreadable

LINE_END = re.compile("\r\n|\r|\n")

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_UNMARKED = ("utf-8", "gb18030", "cp950", "big5hkscs", "cp1252", "utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class TextFile:
    raw: str
    """With its own line ends, and with bytes that its encoding does not allow kept as lone surrogates."""
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def text(self) -> str:
        return LINE_END.sub("\n", self.raw)

    def with_line_ends(self, text: str) -> str:
        """`text` with the line end that this file mostly uses."""
        usual = Counter(LINE_END.findall(self.raw)).most_common(1)
        return LINE_END.sub(usual[0][0], text) if usual else text

    def encode(self, raw: str) -> bytes:
        try:
            return self.mark + raw.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            cause = f"The file is saved as {self.encoding}, which cannot hold {raw[error.start]!r}. It is unchanged."
            raise Refused("encoding", cause) from error


def parse(data: bytes) -> TextFile | None:
    """None for what is not text."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    with suppress(UnicodeDecodeError, Unreadable):
        if mark:
            return TextFile(data[len(mark) :].decode(_MARKS[mark], "surrogateescape"), _MARKS[mark], mark)
        with suppress(UnicodeDecodeError):
            if b"\0" not in data:
                return TextFile(data.decode())
        reading = decode(data)
        for encoding in _UNMARKED:
            if LINE_END.sub("\n", data.decode(encoding, "replace")).rstrip("\x1a") == reading:
                return TextFile(data.decode(encoding, "surrogateescape"), encoding)
    return None
