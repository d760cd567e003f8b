"""BM25 in memory."""

import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moot_search.query import Aliases, parse_query
from moot_search.tokens import characters, fold, segment

Scores = NDArray[np.float64]

_K1 = 1.2
_B = 0.6


def number_of(token: str) -> int:
    """The same in every process, unlike `hash`, so that an index can be saved."""
    data = token.encode(errors="surrogatepass")
    return zlib.crc32(data) << 31 ^ zlib.adler32(data)


class Bag(NamedTuple):
    """A document's token counts. Tokens are kept as their hashes."""

    tokens: NDArray[np.int64]
    counts: NDArray[np.float32]

    @classmethod
    def of(cls, counts: Mapping[str, float]) -> "Bag":
        return cls(np.fromiter(map(number_of, counts), np.int64), np.fromiter(counts.values(), np.float32))

    @classmethod
    def sum(cls, bags: Sequence["Bag"]) -> "Bag":
        tokens, places = np.unique(np.concatenate([bag.tokens for bag in bags]), return_inverse=True)
        return cls(tokens, np.bincount(places, np.concatenate([bag.counts for bag in bags])).astype(np.float32))


class Postings:
    """For each token, the documents that have it. Each posting holds a count, which a subclass turns into a score."""

    def __init__(self, documents: Sequence[Bag]) -> None:
        self.size = len(documents)
        bags = documents or [Bag.of({})]
        tokens = np.concatenate([bag.tokens for bag in bags])
        order = np.argsort(tokens)
        self._tokens, starts = np.unique(tokens[order], return_index=True)
        self._starts = np.append(starts, len(tokens)).astype(np.int32)
        self._numbers = np.repeat(np.arange(len(bags), dtype=np.int32), [len(bag.tokens) for bag in bags])[order]
        self._impacts = np.concatenate([bag.counts for bag in bags])[order]

    def holders(self, token: str) -> NDArray[np.int32]:
        """The numbers of the documents that have the token."""
        return self._numbers[self._postings(token)]

    def sums(self, query: Mapping[str, float]) -> Scores:
        """For each document, what its postings of these tokens hold, each times the token's weight."""
        sums = np.zeros(self.size)
        for token, weight in query.items():
            found = self._postings(token)
            sums[self._numbers[found]] += weight * self._impacts[found]
        return sums

    def _postings(self, token: str) -> slice:
        place = self._tokens.searchsorted(number := number_of(token))
        is_known = place < len(self._tokens) and self._tokens[place] == number
        return slice(*self._starts[place : place + 2].tolist()) if is_known else slice(0, 0)


class Index(Postings):
    """Each posting holds its finished score, so a query is a few array additions."""

    def __init__(self, documents: Sequence[Bag]) -> None:
        super().__init__(documents)
        frequencies = self._impacts.astype(np.float64)
        lengths = np.bincount(self._numbers, frequencies)
        damping = _K1 * (1 - _B + _B * lengths * self.size / (lengths.sum() or 1))
        self._impacts = (frequencies * (_K1 + 1) / (frequencies + damping[self._numbers])).astype(np.float32)

    def scores(self, query: Mapping[str, float]) -> Scores:
        """Every document's score for tokens with weights."""
        scores = np.zeros(self.size)
        for token, weight in query.items():
            found = self._postings(token)
            count = found.stop - found.start
            # Inverse document frequency, in the form that stays positive when every document has the token.
            rarity = math.log(1 + (self.size - count + 0.5) / (count + 0.5))
            scores[self._numbers[found]] += weight * rarity * self._impacts[found]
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
    index = Index([Bag.of(count_tokens(text, groups)) for text in texts])
    scores = index.scores(parse_query(query, groups).weights)
    return [(number, float(scores[number])) for number in best(scores, limit)]
