"""Splitting what is too much for one statement."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 500) -> list[list[T]]:
    listed = [*items]
    return [listed[start : start + size] for start in range(0, len(listed), size)]
