"""Three-valued logic that remembers which facts it is waiting for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Truth:
    """Yes, no or unknown. An unknown that names no missing field is one that only a person can decide."""

    value: bool | None
    missing: tuple[str, ...] = ()

    @property
    def yes(self) -> bool:
        return self.value is True

    @property
    def no(self) -> bool:
        return self.value is False

    def __bool__(self) -> bool:
        raise TypeError("an unknown must not be read as a no: use .yes or .no")

    def __invert__(self) -> "Truth":
        return self if self.value is None else Truth(not self.value)

    def __and__(self, other: "Truth") -> "Truth":
        return every([self, other])

    def __or__(self, other: "Truth") -> "Truth":
        return at_least(1, [self, other])

    def unless(self, impossible: "Truth") -> "Truth":
        """No if another known fact rules this out, without asking for that fact.

        It overrides a stated yes too. If it only filled gaps, forgetting that yes would produce a no.
        """
        return NO if impossible.yes else self

    def implied_by(self, proof: "Truth") -> "Truth":
        """Yes if this is unknown and another known fact proves it, without asking for that fact."""
        return YES if self.value is None and proof.yes else self


YES = Truth(True)
NO = Truth(False)
JUDGEMENT = Truth(None)


def unknown(fields: Iterable[str]) -> Truth:
    return Truth(None, tuple(dict.fromkeys(fields)))


def at_least(count: int, truths: Sequence[Truth]) -> Truth:
    if sum(truth.yes for truth in truths) >= count:
        return YES
    if sum(not truth.no for truth in truths) < count:
        return NO
    return unknown(field for truth in truths for field in truth.missing)


def every(truths: Sequence[Truth]) -> Truth:
    return at_least(len(truths), truths)
