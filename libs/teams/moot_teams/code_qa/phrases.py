"""What the team says when no model writes it."""

import functools
from pathlib import Path
from typing import Any

import yaml


def phrase(key: str, language: str, **fields: object) -> str:
    wordings: dict[str, str] = _read()[key]
    return wordings.get(language, wordings["en"]).format(**fields)


@functools.cache
def _read() -> Any:
    return yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_text(encoding="utf-8"))
