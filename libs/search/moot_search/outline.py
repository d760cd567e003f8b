"""Headings and paragraphs, in reading order, to sections."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from moot_search.sections import METADATA, Document, Section

_FIELD = re.compile(rf"\s*[-*+•]\s+\**({'|'.join(METADATA)})\**\s*[:：]\**(.*)", re.IGNORECASE)
_CHAPTER = re.compile(r"(?:第[一二三四五六七八九十百\d]+[章节節部]|[一二三四五六七八九十]+、|【.+】$)[^。；，]{0,40}")
_QUESTION = re.compile(r"(?:Q|Question|[问問][题題]?) ?\d*\s*[:：.、].{1,200}|[^。]{3,120}[?？]", re.IGNORECASE)
# Below the six levels that markup can give.
_CHAPTER_LEVEL, _QUESTION_LEVEL = 7, 8


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


# A line or paragraph of text, a heading, or a section that is complete already, such as a row of a table.
Block = str | Heading | Section


def guess_heading(line: str) -> str | Heading:
    """For writers who use no styles: a numbered chapter or a question on a line of its own is a heading."""
    if _CHAPTER.fullmatch(line.strip()):
        return Heading(_CHAPTER_LEVEL, line.strip())
    if _QUESTION.fullmatch(line.strip()):
        return Heading(_QUESTION_LEVEL, line.strip())
    return line


def outline(blocks: Iterable[Block], title: str = "") -> Document:
    """Each section is headed by the whole path to it, since "Fees" means little without the heading above it."""
    sections: list[Section] = []
    path: list[Heading] = []
    lines: list[str] = []
    bare = False
    for block in [*blocks, Heading(0, "")]:
        if isinstance(block, str):
            lines.append(block)
            bare = bare and not block.strip()
            continue
        names = [heading.text for heading in path if heading.text and heading.text != title]
        if any(line.strip() for line in lines):
            sections.append(_section(": ".join(names), lines))
        lines = []
        if isinstance(block, Section):
            sections.append(replace(block, heading=": ".join(filter(None, [*names, block.heading]))))
            bare = False
            continue
        if bare and block.level <= path[-1].level and path[-1].level >= _CHAPTER_LEVEL:
            # Nothing stands under it, so the guess was wrong and the line is text.
            sections.append(Section(": ".join(names[:-1]), path[-1].text))
        if block.level == 1 and not title and not sections:
            title = block.text
        path = [*(heading for heading in path if heading.level < block.level), block]
        bare = True
    return Document(sections, title)


def _section(heading: str, lines: list[str]) -> Section:
    lines = "\n".join(lines).split("\n")
    metadata = {}
    while lines and ((field := _FIELD.fullmatch(lines[-1])) or not lines[-1].strip()):
        if field and field[2].strip():
            metadata[field[1].lower()] = field[2].strip()
        lines.pop()
    if not lines:
        # A list with no text before it is the text.
        return Section(heading, "\n".join(f"{name}: {value}" for name, value in reversed(metadata.items())))
    return Section(heading, re.sub(r"\n\s*\n", "\n\n", "\n".join(line.rstrip() for line in lines)), metadata)
