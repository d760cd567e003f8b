"""Groups of terms that mean the same."""

from collections.abc import Sequence

from moot_search.tokens import Span, fold, units


class Aliases:
    """Gives every term of a group the same extra token, in documents and queries alike."""

    def __init__(self, groups: Sequence[Sequence[str]] = ()) -> None:
        self._tokens: dict[tuple[str, ...], dict[str, None]] = {}
        self._lengths: dict[str, set[int]] = {}
        for number, group in enumerate(groups):
            for phrase in filter(None, (tuple(units(fold(term))[0]) for term in group)):
                self._tokens.setdefault(phrase, {})[f"={number}"] = None
                self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def find(self, folded: str) -> list[Span]:
        """The groups that a text names. A term inside a longer one is only part of a name, and does not count."""
        if not self._tokens:
            return []
        found, starts, ends = units(folded)
        spans: list[Span] = []
        reach = 0
        for first, unit in enumerate(found):
            if unit not in self._lengths:
                continue
            phrases = (tuple(found[first : first + length]) for length in self._lengths[unit])
            phrase = max((phrase for phrase in phrases if phrase in self._tokens), key=len, default=())
            if phrase and first + len(phrase) > reach:
                reach = first + len(phrase)
                spans += [Span(token, starts[first], ends[reach - 1]) for token in self._tokens[phrase]]
        return spans
