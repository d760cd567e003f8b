"""Reading a team's files as people save them, with errors that name the file and line."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from moot_bus.errors import MootError
from moot_contracts.base import describe
from moot_contracts.text import clean

M = TypeVar("M", bound=BaseModel)

_LARGEST_BYTES = 500_000
_MOST_NODES = 50_000


class TeamError(MootError):
    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}{f':{line}' if line else ''}: {cause}")
        self.path, self.cause, self.line = path, cause, line


def read_text(path: Path) -> str:
    from moot_search.decoding import decode
    from moot_search.errors import Unreadable

    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise TeamError(path, f"it is over {_LARGEST_BYTES:,} bytes: move reference text into knowledge/")
        return clean(decode(path.read_bytes())).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise TeamError(path, f"it cannot be read ({error.strerror})") from error
    except Unreadable as error:
        raise TeamError(path, str(error)) from error


class Yaml:
    """A YAML mapping that remembers where each of its values stands."""

    def __init__(self, path: Path, text: str, first_line: int = 1) -> None:
        self.path, self._first_line = path, first_line
        loader = yaml.SafeLoader("")
        try:
            self._root = yaml.compose(text, yaml.SafeLoader)
            self._check_nodes()
            self.value: dict[str, Any] = clean(loader.construct_document(self._root) or {}) if self._root else {}
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + first_line if error.problem_mark else None
            raise TeamError(path, f"it is not valid YAML: {error.problem}", line) from error
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise TeamError(path, f"it is not valid YAML: {' '.join(str(error).split())[:200]}") from error
        if not isinstance(self.value, dict):
            raise TeamError(path, "it must hold `key: value` lines", first_line)

    def validate(self, model: type[M], value: Any, *within: str | int) -> M:
        """`value`, which stands at the keys `within`, as a model."""
        try:
            return model.model_validate(value)
        except ValidationError as error:
            problem = error.errors()[0]
            location = (*within, *problem["loc"])
            cause = "this key is unknown" if problem["type"] == "extra_forbidden" else problem["msg"]
            raise self.error(describe(location, cause), *location) from error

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
        waiting, seen = [self._root], 0
        while waiting:
            node, seen = waiting.pop(), seen + 1
            if seen > _MOST_NODES:
                raise TeamError(self.path, f"it expands to more than {_MOST_NODES:,} values")
            if isinstance(node, yaml.SequenceNode):
                waiting += node.value
            elif isinstance(node, yaml.MappingNode):
                keys = set()
                for key, value in node.value:
                    if str(key.value) in keys and key.value != "<<":
                        raise TeamError(
                            self.path, f"{key.value} is given twice", key.start_mark.line + self._first_line
                        )
                    keys.add(str(key.value))
                    waiting += (key, value)
