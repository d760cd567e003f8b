"""How likely each passage is to be the answer, among those that say how users ask for them.

A long question shares words with many passages, and BM25 adds them all up. Here a passage wins by having a short
wording (`asked_as`) that the question holds whole, by finding in it what it `needs`, and by being asked for in like
words (`example_question`). "None of them" competes too.

An article gives these in the list at the end of a section, in up to 1,000 characters each (4,000 for examples):

    - asked_as: take my dog to the pool; is a puppy allowed
    - example_question: Our labrador hates being left. Could he wait by the pool?     (a line for each)
    - needs: pool, swim + open, hours, late        (one term of each group; an alias stands for its whole group)
    - applies_to: gold card                        (aliases; it ranks lower if the question names only another)

The weights were fitted to the consulting team's questions. On another subject they are unmeasured, and among a few
passages too sure.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moot_search.asking import Words, phrasing_of, term
from moot_search.index import Bag, Index, Postings, Scores, count_tokens
from moot_search.odds import Odds
from moot_search.query import Aliases, parse_query
from moot_search.sections import Passage
from moot_search.tokens import fold

# A multinomial logistic regression. `python -m tests.bench.advice_weights` fits it to labelled questions.
WEIGHTS = {
    "text": 1.07,
    "phrasing": 0.66,
    "phrasing_of_point": 0.23,
    "phrasing_in_hints": 0.35,
    "phrasing_in_article": 0.36,
    "wording": 0.34,
    "wording_share": -0.15,
    "rare_word": 0.11,
    "needs_met": 0.19,
    "needs_share": 0.84,
    "needs_in_point": 0.15,
    "other_scope": -0.66,
    "no_scope_named": -0.62,
    "wordings": 0.07,
    "uncovered": 2.09,
    "uncovered_in_point": 0.98,
    "none": 13.22,
    "none_unknown_words": 1.40,
    "none_length": -1.12,
}
# The weights were fitted on about this many passages and articles. Among a handful, no word would look rare.
_FITTED_ON, _FITTED_ARTICLES = 280, 30
# What a word counts for in an example and in the text, where much is beside the point, against 1 in a hint.
_IN_EXAMPLE, _IN_TEXT = 0.5, 0.3
_MOST_WORDINGS = 12
# A word or two, such as a name, is little evidence. But a question this close to a wording gets these log odds more.
_SAME_WORDS, _FOR_SAME_WORDS = 0.85, 5
# What is left of the odds of a passage that misses what it needs and has no examples to show other ways of asking, and
# of every confidence if that passage is still the likeliest.
_WITHOUT_NEEDS = 0.5


class Hints(NamedTuple):
    """A passage's `asked_as`, `needs` and `applies_to` as tokens, and the phrasing of its hints and of all of it."""

    wordings: list[dict[str, float]]
    needs: list[frozenset[str]]
    scope: frozenset[str]
    in_hints: Bag
    in_all: Bag


def read_hints(passage: Passage, aliases: Aliases) -> Hints:
    def bag(text: str, count: float) -> Bag:
        return Bag.of(dict.fromkeys([*count_tokens(text, aliases), *phrasing_of(text)], count))

    heading = "" if passage.status == "uncovered" else passage.title.rpartition(": ")[2]
    wordings = {each: parse_query(each, aliases).weights for each in (heading, *re.split("[;；\n]", passage.asked_as))}
    groups = ({term(each, aliases) for each in re.split("[,，、]", group)} - {""} for group in passage.needs.split("+"))
    scope = frozenset(span.token for span in aliases.find(fold(passage.applies_to)))
    terms = bag(f"{passage.needs} {passage.search_terms}", 1)
    hints = Bag.sum([terms, *(bag(each, 1) for each in wordings)])
    examples = (bag(each, _IN_EXAMPLE) for each in passage.example_question.splitlines())
    everything = Bag.sum([hints, bag(f"{passage.title} {passage.text}", _IN_TEXT), *examples])
    needs = [frozenset(each) for each in groups if each]
    return Hints([each for each in wordings.values() if each], needs, scope, hints, everything)


