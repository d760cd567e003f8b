"""Loading and checking the data files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import ValidationError

from .rules import Rules
from .text import Data
from .universities import Universities
from .wording import Wording

DATA = Path(__file__).parent / "data"
_Shape = TypeVar("_Shape", bound=Data)


class RulebookError(ValueError):
    """A data file cannot be used. The message names the file and the entry."""


@dataclass(frozen=True)
class Rulebook:
    rules: Rules
    universities: Universities
    wording: Wording


@cache
def load_rulebook(folder: Path = DATA) -> Rulebook:
    """Read a folder of data files, once in a process."""
    return Rulebook(
        read_data(folder / "rules.yaml", Rules),
        read_data(folder / "universities.yaml", Universities),
        read_data(folder / "wording.yaml", Wording),
    )


def read_data(path: Path, shape: type[_Shape]) -> _Shape:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return shape.model_validate(yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc'])) or 'file'}: {each['msg']}" for each in error.errors())
        raise RulebookError(f"{path}: {'; '.join(problems)}") from None
    except UnicodeDecodeError:
        raise RulebookError(f"{path}: save the file as UTF-8") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise RulebookError(f"{path}: {' '.join(str(error).split())}") from None
