"""One applicant on one day under one rulebook: what the schemes ask their questions of."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from .assessment import Statement
from .countries import CHINESE, MACAO_AND_TAIWAN
from .logic import JUDGEMENT, Truth, unknown
from .profile import Profile
from .rules import Rule, Rules
from .text import Language, Text
from .universities import Match, Universities
from .wording import Wording


@dataclass(frozen=True)
class Case:
    profile: Profile
    day: date
    language: Language
    rules: Rules
    universities: Universities
    wording: Wording

    def test(self, field: str, passes: Callable[[Any], bool]) -> Truth:
        value = getattr(self.profile, field)
        return unknown([field]) if value is None else Truth(passes(value))

    def holds(self, field: str) -> Truth:
        return self.test(field, bool)

    def reaches(self, field: str, limit: int) -> Truth:
        return self.test(field, lambda value: value >= limit)

    def among(self, field: str, values: Collection[str]) -> Truth:
        return self.test(field, lambda value: value in values)

    @property
    def chinese(self) -> Truth:
        return self.among("nationality", CHINESE)

    @property
    def from_macao_or_taiwan(self) -> Truth:
        return self.among("residency", ("macao", "taiwan")) | self.among("nationality", MACAO_AND_TAIWAN)

    @property
    def mainland_resident(self) -> Truth:
        return self.among("nationality", CHINESE - MACAO_AND_TAIWAN) & self.among("residency", ("mainland",))

    @property
    def no_degree(self) -> Truth:
        return self.among("highest_degree", ("none",))

    @property
    def waiver(self) -> Truth:
        """Skill in place of a degree is at the government's discretion, so a claim is never a yes."""
        return self.holds("claims_exceptional_skills") & JUDGEMENT

    @property
    def months_since_bachelor(self) -> int | None:
        """The most that can have passed, since only the year is known."""
        year = self.profile.bachelor_graduation_year
        return None if year is None else max(0, (self.day.year - year) * 12 + self.day.month)

    @cached_property
    def bachelor(self) -> Match:
        return self._find(self.profile.bachelor_university)

    @cached_property
    def postgraduate(self) -> Match:
        return self._find(self.profile.postgrad_university)

    def _find(self, name: str | None) -> Match:
        in_taiwan = self.profile.residency == "taiwan" or self.profile.nationality == "TW"
        return self.universities.find(name or "", in_taiwan=in_taiwan)

    def say(self, text: Text, **values: object) -> str:
        return text.say(self.language, **values)

    def join(self, *sentences: str) -> str:
        return (" " if self.language == "en" else "").join(filter(None, sentences))

    def cite(self, rule: Rule, text: str | None = None) -> Statement:
        source = self.rules.sources[rule.source]
        return Statement(
            text=text or rule.state(self.language),
            rule=rule.id,
            source=source.reference,
            date=rule.date,
            evidence=source.evidence,
        )
