"""Models and their prices."""

import functools
import logging
from dataclasses import dataclass
from importlib import resources
from typing import Any

import yaml

from moot_bus.errors import MootError
from moot_bus.settings import setting
from moot_contracts.events import TokenUsage

logger = logging.getLogger("moot.models")

FALLBACK = "haiku"


@dataclass(frozen=True)
class Price:
    """US$ per million tokens."""

    input: float
    output: float
    cache_write: float
    cache_read: float
    long_from: float = float("inf")
    """A prompt of more tokens than this multiplies every price by `long_factor`."""
    long_factor: float = 1

    def cost(self, usage: TokenUsage) -> float:
        micro = (
            usage.input_tokens * self.input
            + usage.output_tokens * self.output
            + usage.cache_write_tokens * self.cache_write
            + usage.cache_read_tokens * self.cache_read
        )
        return round(micro * self.factor(usage.prompt_tokens) / 1e6, 9)

    def factor(self, prompt_tokens: float) -> float:
        return self.long_factor if prompt_tokens > self.long_from else 1


@dataclass(frozen=True)
class Model:
    id: str
    price: Price


def find_model(name: str) -> Model:
    """The model that an alias or an id stands for. Raises MootError if its price is unknown."""
    aliases = _bundled()["aliases"]
    chosen = setting(f"MOOT_MODEL_{name.upper()}") if name in aliases else None
    return _priced(chosen or aliases.get(name, name), aliases.get(name), setting("MOOT_MODEL_PRICES"))


def with_fallback(name: str) -> list[Model]:
    """The models to try, in order."""
    return list(dict.fromkeys([find_model(name), find_model(FALLBACK)]))


@functools.cache
def _priced(model_id: str, default_id: str | None, overrides: str | None) -> Model:
    prices = {key: Price(**price) for key, price in _bundled()["prices"].items()} | _parse_prices(overrides or "")
    if model_id in prices:
        return Model(model_id, prices[model_id])
    fix = f"set MOOT_MODEL_PRICES={model_id}=INPUT/OUTPUT, in US$ per million tokens"
    if default_id is None:
        raise MootError(f"the model {model_id} has no known price: use sonnet or haiku, or {fix}")
    logger.warning("%s has no known price, so it is costed as %s: %s", model_id, default_id, fix)
    return Model(model_id, prices[default_id])


def _parse_prices(text: str) -> dict[str, Price]:
    prices = {}
    for entry in filter(None, map(str.strip, text.split(","))):
        name, _, figures = entry.rpartition("=")
        try:
            numbers = [float(figure) for figure in figures.split("/")]
        except ValueError:
            numbers = []
        if not name or len(numbers) not in (2, 4) or not all(0 <= number < 1e6 for number in numbers):
            raise MootError(f"MOOT_MODEL_PRICES: write {entry!r} as MODEL=INPUT/OUTPUT[/CACHE_WRITE/CACHE_READ]")
        prices[name.strip()] = Price(*[*numbers, numbers[0], numbers[0]][:4])
    return prices


@functools.cache
def _bundled() -> Any:
    return yaml.safe_load((resources.files(__package__) / "prices.yaml").read_text(encoding="utf-8"))
