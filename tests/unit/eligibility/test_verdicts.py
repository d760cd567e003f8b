from typing import Any

import pytest

from tests.unit.eligibility.applicants import (
    EXPATRIATE,
    FOREIGN,
    HIRED,
    INVESTOR,
    LABELLED,
    NEW_GRADUATE,
    QUALIFIED,
    RESEARCHER,
    STUDENT,
    Facts,
    assessed,
    result,
)

M = 1_000_000
FINANCIAL, HOME, OTHER = "cies_financial_assets_hkd", "cies_residential_price_hkd", "cies_non_residential_hkd"


@pytest.mark.parametrize("case", LABELLED["cases"], ids=lambda case: case["name"])
def test_verdicts_agree_with_the_model_labelled_cases(case: Facts) -> None:
    for scheme, expected in case["expected"].items():
        assert result(scheme, case["profile"]).model_dump(include=set(expected)) == expected


@pytest.mark.parametrize(
    ("scheme", "facts", "field", "passes", "fails"),
    [
        ("TTPS_A", {}, "annual_income_hkd", 2_500_000, 2_499_999),
        ("TTPS_A", {}, "previously_granted_ttps", False, True),
        ("TTPS_B", {}, "work_months_last_5y", 36, 35),
        ("TTPS_C", {}, "work_months_last_5y", 35, 36),
        ("TTPS_C", {}, "bachelor_graduation_year", 2022, 2020),
        ("TTPS_C", {}, "bachelor_graduation_year", 2026, 2027),
        ("TTPS_C", {}, "bachelor_in_hk_as_non_local", False, True),
        ("QMAS_GENERAL", {}, "age", 18, 17),
        ("QMAS_GENERAL", {}, "english_proficient", True, False),
        ("QMAS_GENERAL", {}, "criminal_record", "none", "minor"),
        ("QMAS_GENERAL", {}, "has_adverse_immigration_record", False, True),
        ("QMAS_GENERAL", {}, "can_self_support", True, False),
        ("GEP", EXPATRIATE | {"nationality": "CN"}, "months_living_overseas", 12, 11),
        ("GEP", EXPATRIATE | {"nationality": "CN"}, "applying_from_overseas", True, False),
        ("GEP", {"nationality": "CN", "residency": "mainland"}, "has_foreign_permanent_residence", True, False),
        ("GEP", {"nationality": "CN"}, "residency", "macao", "mainland"),
        ("GEP", {"job_hard_to_fill_locally": False}, "job_annual_salary_hkd", 2 * M, 2 * M - 1),
        ("ASMTP", {"job_hard_to_fill_locally": False}, "job_on_talent_list", True, False),
        ("ASMTP", {}, "residency", "mainland", "taiwan"),
        ("ASMTP", {}, "nationality", "CN", "GB"),
        ("ASMTP", {}, "job_pay_at_market_level", True, False),
        ("ASMTP", {}, "job_matches_background", True, False),
        ("ASMTP", {}, "highest_degree", "bachelor", "none"),
        ("IANG", {}, "iang_graduation_date", "2026-06-15", "2026-06-14"),
        ("IANG", {"iang_graduation_date": "2026-08-31"}, "application_date", "2027-02-28", "2027-03-01"),
        ("IANG", HIRED | {"iang_graduation_date": "2015-07-01"}, "job_is_graduate_level", True, False),
        ("IANG", HIRED | {"iang_graduation_date": "2015-07-01"}, "job_pay_at_market_level", True, False),
        ("IANG", {}, "iang_programme", "gba_campus_full_time", "hk_part_time"),
        ("IANG", {}, "nationality", "KH", "LA"),
        ("IANG", {"nationality": "VN"}, "iang_programme", "hk_full_time_ugc_funded", "hk_full_time_self_financed"),
        ("IANG", {"nationality": "NP"}, "iang_programme", "gba_campus_full_time", "hk_full_time_self_financed"),
        ("TECHTAS", {}, "work_months_relevant_tech", 12, 11),
        ("TECHTAS", {"work_months_relevant_tech": 0}, "top100_stem_degree", "master", "bachelor"),
        ("TECHTAS", {}, "top100_stem_degree", "bachelor", "none"),
        ("TECHTAS", {}, "employer_has_techtas_quota", True, False),
        ("TECHTAS", {}, "job_is_full_time_rnd", True, False),
        ("CIES", {}, "age", 18, 17),
        ("CIES", {}, "net_assets_hkd", 30 * M, 30 * M - 1),
        ("CIES", {}, "net_assets_months_held", 6, 5),
        ("CIES", {}, "has_adverse_immigration_record", False, True),
        ("CIES", {}, FINANCIAL, 27 * M, 27 * M - 1),
        ("CIES", {FINANCIAL: 40 * M}, "cies_portfolio_hkd", 3 * M, 3 * M - 1),
        ("CIES", {"cies_portfolio_hkd": 10 * M}, FINANCIAL, 27 * M, 20 * M),
        ("CIES", {FINANCIAL: 17 * M}, HOME, 30 * M, 30 * M - 1),
        ("CIES", {HOME: 90 * M}, FINANCIAL, 17 * M, 17 * M - 1),
        ("CIES", {OTHER: 90 * M}, FINANCIAL, 12 * M, 12 * M - 1),
        ("CIES", {HOME: 30 * M, OTHER: 15 * M}, FINANCIAL, 12 * M, 12 * M - 1),
        ("CIES", {"nationality": "CN"}, "residency", "taiwan", "overseas"),
        ("CIES", {"nationality": "XX"}, "has_foreign_permanent_residence", True, False),
    ],
)
def test_one_fact_decides_at_the_boundary(scheme: str, facts: Facts, field: str, passes: Any, fails: Any) -> None:
    applicant = QUALIFIED[scheme] | facts
    assert result(scheme, applicant | {field: passes}).verdict == "eligible"
    assert result(scheme, applicant | {field: fails}).verdict == "not_eligible"


