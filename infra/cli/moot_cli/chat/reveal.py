"""Revealing an answer evenly, though it arrives in pieces of half a second."""

import math

from wcwidth import iter_graphemes

_SPREAD = 1.5
"""Text is spread over this many times the wait for it, so that it lasts until the next piece even if that is late."""
_LONGEST_S = 1.2


class Reveal:
    def __init__(self) -> None:
        self._characters: list[str] = []
        """As a reader counts them: a flag, or a letter with its accent, is one."""
        self._given = 0
        self._arrived_at: float | None = None
        self._takes_s = 0.0

    def add(self, piece: str, moment: float) -> None:
        """The first piece is due at once."""
        self._characters = [*iter_graphemes(self.rest() + piece)]
        self._takes_s = 0 if self._arrived_at is None else min((moment - self._arrived_at) * _SPREAD, _LONGEST_S)
        self._arrived_at = moment

    def due(self, moment: float) -> str:
        """What to print now."""
        share = min((moment - (self._arrived_at or 0)) / self._takes_s, 1) if self._takes_s else 1
        given, self._given = self._given, math.ceil(share * len(self._characters))
        return "".join(self._characters[given : self._given])

    def rest(self) -> str:
        """Takes out all that has not been given."""
        rest = "".join(self._characters[self._given :])
        self._characters, self._given = [], 0
        return rest
