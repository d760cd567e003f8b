"""Finding teams, and reading their text and YAML files in any encoding. Findings name the file and line."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from moot_bus.errors import MootError
from moot_contracts.base import describe
from moot_contracts.text import clean

Level = Literal["error", "warning", "reading"]
M = TypeVar("M", bound=BaseModel)

_LARGEST_BYTES = 500_000
_MOST_NODES = 50_000
_MOST_CHARACTERS = 2_000_000
_DEEPEST = 40
# Text from a web page or a Chinese keyboard has other spaces, which YAML would take for part of a value.
_LINE_START = re.compile(r"^[ \xa0\u3000]*(?:-[ \xa0\u3000]+)*(?:[A-Za-z_]\w*:[\xa0\u3000]+)?", re.MULTILINE)
_HINTS = {
    "'\\t'": ": indent with spaces, not tabs",
    "'`'": ": remove the code fence, or quote the value",
    "alphabetic or numeric": ": quote a value that begins with `*` or `&`",
}

DOCUMENTS = ("agent-prompts.md", "agent-orchestration.md")
"""What `moot team docs` writes, perhaps into the team's own folder."""

EVALS = "evals"
"""The folder of a team's cases. It is no part of the team's definition, and may hold personal data."""


class TeamError(MootError):
    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}{f':{line}' if line else ''}: {cause}")
        self.path, self.cause, self.line = path, cause, line
        self.others: Sequence[TeamError] = ()
        """Mistakes that were found with it."""


