"""Search over a body of knowledge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from moot_search.aliases import Aliases
from moot_search.index import Index, best
from moot_search.language import detect_language
from moot_search.passages import Passage
from moot_search.tokens import tokenize


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    relevant: bool


class Shelf:
    def __init__(self, passages: Iterable[Passage], aliases: Sequence[Sequence[str]] = ()) -> None:
        self.passages = tuple(passages)
        self._aliases = Aliases(aliases)
        self._index = Index([Counter(self._tokens(p.title) * 3 + self._tokens(p.text)) for p in self.passages])
        self._languages = np.array([(p.language or detect_language(p.text))[:2] for p in self.passages], dtype=str)
        self._weights = np.array([0.7 if p.status == "illustration" else 1.0 for p in self.passages])

    def search(self, query: str, limit: int = 5) -> list[Hit]:
        tokens = dict.fromkeys(self._tokens(query), 1.0)
        scores = self._index.scores(tokens) * self._weights
        shared = np.zeros(len(self.passages))
        for token in tokens:
            shared[self._index.holders(token)] += 1 / len(tokens)
        own = self._languages == detect_language(query)[:2]
        relevant = shared >= 0.3
        tiers = (relevant & own, relevant & ~own, ~relevant & own, ~relevant & ~own)
        numbers = [number for tier in tiers for number in best(scores * tier, limit)][:limit]
        return [Hit(self.passages[n], float(scores[n]), bool(relevant[n])) for n in numbers]

    def _tokens(self, text: str) -> list[str]:
        return tokenize(text) + self._aliases.tokens(text)
