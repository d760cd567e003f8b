"""What users think of answers."""

from typing import Literal

from moot_contracts.events.envelope import Event

Rating = Literal["up", "down"]


class TurnRated(Event):
    """A rating of the turn `turnId`, of which the last counts. It is no part of that turn, and may come in another."""

    type: Literal["turn_rated"] = "turn_rated"
    turn_id: str
    rating: Rating
    comment: str | None = None
