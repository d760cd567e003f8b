"""Groups of terms that mean the same."""

from collections.abc import Sequence

from moot_search.tokens import units


class Aliases:
    """Gives every term of a group the same extra token, in documents and queries alike."""

    def __init__(self, groups: Sequence[Sequence[str]] = ()) -> None:
        self._tokens: dict[tuple[str, ...], set[str]] = {}
        self._lengths: dict[str, set[int]] = {}
        for number, group in enumerate(groups):
            for phrase in filter(None, (tuple(units(term)) for term in group)):
                self._tokens.setdefault(phrase, set()).add(f"={number}")
                self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def tokens(self, text: str) -> list[str]:
        found = tuple(units(text)) if self._tokens else ()
        return [
            token
            for start, unit in enumerate(found)
            for length in self._lengths.get(unit, ())
            for token in self._tokens.get(found[start : start + length], ())
        ]
