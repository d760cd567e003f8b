"""A test that may be looked at all the time: a gambler guesses, from how a conversation went, which release had it.

A hash of its id draws a conversation's release, like a lot. If the releases are alike, how it went says nothing about
the draw, whatever the costs' distribution and however traffic or providers change meanwhile. Every bet is then fair,
and by Ville's inequality a stake of 1 ever grows to N at most one time in N. The turns of a conversation share one
draw, so they get one bet.
"""

import math
from collections.abc import Sequence

_RESERVE = 0.1
"""The part of the stake that is put in little by little, so that a release that breaks late is still caught."""


class Gambler:
    def __init__(self, chance: float) -> None:
        """`chance`: how often it may reach its limit when the releases are alike."""
        self.limit = 1 / chance
        self._purses: list[float] = []
        self._bets, self._reserve = 0, 1.0
        self._known_up_to: dict[str, float] = {}

    @property
    def evidence(self) -> float:
        return sum(self._purses) + self._reserve

    def is_open(self, key: str, share: float) -> bool:
        """Whether it is still unknown which release the key has at this share."""
        return share > self._known_up_to.get(key, 0)

    def bet(self, key: str, share: float, is_canary: bool, ratios: Sequence[float]) -> None:
        """Each ratio is one guess at how much likelier a worse canary makes what was seen. They share the stake."""
        if not self.is_open(key, share):
            return
        # A larger share moves some of the incumbent's conversations, which is a new draw for all of them.
        known = self._known_up_to.get(key, 0)
        chance = (share - known) / (1 - known)
        self._known_up_to[key] = 1 if is_canary else share
        self._bets += 1
        kept = _RESERVE / math.sqrt(self._bets)
        added, self._reserve = (self._reserve - kept) / len(ratios), kept
        self._purses = [
            min((purse + added) * (ratio if is_canary else 1) / (chance * ratio + 1 - chance), 1e100)
            for purse, ratio in zip(self._purses or [0.0] * len(ratios), ratios, strict=True)
        ]
