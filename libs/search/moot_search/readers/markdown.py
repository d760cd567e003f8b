"""Markdown: optional frontmatter, then sections that may each end in a list of metadata."""

import re

import yaml

from moot_search.errors import Unreadable
from moot_search.sections import METADATA, Document, Section

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_FIELD = re.compile(rf"\s*[-*+]\s+({'|'.join(METADATA)})\s*[:：](.*)", re.IGNORECASE)


def read(data: bytes) -> Document:
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    front: dict[str, str] = {}
    if match := _FRONTMATTER.match(text):
        try:
            front = yaml.load(match[1], yaml.BaseLoader) or {}
        except yaml.YAMLError as error:
            raise Unreadable(f"its frontmatter is not valid YAML: {error}") from error
        text = text[match.end() :]
    title = front.get("title", "")
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line in text.split("\n"):
        if heading := _HEADING.fullmatch(line):
            title = title or (heading[2] if heading[1] == "#" else "")
            parts.append((heading[2], []))
        else:
            parts[-1][1].append(line)
    return Document([_section(*part) for part in parts], title, {k: front[k] for k in METADATA if front.get(k)})


def _section(heading: str, lines: list[str]) -> Section:
    metadata = {}
    while lines and ((field := _FIELD.fullmatch(lines[-1])) or not lines[-1].strip()):
        if field and field[2].strip():
            metadata[field[1].lower()] = field[2].strip()
        lines.pop()
    return Section(heading, "\n".join(lines), metadata)
