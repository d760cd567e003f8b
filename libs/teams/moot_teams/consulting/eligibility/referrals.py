"""Routes and circumstances that rules cannot judge. They go to a person and change no verdict."""

from .assessment import Statement
from .case import Case
from .rules import Rule
from .schemes.employment import gep_scope
from .schemes.general import nationality


def referrals(case: Case) -> list[Statement]:
    profile, employment = case.profile, case.rules.employment
    rules: list[Rule] = []
    if (
        profile.criminal_record == "minor"
        or profile.has_adverse_immigration_record
        or profile.can_self_support is False
    ):
        rules.append(case.rules.general.background)
    if not nationality(case).truth.no:
        if profile.has_outstanding_achievement is not False:
            rules.append(case.rules.qmas.achievement)
        if _may_be_skilled_worker(case):
            rules.append(employment.skilled_trades)
        if profile.has_hk_job_offer and gep_scope(case).no and case.mainland_resident.no:
            rules.append(employment.between_routes)
        if profile.owned_business_profit_hkd and gep_scope(case).yes:
            rules.append(employment.entrepreneur)
    return [case.cite(rule) for rule in rules]


def _may_be_skilled_worker(case: Case) -> bool:
    stream = case.rules.employment.skilled_trades
    of_age = case.test("age", lambda age: stream.youngest <= age <= stream.oldest)
    return case.no_degree.yes and not of_age.no and stream.opens <= case.day <= stream.closes
