"""What the runtime itself says: to users in their language, and to models."""

import functools
from collections.abc import Callable, Iterable
from importlib import resources
from typing import Any

import yaml


def phrase(key: str, language: str, **fields: object) -> str:
    """A sentence for the user."""
    return _filled(packaged(__package__, "phrases.yaml")[key], language, fields)


def notice(key: str, **fields: object) -> str:
    """A sentence for a model."""
    return _filled(packaged(__package__, "notices.yaml")[key], "en", fields)


def sentences_of(package: str) -> Callable[..., str]:
    """The same for a mode's own wording.yaml: a function of a key, the language if it has several, and the fields."""
    return lambda key, language="en", **fields: _filled(packaged(package, "wording.yaml")[key], language, fields)


@functools.cache
def packaged(package: str, name: str) -> Any:
    """A file in a package's folder. YAML is parsed."""
    text = (resources.files(package) / name).read_text(encoding="utf-8")
    return yaml.safe_load(text) if name.endswith(".yaml") else text.strip()


def _filled(sentence: str | dict[str, str], language: str, fields: dict[str, object]) -> str:
    return (sentence if isinstance(sentence, str) else sentence.get(language, sentence["en"])).format(**fields)


def file_names(names: Iterable[str]) -> str:
    # A name is the user's text, and stays text in Markdown.
    return ", ".join("`{}`".format(name.replace("`", "'")) for name in names)
