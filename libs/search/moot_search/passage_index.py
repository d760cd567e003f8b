"""Search over a team's passages."""

import copy
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moot_search.asking import point_of, words_of
from moot_search.confidence import Candidates, Hints, read_hints
from moot_search.index import Bag, Index, Scores, best, count_tokens
from moot_search.language import detect_language
from moot_search.query import Aliases, Query, parse_query
from moot_search.relevance import Relevance, Topics, heading_words
from moot_search.sections import Passage

# How many times a word in the title counts.
_TITLE = 3
# An invented case is told in a customer's own words, so it would otherwise beat the rule that it illustrates.
_ILLUSTRATION = 0.7
# An article opens with what its subject is, which is the answer when a question only names the subject.
_OPENING = 1.2
# A passage with less than this share of the best score is about something else, whatever words it shares.
_NEAR = 0.5
# The confidence that makes a passage relevant, if it shares enough words with the question and if it does not.
_POSSIBLE, _LIKELY = 0.03, 0.25


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    # False when the passage shares too little with the question to be quoted as its answer.
    relevant: bool
    # The chance that it is the answer. None for a passage with no `asked_as`.
    confidence: float | None = None


class _Bags(NamedTuple):
    everything: Bag
    heading: Bag
    only_in_terms: Bag
    hints: Hints | None


class PassageIndex:
    """An index of passages. It never changes, so threads may share it; `holding` makes an updated one."""

    def __init__(self, passages: Iterable[Passage], aliases: Sequence[Sequence[str]] = ()) -> None:
        self._aliases = Aliases(aliases)
        self._fill(passages, {})

    def holding(self, passages: Iterable[Passage]) -> "PassageIndex":
        """Another index with the same aliases. Only the passages that are new to it are tokenised."""
        index = copy.copy(self)
        index._fill(passages, dict(zip(self.passages, pickle.loads(zlib.decompress(self._bags)), strict=True)))
        return index

    def search(self, query: str, limit: int = 5, language: str | None = None) -> list[Hit]:
        """Relevant hits first; then those in the language, which by default is the query's; then by score."""
        parsed = parse_query(query, self._aliases)
        matches = self._matches(parsed)
        scores = matches * self._weights
        own = self._chinese == _is_chinese(language or detect_language(query))
        relevant = self._relevance.judge(parsed) & (matches >= _NEAR * scores.max(initial=0))
        for side in (own, ~own):
            # A passage that outscores every relevant one in its language is at least as good an answer.
            if (relevant & side).any():
                relevant |= side & (scores >= scores[relevant & side].max())
        confidence = self._confidence(query, matches)
        for candidates in self._candidates.values():
            # They exchange scores among themselves, so that a passage with no `asked_as` keeps its place.
            likeliest = candidates.numbers[np.argsort(-confidence[candidates.numbers], kind="stable")]
            scores[likeliest] = np.sort(scores[likeliest])[::-1]
            relevant[likeliest] = confidence[likeliest] >= np.where(relevant[likeliest], _POSSIBLE, _LIKELY)
        # One that is found only by its hints has no score of its own.
        scores = np.where(relevant & (scores == 0), confidence, scores)
        numbers: list[int] = []
        for tier in (relevant & own, relevant & ~own, ~relevant & own, ~relevant & ~own):
            numbers += best(scores * tier, limit - len(numbers))
        chances = {at: float(confidence[at]) for at in numbers if self.passages[at].asked_as}
        return [Hit(self.passages[at], float(scores[at]), bool(relevant[at]), chances.get(at)) for at in numbers]

    def evidence(self, query: str, language: str) -> tuple[list[Passage], NDArray[np.float64]]:
        """The language's passages with `asked_as`, and what their confidence is computed from. For fitting it."""
        candidates, matches = self._candidates[_is_chinese(language)], self._matches(parse_query(query, self._aliases))
        table = candidates.evidence(words_of(query, self._aliases), words_of(point_of(query), self._aliases), matches)
        return [self.passages[number] for number in candidates.numbers], table

    def _matches(self, query: Query) -> Scores:
        return self._index.scores(query.weights) * self._topics.fit(query)

    def _confidence(self, query: str, matches: Scores) -> Scores:
        confidence = np.zeros(len(self.passages))
        if self._candidates:
            message, point = words_of(query, self._aliases), words_of(point_of(query), self._aliases)
            for candidates in self._candidates.values():
                confidence[candidates.numbers] = candidates.confidence(message, point, matches)
        return confidence

    def _fill(self, passages: Iterable[Passage], known: dict[Passage, _Bags]) -> None:
        self.passages = tuple(passages)
        bags = [known.get(passage) or self._count(passage) for passage in self.passages]
        # Only `holding` needs them again, and as objects they would be half of the index's memory.
        self._bags = zlib.compress(pickle.dumps(bags, protocol=4), 1)
        self._index = Index([bag.everything for bag in bags])
        self._relevance = Relevance(self._index, [bag.heading for bag in bags], [bag.only_in_terms for bag in bags])
        self._topics = Topics([passage.title for passage in self.passages], self._aliases, self._index)
        self._chinese = np.array([_is_chinese(p.language or detect_language(p.text)) for p in self.passages], bool)
        self._weights = np.array(list(_weights(self.passages)))
        self._candidates: dict[bool, Candidates] = {}
        for chinese in (False, True):
            if hints := {at: bag.hints for at, bag in enumerate(bags) if bag.hints and self._chinese[at] == chinese}:
                own = [self.passages[at] for at in hints]
                self._candidates[chinese] = Candidates([*hints], own, [*hints.values()], self._index)

    def _count(self, passage: Passage) -> _Bags:
        counts = count_tokens(passage.text, self._aliases)
        counts.update({token: _TITLE * n for token, n in count_tokens(passage.title, self._aliases).items()})
        terms = count_tokens(passage.search_terms, self._aliases)
        only_in_terms = Bag.of({token: 1 for token in terms if token not in counts})
        hints = read_hints(passage, self._aliases) if passage.asked_as else None
        return _Bags(Bag.of(counts + terms), heading_words(passage.title), only_in_terms, hints)


def _weights(passages: Sequence[Passage]) -> Iterator[float]:
    opened = set()
    for passage in passages:
        article, _, heading = passage.title.partition(": ")
        if passage.status == "illustration":
            yield _ILLUSTRATION
        else:
            yield _OPENING if heading and article not in opened else 1
        opened.add(article)


def _is_chinese(language: str) -> bool:
    return language.startswith("zh")
