"""Applicants for the eligibility tests, each described by how they differ from one who qualifies for nothing."""

from datetime import date
from pathlib import Path
from typing import Any

import yaml

from moot_teams.consulting.eligibility import Assessment, Profile, assess
from moot_teams.consulting.eligibility.assessment import Result

Facts = dict[str, Any]

LABELLED = yaml.safe_load((Path(__file__).parent / "model_labelled_cases.yaml").read_text(encoding="utf-8"))
TODAY = date(2026, 12, 15)

GRADUATE: Facts = {"bachelor_university_listed": True}
NEW_GRADUATE: Facts = GRADUATE | {"bachelor_graduation_year": 2024, "work_months_last_5y": 12}
FIVE_CRITERIA: Facts = {"proficient_language_count": 2, "english_proficient": True, "work_months_major_company": 36}
SIX_CRITERIA: Facts = FIVE_CRITERIA | {"work_months_target_sector": 36}
HIRED: Facts = {
    "has_hk_job_offer": True,
    "job_matches_background": True,
    "job_is_graduate_level": True,
    "job_pay_at_market_level": True,
    "job_hard_to_fill_locally": True,
}
FOREIGN: Facts = {"nationality": "GB", "residency": "overseas"}
EXPATRIATE: Facts = HIRED | {"residency": "overseas", "months_living_overseas": 12, "applying_from_overseas": True}
STUDENT: Facts = {"iang_programme": "hk_full_time_self_financed", "iang_graduation_date": "2026-11-01"}
RESEARCHER: Facts = HIRED | {
    "job_is_full_time_rnd": True,
    "employer_has_techtas_quota": True,
    "top100_stem_degree": "bachelor",
    "work_months_relevant_tech": 12,
}
INVESTOR: Facts = FOREIGN | {
    "net_assets_hkd": 30_000_000,
    "net_assets_months_held": 6,
    "cies_financial_assets_hkd": 27_000_000,
    "cies_portfolio_hkd": 3_000_000,
}
QUALIFIED: dict[str, Facts] = {
    "TTPS_A": {"annual_income_hkd": 2_500_000},
    "TTPS_B": GRADUATE,
    "TTPS_C": NEW_GRADUATE,
    "QMAS_GENERAL": SIX_CRITERIA,
    "GEP": HIRED | FOREIGN,
    "ASMTP": HIRED,
    "IANG": STUDENT,
    "TECHTAS": RESEARCHER,
    "CIES": INVESTOR,
}


def assessed(facts: Facts) -> Assessment:
    return assess(Profile.model_validate(LABELLED["base"] | facts), today=TODAY)


def result(scheme: str, facts: Facts) -> Result:
    return next(each for each in assessed(facts).results if each.scheme == scheme)
