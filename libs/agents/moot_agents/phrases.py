"""What the runtime itself says: to users in their language, and to models."""

import functools
from importlib import resources
from typing import Any

import yaml


def phrase(key: str, language: str, **fields: object) -> str:
    """A sentence for the user."""
    wordings: dict[str, str] = _read("phrases.yaml")[key]
    return wordings.get(language, wordings["en"]).format(**fields)


def notice(key: str, **fields: object) -> str:
    """A sentence for a model."""
    return str(_read("notices.yaml")[key]).format(**fields)


@functools.cache
def _read(name: str) -> Any:
    return yaml.safe_load((resources.files("moot_agents") / name).read_text(encoding="utf-8"))
