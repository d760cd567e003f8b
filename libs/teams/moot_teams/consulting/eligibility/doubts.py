"""What a reader should check before relying on the verdicts: names, answers that disagree, and old rules."""

import re
from collections.abc import Iterator
from datetime import date

from .case import Case
from .schemes.qmas import PARTS_OF_CAREER
from .schemes.ttps import profit_may_decide
from .universities import Match


def doubts(case: Case, today: date) -> list[str]:
    profile = case.profile
    found = [
        *_name(case, profile.bachelor_university, case.bachelor, profile.bachelor_university_listed),
        *_name(case, profile.postgrad_university, case.postgraduate, profile.postgrad_university_listed),
        *_conflicts(case),
    ]
    if max(today, case.day) > case.rules.review_after:
        found.append(case.say(case.wording.rules_stale, value=case.rules.as_of))
    if case.day < case.rules.as_of:
        found.append(case.say(case.wording.rules_later, value=case.rules.as_of))
    return list(dict.fromkeys(found))


def _name(case: Case, name: str | None, match: Match, stated: bool | None) -> Iterator[str]:
    if name is None:
        return
    words = case.wording
    # The name is the only free text that reaches the report, and it must not become markup there.
    shown = " ".join(re.sub(r"[^\w\s(),.'&（）-]|_", " ", name).split())
    if (match.status, stated) in (("listed", False), ("removed", True)):
        yield case.say(words.university_conflict, value=shown)
    elif match.status == "ambiguous" and stated is not False:
        candidates = case.say(words.separator).join(match.candidates)
        yield case.say(words.university_ambiguous, value=shown, candidates=candidates)
    elif match.status == "unmatched" and stated is not False:
        yield case.say(words.university_unmatched, value=shown)


def _conflicts(case: Case) -> Iterator[str]:
    profile, words = case.profile, case.wording
    postgraduate = profile.postgrad_university_listed or profile.postgrad_university
    graduate = (
        profile.bachelor_university_listed
        or profile.bachelor_university
        or profile.top100_stem_degree not in (None, "none")
        or profile.iang_programme not in (None, "none")
    )
    if (postgraduate and profile.highest_degree in ("none", "bachelor")) or (graduate and case.no_degree.yes):
        yield case.say(words.degree_conflict)
    career = profile.work_months_graduate_level
    if career is not None and any(case.reaches(part, career + 1).yes for part in PARTS_OF_CAREER):
        yield case.say(words.work_conflict)
    since = case.months_since_bachelor
    if since is not None and case.reaches("work_months_last_5y", since + 1).yes:
        yield case.say(words.graduation_conflict)
    if profit_may_decide(case):
        yield case.say(words.income_conflict)
