"""How much likelier a question's wording is for one document than for any: a smoothed language model of each."""

from collections.abc import Mapping, Sequence

import numpy as np

from moot_search.index import Bag, Postings, Scores

# The tenth use of a word says less than the first.
_SATURATION = 0.6
# How far a document's own words are trusted over everyone's.
_TRUST = 2
# A short document is taken as nearer the average length, or its few words would each look decisive.
_OWN_LENGTH = 0.7


class Odds(Postings):
    """`among` is how many documents to assume at least, since among a handful no word would look rare."""

    def __init__(self, documents: Sequence[Bag], among: int) -> None:
        super().__init__(documents)
        counts = self._impacts.astype(np.float64) ** _SATURATION
        lengths = np.bincount(self._numbers, counts, self.size)
        smoothed = _OWN_LENGTH * lengths + (1 - _OWN_LENGTH) * lengths.mean()
        kinds = np.repeat(np.arange(len(self._tokens)), np.diff(self._starts))
        anywhere = (np.bincount(kinds, counts)[kinds] + 1) / (lengths.mean() * max(self.size, among))
        self._impacts = np.log1p(_TRUST * counts / smoothed[self._numbers] / anywhere).astype(np.float32)

    def scores(self, query: Mapping[str, float]) -> Scores:
        """Each document's log odds. A long question's words repeat each other, so they add up to less than in full."""
        return self.sums(query) / (np.sqrt(sum(query.values())) or 1)
