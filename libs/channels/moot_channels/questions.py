"""A chat app has no forms. So a question's JSON Schema becomes choices or lines to fill in, and a reply a value."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from moot_agents.teams.schemas import mismatch
from moot_channels.formatting import without_anchors
from moot_channels.wording import say
from moot_contracts.base import Json

_YES = {
    "yes",
    "y",
    "ok",
    "okay",
    "agree",
    "approve",
    "confirm",
    "是",
    "是的",
    "好",
    "好的",
    "同意",
    "确认",
    "確認",
    "係",
}
_NO = {
    "no",
    "n",
    "decline",
    "cancel",
    "否",
    "不",
    "不是",
    "不要",
    "不同意",
    "拒绝",
    "拒絕",
    "取消",
    "唔好",
    "唔係",
    "唔同意",
}
_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:MM:SS", "date-time": "YYYY-MM-DDTHH:MM:SS+08:00"}
_DEEPEST = 3

Choices = list[tuple[str, Any]]
"""Each a title and its value."""


@dataclass(frozen=True)
class _Line:
    path: tuple[str, ...]
    title: str
    schema: Json
    is_required: bool


def approval_choices(language: str) -> Choices:
    return [(say("approve", language), True), (say("decline", language), False)]


def choices_of(schema: Json, language: str, root: Json | None = None) -> Choices:
    schema = _plain(schema, root or schema)
    if schema.get("type") == "boolean":
        return [(say("true", language), True), (say("false", language), False)]
    return [(without_anchors(str(each)), each) for each in schema.get("enum", ())]


def numbered(choices: Choices, language: str) -> str:
    if _are_numbers(choices):
        return f"({' / '.join(title for title, _ in choices)})"
    return "\n".join([say("reply_with_number", language), *(f"{n}. {each[0]}" for n, each in enumerate(choices, 1))])


def how_to_answer(schema: Json, language: str) -> str:
    """For a question without choices. Empty if there is nothing to explain."""
    if not (lines := [*_lines(schema, schema)]):
        return f"({hint})" if (hint := _hint(schema, schema, language)) else ""
    asked = [say("reply_with_lines", language)]
    for line in lines:
        hints = filter(
            None, (_hint(line.schema, schema, language), "" if line.is_required else say("optional", language))
        )
        asked.append(f"{line.title}: ({hint})" if (hint := ", ".join(hints)) else f"{line.title}:")
    return "\n".join(asked)


def chosen(choices: Choices, text: str, *, by_number: bool = True) -> Any:
    """The value that a reply names, and says no more than. Raises ValueError."""
    word = _word(text)
    for title, value in choices:
        if word == _word(title) or (value is True and word in _YES) or (value is False and word in _NO):
            return value
    if by_number and not _are_numbers(choices) and word.isdecimal() and 1 <= int(word) <= len(choices):
        return choices[int(word) - 1][1]
    raise ValueError("this is none of the choices")


def answer_in(text: str, schema: Json) -> Any:
    """Raises ValueError unless the reply is a valid answer."""
    lines = [*_lines(schema, schema)]
    answer = _filled(lines, text, schema) if lines else _value(text.strip(), schema, schema, by_number=True)
    if fault := mismatch(answer, schema, formats=True):
        raise ValueError(fault)
    return answer


def _are_numbers(choices: Choices) -> bool:
    """Then "2" never means the second of them."""
    return any(_word(title).isdecimal() for title, _ in choices)


def _word(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip(" \n.!。")


def _plain(schema: Json, root: Json) -> Json:
    """Without a reference, or the choice of null."""
    options = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    schema = options[0] if len(options) == 1 else schema
    found: Json = root.get("$defs", {}).get(schema.get("$ref", "").rpartition("/")[2], schema)
    return found


def _lines(schema: Json, root: Json, parent: _Line | None = None) -> Iterator[_Line]:
    schema = _plain(schema, root)
    for name, field in schema.get("properties", {}).items():
        title = field.get("title") or name
        is_required = name in schema.get("required", ()) and (parent is None or parent.is_required)
        path, title = ((*parent.path, name), f"{parent.title} {title}") if parent else ((name,), title)
        line = _Line(path, title, field, is_required)
        yield from (len(path) < _DEEPEST and [*_lines(field, root, line)]) or [line]


def _hint(schema: Json, root: Json, language: str) -> str:
    schema = _plain(schema, root)
    if schema.get("type") == "array":
        item = _plain(schema.get("items", {}), root)
        return "JSON" if item.get("type") == "object" else f"{_hint(item, root, language) or '…'}, …"
    if schema.get("type") == "object":
        return "JSON"
    return " / ".join(title for title, _ in choices_of(schema, language, root)) or _FORMATS.get(
        schema.get("format", ""), ""
    )


def _filled(lines: list[_Line], text: str, root: Json) -> Json:
    """Each line of the reply begins with a title, or else they are in the order asked."""
    written = [each.strip() for each in text.splitlines() if each.strip()]
    by_title = {_word(name): line for line in lines for name in (line.title, " ".join(line.path))}
    parts = [re.split("[:：]", each, maxsplit=1) for each in written]
    if all(len(each) == 2 and _word(each[0]) in by_title for each in parts):
        given = [(by_title[_word(title)], value.strip()) for title, value in parts]
    elif len(written) <= len(lines):
        given = [*zip(lines, written, strict=False)]
    else:
        raise ValueError("there are more lines than were asked for")
    answer: Json = {}
    for line, value in given:
        if value:
            holder = answer
            for name in line.path[:-1]:
                holder = holder.setdefault(name, {})
            holder[line.path[-1]] = _value(value, line.schema, root)
    return answer


def _value(text: str, schema: Json, root: Json, *, by_number: bool = False) -> Any:
    if choices := choices_of(schema, "en", root):
        return chosen(choices, text, by_number=by_number)
    schema = _plain(schema, root)
    match schema.get("type"):
        case "integer" | "number":
            digits = re.sub(r"(?<=\d),(?=\d{3}\b)", "", unicodedata.normalize("NFKC", text))
            if not re.fullmatch(r"-?\d{1,18}(\.\d{1,18})?", digits):
                raise ValueError("this is not a number")
            return float(digits) if "." in digits else int(digits)
        case "array" if not text.startswith("["):
            return [_value(each.strip(), schema.get("items", {}), root) for each in re.split("[,，、]", text)]
        case "array" | "object":
            try:
                return json.loads(text)
            except RecursionError:
                raise ValueError("this is nested too deep") from None
    return text
