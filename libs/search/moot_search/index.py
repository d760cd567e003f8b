"""BM25 in memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from moot_search.aliases import Aliases
from moot_search.query import parse_query
from moot_search.tokens import characters, fold, segment

Scores = NDArray[np.float64]

_K1 = 1.2
_B = 0.6


class Index:
    """Documents as token counts. Each posting holds its finished score, so a query is a few array additions."""

    def __init__(self, documents: Sequence[Mapping[str, float]]) -> None:
        self.size = len(documents)
        postings: dict[str, list[int]] = defaultdict(list)
        for number, document in enumerate(documents):
            for token in document:
                postings[token].append(number)
        self._slices: dict[str, slice] = {}
        numbers: list[int] = []
        counts: list[float] = []
        for token, holders in postings.items():
            self._slices[token] = slice(len(numbers), len(numbers) + len(holders))
            numbers += holders
            counts += [documents[number][token] for number in holders]
        self._numbers = np.array(numbers, dtype=np.int32)
        lengths = np.array([sum(document.values()) for document in documents], dtype=np.float64)
        damping = _K1 * (1 - _B + _B * lengths * self.size / (lengths.sum() or 1))
        frequencies = np.array(counts)
        self._impacts = (frequencies * (_K1 + 1) / (frequencies + damping[self._numbers])).astype(np.float32)

    def holders(self, token: str) -> NDArray[np.int32]:
        """The numbers of the documents that have the token."""
        return self._numbers[self._slices.get(token, slice(0))]

    def rarity(self, token: str) -> float:
        """Inverse document frequency, in the form that stays positive when every document has the token."""
        count = len(self.holders(token))
        return math.log(1 + (self.size - count + 0.5) / (count + 0.5))

    def scores(self, query: Mapping[str, float]) -> Scores:
        """Every document's score for tokens with weights."""
        scores = np.zeros(self.size)
        for token, weight in query.items():
            if (found := self._slices.get(token)) is not None:
                scores[self._numbers[found]] += weight * self.rarity(token) * self._impacts[found]
        return scores


def count_tokens(text: str, aliases: Aliases) -> Counter[str]:
    folded = fold(text)
    words, pairs = segment(folded)
    return Counter([span.token for span in (*words, *pairs, *characters(words), *aliases.find(folded))])


def best(scores: Scores, limit: int) -> list[int]:
    """The numbers of the highest positive scores, best first; a tie goes to the earlier document."""
    if limit <= 0:
        return []
    floor = np.partition(scores, -limit)[-limit] if limit < len(scores) else 0
    numbers = np.flatnonzero((scores >= floor) & (scores > 0))
    return [int(number) for number in numbers[np.argsort(-scores[numbers], kind="stable")[:limit]]]


def rank(
    query: str, texts: Sequence[str], limit: int = 5, aliases: Sequence[Sequence[str]] = ()
) -> list[tuple[int, float]]:
    """The positions and scores of the texts that share something with the query, best first. For small sets."""
    groups = Aliases(aliases)
    index = Index([count_tokens(text, groups) for text in texts])
    scores = index.scores(parse_query(query, groups).weights)
    return [(number, float(scores[number])) for number in best(scores, limit)]
