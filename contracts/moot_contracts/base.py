"""The conventions that all contracts share."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from moot_contracts.patterns import without_pattern
from moot_contracts.text import clean
from moot_contracts.version import VERSION as VERSION

Json = dict[str, Any]


class Contract(BaseModel):
    """camelCase on the wire, snake_case in Python. Fields from a newer writer are ignored."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        defer_build=True,
        cache_strings="keys",
    )

    def encode(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self, exclude_none=True)

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)


class Incoming(Contract):
    """A contract that carries text from outside, which is cleaned as it is read."""

    @model_validator(mode="before")
    @classmethod
    def _clean(cls, value: Any) -> Any:
        return clean(value)


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(10)}"


def now() -> datetime:
    return datetime.now(UTC)


def explain(error: ValidationError) -> str:
    """One line that names each wrong field and what is wrong with it."""
    return "; ".join(describe(problem["loc"], problem["msg"]) for problem in error.errors()[:10])


def describe(location: Sequence[int | str], message: str) -> str:
    message = without_pattern(message.removeprefix("Value error, "))
    return clean(f"{'.'.join(map(str, location))}: {message}" if location else message)