def closest(name: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    by_lowercase = {each.lower(): each for each in known}
    close = difflib.get_close_matches(
        unicodedata.normalize("NFKC", name[:200]).lower(), by_lowercase, n=1, cutoff=cutoff
    )
    return by_lowercase[close[0]] if close else None


def suggest(kind: str, name: str, known: Collection[str]) -> str:
    if close := closest(name, known):
        return f"there is no {kind} named {name}: did you mean {close}?"
    return f"there is no {kind} named {name}: the choices are {', '.join(known) or 'none'}"


def read_text(path: Path) -> str:
    from moot_search.decoding import Unreadable, decode

    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise TeamError(path, f"it is over {_LARGEST_BYTES:,} bytes: move reference text into knowledge/")
        return clean(decode(path.read_bytes())).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise TeamError(path, f"it cannot be read ({error.strerror})") from error
    except Unreadable as error:
        raise TeamError(path, str(error)) from error


_TEXT_KEYS = ("phone", "wechat")
"""As numbers, the values of these keys would lose a leading `0` or `+`."""


class _Loader(yaml.SafeLoader):
    """As in YAML 1.2, `yes`, `no`, `on`, dates and times of day stay text, and `010` is ten."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value in _TEXT_KEYS and value.tag.endswith((":int", ":float")):
                value.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if re.fullmatch(r"[-+]?[0-9]+", node.value) else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)
_Loader.yaml_implicit_resolvers = {
    first: [
        (tag, re.compile(f"(?!.*:){pattern.pattern}", pattern.flags))
        for tag, pattern in resolvers
        if not tag.endswith(("timestamp", "value")) and not (tag.endswith("bool") and first not in "tTfF")
    ]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


class Yaml:
    """A YAML mapping that remembers where each of its values stands."""

    def __init__(self, path: Path, text: str, first_line: int = 1) -> None:
        self.path, self._first_line = path, first_line
        loader, text = _Loader(""), _LINE_START.sub(lambda start: re.sub("[\xa0\u3000]", " ", start[0]), text)
        try:
            self._root = yaml.compose(text, _Loader)
            self._check_nodes()
            if self._root:
                self.before_reading(self._root)
            self.value: dict[str, Any] = clean(loader.construct_document(self._root) or {}) if self._root else {}
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + first_line if error.problem_mark else None
            hint = next((fix for sign, fix in _HINTS.items() if sign in str(error.problem)), "")
            raise TeamError(path, f"it is not valid YAML: {error.problem}{hint}", line) from error
        except (yaml.YAMLError, ValueError, LookupError, AttributeError, OverflowError, RecursionError) as error:
            line = first_line + text.count("\n", 0, getattr(error, "position", 0))
            raise TeamError(path, f"it is not valid YAML: {' '.join(str(error).split())[:200]}", line) from error
        if not isinstance(self.value, dict):
            raise TeamError(path, "it must hold `key: value` lines", first_line)

    def before_reading(self, root: yaml.Node) -> None:
        """For a kind of file with rules of its own: it may refuse a node, or change its tag."""

    def validate(self, model: type[M], value: Any, *within: str | int) -> M:
        """`value`, which stands at the keys `within`, as a model."""
        try:
            return model.model_validate(value)
        except ValidationError as error:
            first, *others = self._explain(error, within)
            first.others = others
            raise first from error

    def _explain(self, error: ValidationError, within: Sequence[str | int]) -> Iterator[TeamError]:
        for problem in error.errors():
            location = (*within, *problem["loc"])
            if problem["type"] != "unknown_keys":
                cause = "this key is unknown" if problem["type"] == "extra_forbidden" else problem["msg"]
                yield self.error(describe(location, cause), *location)
                continue
            for key in problem["ctx"]["unknown"]:
                yield self.error(describe(location, suggest("key", key, problem["ctx"]["known"])), *location, key)

    def error(self, cause: str, *location: str | int) -> TeamError:
        return TeamError(self.path, cause, self.line(*location))

    def line(self, *location: str | int) -> int:
        """Of the value at these keys, or of the nearest one above it."""
        node, line = self._root, 0
        for step in location:
            if isinstance(node, yaml.MappingNode):
                pair = next(((key, value) for key, value in node.value if key.value == step), None)
                node, line = (pair[1], pair[0].start_mark.line) if pair else (node, line)
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node, line = node.value[step], node.value[step].start_mark.line
        return line + self._first_line

    def _check_nodes(self) -> None:
        """Count aliases as what they stand for, so that a small file cannot expand without bound."""
        waiting, nodes, characters = [(self._root, 0)], 0, 0
        while waiting:
            (node, depth), nodes = waiting.pop(), nodes + 1
            characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
            if nodes + len(waiting) > _MOST_NODES or characters > _MOST_CHARACTERS or depth > _DEEPEST:
                raise TeamError(self.path, "it nests too deeply, or expands too far: use fewer aliases", self.line())
            if isinstance(node, yaml.SequenceNode):
                waiting += [(item, depth + 1) for item in node.value]
            elif isinstance(node, yaml.MappingNode):
                keys = set()
                for key, value in node.value:
                    line = key.start_mark.line + self._first_line
                    if not isinstance(key, yaml.ScalarNode):
                        raise TeamError(self.path, "a key must be plain text: quote a value that has braces", line)
                    if key.value in keys and key.value != "<<":
                        raise TeamError(self.path, f"{key.value} is given twice", line)
                    keys.add(key.value)
                    waiting += ((key, depth + 1), (value, depth + 1))


@dataclass(frozen=True)
class Finding:
    level: Level
    path: Path
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"


@dataclass
class Findings:
    all: list[Finding] = field(default_factory=list)

    def add(self, level: Level, source: Yaml, message: str, *location: str | int) -> None:
        self.all.append(Finding(level, source.path, source.line(*location), message))

    def add_error(self, error: TeamError) -> None:
        self.all += [Finding("error", each.path, each.line, each.cause) for each in (error, *error.others)]

    def of(self, level: Level) -> list[Finding]:
        return [finding for finding in self.all if finding.level == level]


def spec_file(folder: Path) -> Path | None:
    return next((path for name in ("team.yaml", "team.yml") if (path := folder / name).is_file()), None)


def find_teams(folders: Iterable[Path]) -> dict[str, Path]:
    """Team folders by name. Each folder given is a team or holds teams; a later one replaces an earlier one's."""
    teams: dict[str, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise TeamError(folder, "there is no such folder: pass a team's folder, or a folder of teams")
        candidates = [folder] if spec_file(folder) else sorted(folder.glob("[!.]*"))
        if not (files := [file for each in candidates if (file := spec_file(each))]):
            raise TeamError(folder, "neither it nor a folder in it has a team.yaml")
        found: dict[str, Path] = {}
        for file in files:
            name = str(Yaml(file, read_text(file)).value.get("name") or file.resolve().parent.name)
            if name in found:
                raise TeamError(file, f"{found[name]} is also named {name}: rename one of them")
            found[name] = file.resolve().parent
        teams |= found
    return teams
