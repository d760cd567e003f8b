"""The list of eligible universities, and finding a name in it."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from pydantic import model_validator

from moot_search.language import to_simplified

from .text import Data, Text

_PARTS = re.compile(r"[\u3400-\u9fff]+|[^\u3400-\u9fff()/]+")


class University(Text):
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for name in (self.en, self.hans, self.hant, *self.aliases) if name]


@dataclass(frozen=True)
class Match:
    status: Literal["listed", "removed", "ambiguous", "unmatched"]
    university: University | None = None
    region: str | None = None
    candidates: tuple[str, ...] = ()


class Universities(Data):
    effective: datetime.date
    count: int
    listed: dict[str, list[University]]
    removed: list[University]
    ambiguous: dict[str, tuple[str, ...]]
    ambiguous_in_taiwan: dict[str, tuple[str, ...]]

    def find(self, name: str, *, in_taiwan: bool = False) -> Match:
        """Match whole names only: a branch or an independent college usually contains its parent's name."""
        for namesake, candidates in self.ambiguous_in_taiwan.items() if in_taiwan else ():
            if _key(namesake) == _key(name):
                return Match("ambiguous", candidates=candidates)
        if whole := self._index.get(_key(name)):
            return whole
        # "清华大学 (Tsinghua University)" names one place twice. "哈尔滨工业大学(威海)" does not.
        keys = [key for part in _PARTS.findall(unicodedata.normalize("NFKC", name)) if (key := _key(part))]
        matches = {self._index.get(key) for key in keys}
        return (matches.pop() if len(matches) == 1 else None) or Match("unmatched")

    @cached_property
    def _index(self) -> dict[str, Match]:
        matches = [Match("listed", each, region) for region, group in self.listed.items() for each in group]
        matches += [Match("removed", each) for each in self.removed]
        index: dict[str, Match] = {}
        for match in matches:
            assert match.university
            for key in map(_key, match.university.names):
                if (other := index.setdefault(key, match)) is not match:
                    assert other.university
                    raise ValueError(f"{other.university.en} and {match.university.en} share the name {key!r}")
        for name, candidates in self.ambiguous.items():
            if _key(name) in index:
                raise ValueError(f"{name!r} is under ambiguous and is also a university's name")
            index[_key(name)] = Match("ambiguous", candidates=candidates)
        return _turned_round(matches) | index

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        found = sum(len(group) for group in self.listed.values())
        if found != self.count:
            raise ValueError(f"count is {self.count}, but {found} universities are listed")
        if "" in self._index:
            raise ValueError("a name has no letters")
        return self


def _turned_round(matches: list[Match]) -> dict[str, Match]:
    """People say "Leeds University" for the University of Leeds. The reverse is often another institution."""
    fits: dict[str, set[Match]] = {}
    for match in matches:
        for name in match.university.names if match.university and match.status == "listed" else ():
            if name.startswith("University of "):
                fits.setdefault(_key(name.removeprefix("University of ") + " University"), set()).add(match)
    return {key: found.pop() for key, found in fits.items() if len(found) == 1}


def _key(name: str) -> str:
    """A name without its script, case, accents, punctuation and spacing."""
    plain = unicodedata.normalize("NFKD", to_simplified(name)).casefold().replace("&", " and ")
    words = re.findall(r"[^\W_]+", "".join(char for char in plain if not unicodedata.combining(char)))
    return "".join("university" if word in ("univ", "uni") else word for word in words if word not in ("the", "at"))
