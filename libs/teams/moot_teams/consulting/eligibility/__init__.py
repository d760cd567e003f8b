"""Which Hong Kong admission schemes a person meets the published criteria of, computed from dated rules.

There is one set of rules, so an earlier `application_date` gets a warning, and not the rules of its time. QMAS accepts
more universities than the list has, and TechTAS uses other rankings, which are not included. Academic waivers, and a
Category C graduation exactly five years back, are left to a person. The engine assumes that Category C has places left,
and that New CIES assets are within their own caps. It does not judge whether each dependant qualifies.

A minor conviction fails QMAS only. An adverse immigration record or a lack of means fails QMAS and New CIES. For the
other schemes these are concerns, which leave the verdict unchanged. Where two answers disagree, the less favourable
applies and a warning says so, or a person must judge.
"""

from .assessment import Assessment
from .engine import assess
from .profile import Profile
from .report import render
from .rulebook import Rulebook, RulebookError, load_rulebook
from .text import Language

__all__ = ["Assessment", "Language", "Profile", "Rulebook", "RulebookError", "assess", "load_rulebook", "render"]