@pytest.mark.parametrize(
    ("number", "field", "passes", "fails"),
    [
        (1, "age", 50, 51),
        (2, "postgrad_university_listed", True, False),
        (3, "postgrad_university_listed", True, False),
        (3, "postgrad_is_stem", True, False),
        (4, "proficient_language_count", 2, 1),
        (5, "english_proficient", True, False),
        (6, "work_months_graduate_level", 60, 59),
        (7, "work_months_major_company", 36, 35),
        (8, "work_months_target_sector", 36, 35),
        (9, "work_months_international", 24, 23),
        (10, "annual_income_hkd", M, M - 1),
        (11, "owned_business_profit_hkd", 5 * M, 5 * M - 1),
        (12, "owns_listed_company", True, False),
    ],
)
def test_each_qmas_criterion_includes_its_limit(number: int, field: str, passes: Any, fails: Any) -> None:
    master = {"highest_degree": "master", "postgrad_university_listed": True, "postgrad_is_stem": True}
    assert number in (result("QMAS_GENERAL", master | {field: passes}).criteria_met or [])
    assert number not in (result("QMAS_GENERAL", master | {field: fails}).criteria_met or [])


@pytest.mark.parametrize("scheme", QUALIFIED)
@pytest.mark.parametrize(
    "bar", [{"nationality": "AF"}, {"nationality": "CU"}, {"nationality": "KP"}, {"criminal_record": "serious"}]
)
def test_general_bars_close_every_scheme(scheme: str, bar: Facts) -> None:
    assert result(scheme, QUALIFIED[scheme]).verdict == "eligible"
    assert result(scheme, QUALIFIED[scheme] | bar).verdict == "not_eligible"


def test_a_hong_kong_bachelor_is_no_bar_to_category_b() -> None:
    assert result("TTPS_B", QUALIFIED["TTPS_B"] | {"bachelor_in_hk_as_non_local": True}).verdict == "eligible"


@pytest.mark.parametrize(
    ("scheme", "facts"),
    [
        ("TTPS_C", NEW_GRADUATE | {"bachelor_graduation_year": 2021}),
        ("GEP", HIRED | FOREIGN | {"highest_degree": "none", "claims_exceptional_skills": True}),
        ("TECHTAS", RESEARCHER | {"top100_stem_degree": "none", "claims_exceptional_skills": True}),
        ("IANG", STUDENT | {"iang_graduation_date": "2027-06-30"}),
    ],
)
def test_what_the_rules_leave_open_goes_to_a_person(scheme: str, facts: Facts) -> None:
    found = result(scheme, facts)
    assert (found.verdict, found.missing_fields) == ("needs_info", [])
    assert [reason.outcome for reason in found.reasons].count("needs_review") == 1


@pytest.mark.parametrize(
    ("facts", "verdict", "missing"),
    [
        ({HOME: None, OTHER: None}, "eligible", []),
        ({FINANCIAL: 11 * M, HOME: None, OTHER: None}, "not_eligible", []),
        ({FINANCIAL: 12 * M, HOME: 30 * M, OTHER: None}, "needs_info", [OTHER]),
        ({FINANCIAL: None, HOME: None, OTHER: 15 * M}, "needs_info", [FINANCIAL]),
    ],
)
def test_an_unknown_amount_is_asked_for_only_if_it_could_matter(facts: Facts, verdict: str, missing: list[str]) -> None:
    found = result("CIES", INVESTOR | facts)
    assert (found.verdict, found.missing_fields) == (verdict, missing)


@pytest.mark.parametrize(
    ("nationality", "residency", "foreign_residence", "verdict"),
    [
        ("XX", "taiwan", False, "not_eligible"),
        ("XX", "taiwan", None, "needs_info"),
        ("XX", "taiwan", True, "eligible"),
        ("XX", "macao", False, "eligible"),
        ("CN", "taiwan", False, "eligible"),
        ("TW", None, False, "eligible"),
    ],
)
def test_living_in_taiwan_opens_cies_only_to_chinese_residents(nationality, residency, foreign_residence, verdict):
    facts = {"nationality": nationality, "residency": residency, "has_foreign_permanent_residence": foreign_residence}
    assert result("CIES", INVESTOR | facts).verdict == verdict


@pytest.mark.parametrize(
    ("income", "profit", "verdict"),
    [
        (500_000, 6 * M, "needs_info"),
        (500_000, 2 * M, "needs_info"),
        (500_000, 2 * M - 1, "not_eligible"),
        (2 * M, 2 * M, "not_eligible"),
        (2_500_000, 6 * M, "eligible"),
    ],
)
def test_a_profit_left_out_of_the_income_keeps_category_a_open(income, profit, verdict):
    facts = {"annual_income_hkd": income, "owned_business_profit_hkd": profit}
    assert result("TTPS_A", facts).verdict == verdict
    assert any("company's profit" in each for each in assessed(facts).warnings) == (verdict == "needs_info")


@pytest.mark.parametrize(
    ("year", "months", "verdicts"),
    [
        (2026, 40, ["needs_info", "needs_info"]),
        (2025, 36, ["needs_info", "needs_info"]),
        (2024, 36, ["eligible", "not_eligible"]),
        (2026, 20, ["not_eligible", "eligible"]),
    ],
)
def test_work_that_cannot_have_followed_graduation_settles_neither_b_nor_c(year, months, verdicts):
    facts = NEW_GRADUATE | {"bachelor_graduation_year": year, "work_months_last_5y": months}
    assert [result(scheme, facts).verdict for scheme in ("TTPS_B", "TTPS_C")] == verdicts
