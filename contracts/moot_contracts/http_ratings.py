"""The bodies of the route for ratings."""

from pydantic import Field

from moot_contracts.base import Contract, Incoming
from moot_contracts.events.ratings import Rating


class Feedback(Incoming):
    turn_id: str = Field(max_length=200)
    rating: Rating
    comment: str | None = Field(None, max_length=2000)
    """Without one, the same rating keeps its earlier comment. An empty one removes that."""


class Rated(Contract):
    seq: int
    """Of the `turn_rated` that now counts."""
