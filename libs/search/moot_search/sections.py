"""What every reader makes of a file, and how that becomes passages."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from moot_search.language import detect_language
from moot_search.passages import Passage

METADATA = ("source", "url", "date", "status", "language", "rules", "review_after", "search_terms")
DAY = re.compile(r"\d{4}-\d\d-\d\d")

# In UTF-8 bytes, which gives Chinese (500 characters) and English (250 words) about the same amount to say.
_LONGEST = 1500
# Where to cut, from best to worst: paragraphs, lines, sentences, clauses, words.
_CUTS = [
    re.compile(pattern)
    for pattern in (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[。！？])(?![”」』）])|(?<=[.!?] )", "(?<=[；，、;])", "(?<= )")
]
_LANGUAGES = {
    **dict.fromkeys(("zh-hans", "zh-cn"), "zh-Hans"),
    **dict.fromkeys(("zh-hant", "zh-hk", "zh-tw"), "zh-Hant"),
    "en": "en",
}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[ T]0?0:00(?::00)?)?")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Section:
    heading: str
    text: str
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    sections: list[Section]
    title: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    """What was left out, and the fix."""


def to_passages(document: Document, file_name: str) -> list[Passage]:
    """One passage a section, or several under the same title when it is long."""
    passages = []
    for section in document.sections:
        title = ": ".join(dict.fromkeys(" ".join(part.split()) for part in (document.title, section.heading) if part))
        fields = {"source": file_name, **document.metadata, **section.metadata, "title": title}
        fields["language"] = _language(fields.get("language", ""), section)
        fields |= {name: _date(fields.get(name, "")) for name in ("date", "review_after")}
        fields = {name: _clean(value) for name, value in fields.items()}
        passages += [Passage(part.strip(), **fields) for part in _cut(_clean(section.text)) if part.strip()]
    return passages


def _language(declared: str, section: Section) -> str:
    known = _LANGUAGES.get(declared.lower().replace("_", "-"))
    return known or detect_language(f"{section.heading}\n{section.text}")


def _date(written: str) -> str:
    """ISO form when the year comes first or the month has a name. Any other date stays as written, unguessed."""
    if re.fullmatch(r"[3-6]\d{4}", written):
        # A spreadsheet's count of days, left when a cell loses its format.
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(written)))
    for form in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
        with contextlib.suppress(ValueError):
            return str(datetime.datetime.strptime(re.sub("[-,.]", " ", written), form).date())
    match = _YEAR_FIRST.fullmatch(written)
    return f"{match[1]}-{int(match[2]):02}-{int(match[3]):02}" if match else written


def _clean(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _cut(text: str, level: int = 0) -> Iterator[str]:
    size = len(text.encode())
    if size <= _LONGEST:
        yield text
    elif level == len(_CUTS):
        yield from (text[start : start + _LONGEST // 4] for start in range(0, len(text), _LONGEST // 4))
    else:
        # Parts of even size, so that the last is not a stub that means nothing by itself.
        target = size / -(-size // _LONGEST)
        part, used = "", 0
        for piece in (small for large in _CUTS[level].split(text) for small in _cut(large, level + 1)):
            length = len(piece.encode())
            if used >= target or used + length > _LONGEST:
                yield part
                part, used = "", 0
            part, used = part + piece, used + length
        yield part
