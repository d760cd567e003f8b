"""The text that prompts, tasks and documents are made of."""

import functools
from importlib import resources
from typing import Any

import yaml


@functools.cache
def wording(name: str) -> Any:
    return yaml.safe_load((resources.files(__name__) / f"{name}.yaml").read_text(encoding="utf-8"))


@functools.cache
def prompt(name: str) -> str:
    return (resources.files(__name__) / f"{name}.md").read_text(encoding="utf-8").strip()