class Candidates:
    """The passages of one language that have `asked_as`. `numbers` are their places in the index of all texts."""

    def __init__(self, numbers: list[int], passages: Sequence[Passage], hints: list[Hints], texts: Index) -> None:
        self.numbers, self._texts = np.array(numbers), texts
        self._needs, self._scope_of = [each.needs for each in hints], [each.scope for each in hints]
        self._wording_counts = np.array([len(each.wordings) for each in hints])
        self._size = max(len(numbers), _FITTED_ON)
        self._holders = Counter(token for each in hints for token in set().union(*each.wordings))
        self._phrasing = Odds([each.in_all for each in hints], _FITTED_ON)
        self._in_hints = Odds([each.in_hints for each in hints], _FITTED_ON)
        articles: dict[str, list[Bag]] = {}
        for passage, each in zip(passages, hints, strict=True):
            articles.setdefault(_article(passage), []).append(each.in_all)
        self._articles = Odds([Bag.sum(bags) for bags in articles.values()], _FITTED_ARTICLES)
        places = {title: place for place, title in enumerate(articles)}
        self._article_of = np.array([places[_article(each)] for each in passages])
        self._rules = [set(each.rules.replace(",", " ").split()) for each in passages]
        self._held_to_needs = np.array([bool(each.needs and not each.example_question) for each in passages])
        self._uncovered = np.array([each.status == "uncovered" for each in passages])

        wordings = [wording for each in hints for wording in each.wordings]
        self._owner = np.repeat(np.arange(len(hints)), self._wording_counts)
        self._wordings = Postings([*map(Bag.of, wordings)])
        self._whole = self._matched(self._holders)
        self._needed_by = Counter(each for hint in hints for each in frozenset().union(*hint.needs))
        self._scopes = frozenset().union(*(each.scope for each in hints))

    def confidence(self, message: Words, point: Words, text_scores: Scores) -> Scores:
        """For each candidate, the chance from 0 to 1 that it answers."""
        evidence = self.evidence(message, point, text_scores)
        unmet = self._held_to_needs & (evidence[:-1, [*WEIGHTS].index("needs_met")] == 0)
        logits = evidence @ np.array([*WEIGHTS.values()])
        logits[:-1] += _FOR_SAME_WORDS * self._is_worded_so(message) + math.log(_WITHOUT_NEEDS) * unmet
        odds = np.exp(logits - logits.max())
        chances = odds[:-1] / odds.sum()
        # Passages that state the same rule split the vote, so the likeliest gets theirs, up to as much as its own.
        first = int(chances.argmax())
        same = [at != first and bool(rules & self._rules[first]) for at, rules in enumerate(self._rules)]
        chances[first] += min(chances[first], chances[same].sum())
        return np.asarray(chances * (_WITHOUT_NEEDS if unmet[first] else 1))

    def evidence(self, message: Words, point: Words, text_scores: Scores) -> NDArray[np.float64]:
        """A row for each candidate and a last one for "none", with a column for each of WEIGHTS."""
        in_message, in_point = self._matched(message.weights), self._matched(point.weights)
        found = np.array([_share_found(each, message) for each in self._needs])
        met = found == 1
        named = self._scopes & message.terms
        for_passages = {
            "text": _share_of_best(text_scores[self.numbers]),
            "phrasing": self._phrasing.scores(message.phrasing),
            "phrasing_of_point": self._phrasing.scores(point.phrasing),
            "phrasing_in_hints": self._in_hints.scores(message.phrasing),
            "phrasing_in_article": self._articles.scores(message.phrasing)[self._article_of],
            "wording": np.sqrt(self._best(in_message**3 / self._whole**2)),
            "wording_share": self._best(in_message / self._whole),
            "rare_word": met * self._rare_word(message)[self.numbers],
            "needs_met": met,
            "needs_share": found,
            "needs_in_point": [
                self._needs_in(point, each) if ok else 0 for each, ok in zip(self._needs, met, strict=True)
            ],
            "other_scope": [bool(each and named and not each & named) for each in self._scope_of],
            "no_scope_named": [bool(each and not named) for each in self._scope_of],
            "wordings": np.log1p(np.minimum(self._wording_counts, _MOST_WORDINGS)),
            "uncovered": self._uncovered,
            "uncovered_in_point": self._uncovered * np.sqrt(self._best(in_point**3 / self._whole**2)),
        }
        unknown = (each for each in point.weights if not self._phrasing.holders(each).size)
        for_none = {
            "none": 1,
            "none_unknown_words": sum(point.weights[each] for each in unknown) / (sum(point.weights.values()) or 1),
            "none_length": math.sqrt(sum(message.phrasing.values())),
        }
        table = np.zeros((len(self.numbers) + 1, len(WEIGHTS)))
        for column, name in enumerate(WEIGHTS):
            table[:-1, column], table[-1, column] = for_passages.get(name, 0), for_none.get(name, 0)
        return table

    def _rarity(self, token: str) -> float:
        return math.log(1 + self._size / (self._holders[token] + 1))

    def _matched(self, tokens: Iterable[str]) -> Scores:
        """For each wording, the weight of those of its tokens that are among these."""
        return self._wordings.sums({token: self._rarity(token) for token in tokens if token in self._holders})

    def _best(self, by_wording: Scores) -> Scores:
        best = np.zeros(len(self.numbers))
        np.maximum.at(best, self._owner, by_wording)
        return best

    def _is_worded_so(self, words: Words) -> NDArray[np.bool_]:
        mass = sum(weight * self._rarity(token) for token, weight in words.weights.items())
        return self._best(self._matched(words.weights) ** 2 / self._whole / (mass or 1)) >= _SAME_WORDS

    def _rare_word(self, words: Words) -> Scores:
        """1 for a text that alone in its language has one of these words, such as a name in a list."""
        found = np.zeros(self._texts.size)
        for token, weight in words.weights.items():
            if weight >= 1 and 0 < len(holders := np.intersect1d(self._texts.holders(token), self.numbers)) < 3:
                found[holders] = np.maximum(found[holders], 1 / len(holders))
        return found

    def _needs_in(self, words: Words, needs: list[frozenset[str]]) -> float:
        """A term that few passages need says more."""
        fewest = (min(map(self._needed_by.__getitem__, found)) for each in needs if (found := each & words.terms))
        return sum(math.log(1 + self._size / (count + 3)) for count in fewest)


def _article(passage: Passage) -> str:
    return passage.title.partition(": ")[0] if ": " in passage.title else ""


def _share_found(needs: list[frozenset[str]], words: Words) -> float:
    return sum(not group.isdisjoint(words.terms) for group in needs) / (len(needs) or 1)


def _share_of_best(scores: Scores) -> Scores:
    return scores / (scores.max() or 1)
