"""What Word and PowerPoint files share: anydoc reads them, after their XML is rewritten where it would lose meaning.

The readers were compared on the test files of markitdown, docling and Unstructured, with LibreOffice standing for what
a person sees. Of 105 Office files, Moot's give every paragraph, cell and word of 99, anydoc 0.2 alone of 101, docling
2.143 of 102 and markitdown 0.1 of 94. That counts only letters, digits, % and $, so it misses the symbols and cell
formats that anydoc alone drops. Of 252 long paragraphs in PDFs, Moot's reader keeps 247 unbroken, LiteParse 2.18 248
and markitdown 152. Moot was mended on these same files.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import anydoc
from lxml import etree

from moot_search.decoding import Unreadable
from moot_search.grid import covering
from moot_search.marks import UNKNOWN, joined, numeral, styled
from moot_search.sections import Block, Heading, Notice, flat, guess_heading
from moot_search.tables import read_table

Element = Any

# Characters that Unicode keeps for a program's own use, here to pass through anydoc what it has no place for.
TITLE, NUMBER = "\ufdd0", "\ufdd1"
MOST_TEXT_BOXES = 6
SCATTERED = "its many text boxes were read one after another, without their places or arrows. Check them with a search"

_NUMBER = re.compile(f"{NUMBER}(\\w+):(\\d+){NUMBER}")
_MARKERS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_LONGEST_HEADING = 200


class Package:
    """A file's XML parts, which can be changed before it is read."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._parsed: dict[str, Element] = {}

    def parts(self, pattern: str) -> list[Element]:
        names = [name for name in self._archive.namelist() if re.fullmatch(pattern, name)]
        for name in {*names} - self._parsed.keys():
            self._parsed[name] = etree.fromstring(self._archive.read(name), etree.XMLParser(resolve_entities=False))
        return [self._parsed[name] for name in names]

    def read(self, kind: Literal["docx", "pptx"]) -> anydoc.Document:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(self._archive.namelist()):
                if name in self._parsed:
                    copy.writestr(name, etree.tostring(self._parsed.pop(name), encoding="utf-8"))
                else:
                    # Pictures are not read, and would only take memory.
                    copy.writestr(name, b"" if "/media/" in name else self._archive.read(name))
        try:
            return anydoc.to_document(data.getvalue(), kind)
        except anydoc.ResourceLimitError as error:
            raise Unreadable(f"it is too large to read ({error.limit}). Split it up") from error


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        element.getparent().remove(element)


class Walk:
    """anydoc's document to blocks."""

    def __init__(self, document: anydoc.Document) -> None:
        self._document = document
        self._notes: Mapping[str, tuple[int, anydoc.Note]] = {n.id: (k, n) for k, n in enumerate(document.notes, 1)}
        self._pictures = 0

    def all(self) -> list[Block]:
        blocks = list(self._blocks(self._document.blocks))
        if self._pictures and not any(not isinstance(block, str) or block.strip() for block in blocks):
            raise Unreadable("it has only pictures, such as scanned pages. Run OCR on them and add the text")
        warning = f"its pictures and embedded files ({self._pictures}) were not read. Type what clients need from them"
        return blocks + [Notice(warning)] * bool(self._pictures)

    def _blocks(self, blocks: Iterable[anydoc.Block], indent: str = "") -> Iterator[Block]:
        for block in blocks:
            if block.list:
                yield from self._list(block.list, indent)
            elif block.table:
                yield from self._table(block.table)
            elif block.blocks:
                yield from self._blocks(block.blocks, indent)
            elif block.text:
                yield f"${block.text}$" if block.kind == "math" else block.text.replace(TITLE, "")
            elif text := self._text(block.content or ()).strip():
                if TITLE in text:
                    yield Heading(1, text.replace(TITLE, ""))
                elif block.level and len(text) <= _LONGEST_HEADING:
                    # One level down, so that the first chapter is not taken for the title.
                    yield Heading(min(block.level + 1, 6), text)
                else:
                    yield from [text] if indent else map(guess_heading, text.split("\n"))

    def _list(self, items: anydoc.List, indent: str) -> Iterator[Block]:
        for number, item in enumerate(items.items, items.start):
            usual = "-" if items.marker == "bullet" else f"{numeral(number, _MARKERS.get(items.marker, ''))}."
            label = _numbered(item.marker_label or usual).strip()
            blocks = list(self._blocks(item.blocks, indent + "  "))
            if item.blocks and not item.blocks[0].list and blocks and isinstance(blocks[0], str):
                line = f"{indent}{label} {blocks[0]}"
                blocks[0] = line if indent else guess_heading(line)
            yield from blocks

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        grid = table.grid
        cells = {(y, x): slot.cell for y, row in enumerate(grid) for x, slot in enumerate(row) if slot.cell}
        if all(len(row) == 1 for row in grid):
            # A frame around text, or around other tables.
            yield from self._blocks(block for cell in cells.values() for block in cell.blocks)
            return
        rows = [[""] * len(row) for row in grid]
        for (y, x), cell in cells.items():
            before = self._pictures
            text = self._flat(cell.blocks, "\n") or UNKNOWN * (self._pictures > before)
            for down, row in enumerate(rows[y : y + cell.row_span]):
                row[x : x + cell.col_span] = [covering(text, down, across) for across in range(cell.col_span)]
        yield from read_table(rows)

    def _flat(self, blocks: Iterable[anydoc.Block], separator: str) -> str:
        return separator.join(filter(None, map(flat, self._blocks(blocks, " ")))).strip()

    def _text(self, inlines: Iterable[anydoc.Inline]) -> str:
        return _numbered(joined("".join(map(self._inline, inlines))))

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                return styled(inline.text or "", struck=bool(inline.style and inline.style.strike))
            case "link":
                return self._text(inline.content or ())
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return "☑ " if inline.checked else "☐ "
            case "line_break":
                return "\n"
            case "image":
                self._pictures += 1
            case "note_ref" if inline.note_id and inline.note_id in self._notes:
                # In place, since the end of the document is in another passage.
                notes, self._notes = self._notes, {}
                number, note = notes[inline.note_id]
                text, self._notes = self._flat(note.blocks, " "), notes
                return f" [{number}: {text}]"
        return ""


def _numbered(text: str) -> str:
    return _NUMBER.sub(lambda match: numeral(int(match[2]), match[1]), text).replace(NUMBER, "")
