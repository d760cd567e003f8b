"""Typed settings, read from the environment. Each service has one class, which is checked when it starts."""

import functools
import os
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from moot_bus.environment import parse_number, parse_switch
from moot_bus.errors import MootError
from moot_contracts.base import describe
from moot_contracts.subjects import MAX_PARTITIONS

Positive = Annotated[float, BeforeValidator(parse_number)]
Switch = Annotated[bool, BeforeValidator(parse_switch)]
Words = Annotated[tuple[str, ...], BeforeValidator(lambda text: text.replace(",", " ").split())]
"""With commas or spaces between."""


def one_of(*choices: str) -> BeforeValidator:
    def check(text: str) -> str:
        if text.lower() not in choices:
            listed = " or ".join(choices) if len(choices) == 2 else f"one of {', '.join(choices)}"
            raise ValueError(f"must be {listed}, not {text!r}")
        return text.lower()

    return BeforeValidator(check)


def _parse_partitions(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_PARTITIONS:
        raise ValueError(f"must be a whole number from 1 to {MAX_PARTITIONS}, not {text!r}")
    return int(text)


class Settings(BaseSettings):
    """The field `stop_grace` is the variable MOOT_STOP_GRACE. A blank variable counts as unset.

    A validator's message follows the variable's name, so it begins with a verb: "must be a number".
    """

    model_config = SettingsConfigDict(
        alias_generator=lambda name: f"MOOT_{name.upper()}",
        case_sensitive=True,
        enable_decoding=False,
        validate_default=False,
        defer_build=True,
        frozen=True,
    )

    @classmethod
    def read(cls) -> Self:
        """As the environment is now. Raises a MootError that names each wrong variable."""
        return _read(cls, tuple(map(os.environ.get, _variables(cls))))  # type: ignore[return-value]

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: text.strip() for name, text in given.items() if text.strip()}


@functools.cache
def _variables(kind: type[Settings]) -> list[str]:
    return [field.alias or f"MOOT_{name.upper()}" for name, field in kind.model_fields.items()]


@functools.lru_cache(64)
def _read(kind: type[Settings], _values: tuple[str | None, ...]) -> Settings:
    try:
        return kind()
    except ValidationError as error:
        faults = ((*map(str, each["loc"][:1]), describe((), each["msg"])) for each in error.errors())
        raise MootError("; ".join(map(" ".join, faults))) from None


class ServiceSettings(Settings):
    """What every service has."""

    nats_url: str | None = None
    nats_user: str | None = None
    nats_password: str | None = Field(None, repr=False)
    nats_token: str | None = Field(None, repr=False)
    nats_ca: str | None = None
    nats_cert: str | None = None
    nats_key: str | None = None
    nats_replicas: Positive = 1
    log_partitions: Annotated[int | None, BeforeValidator(_parse_partitions)] = None
    """How many streams the log is spread over: 1 to 16, and 1 unless set. It never shrinks."""
    ack_wait: Positive = 4
    """How long a silent worker keeps an order."""
    worker_slots: Positive = 1000
    stop_grace: Positive = 5
    health_file: str | None = None
    host_followup: Switch = True
    """Whether a gateway's process runs the follow-up service too."""
    log_level: Annotated[str | None, one_of("debug", "info", "warning", "error")] = None
    log_format: Annotated[str | None, one_of("json", "text")] = None
    log_error_messages: Switch = False
    otlp_endpoint: str | None = Field(None, alias="OTEL_EXPORTER_OTLP_ENDPOINT")
    otlp_traces_endpoint: str | None = Field(None, alias="OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    otel_disabled: Switch = Field(False, alias="OTEL_SDK_DISABLED")
