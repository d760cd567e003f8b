"""Requirements that several schemes share."""

from collections.abc import Sequence

from ..case import Case
from ..checks import Check
from ..logic import every
from ..rules import Rule


def nationality(case: Case) -> Check:
    rule = case.rules.general.nationality
    return Check(rule, ~case.among("nationality", rule.countries))


def no_serious_crime(case: Case) -> Check:
    return Check(case.rules.general.crime, ~case.among("criminal_record", ("serious",)))


def with_job(case: Case, offer: Rule, person: Sequence[Check], job: Sequence[Check]) -> list[Check]:
    """With no offer there is no job to judge, so the offer is the only thing reported as lacking."""
    has_offer = case.holds("has_hk_job_offer")
    if not has_offer.no:
        return [*person, Check(offer, has_offer), *job]
    otherwise_met = every([check.truth for check in person]).yes
    return [*person, Check(offer, has_offer, gap=case.say(case.wording.short_of_offer) if otherwise_met else "")]
