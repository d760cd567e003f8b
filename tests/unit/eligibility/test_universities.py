import pytest

from moot_teams.consulting.eligibility import load_rulebook
from tests.unit.eligibility.applicants import NEW_GRADUATE, Facts, assessed, result


def named(name: str) -> Facts:
    return {"bachelor_university": name, "bachelor_university_listed": None}


def test_all_200_are_found_by_each_of_their_names() -> None:
    universities = load_rulebook().universities
    listed = [each for group in universities.listed.values() for each in group]
    assert (len(listed), len(universities.listed["Chinese Mainland"])) == (200, 23)
    for each in listed:
        for name in (each.en, each.hans, each.say("zh-Hant"), *each.aliases):
            assert universities.find(name).university is each


@pytest.mark.parametrize(
    "name",
    [
        "復旦",
        "華中科大",
        "史丹福大學",
        " the UNIVERSITY of sao paulo ",
        "ＭＩＴ",
        "Xi’an Jiao Tong University",
        "University of Illinois Urbana-Champaign",
        "清华大学（Tsinghua University）",
        "Korea Advanced Institute of Science and Technology (KAIST)",
        "Institut Polytechnique de Paris",
    ],
)
def test_a_usual_spelling_matches(name: str) -> None:
    assert result("TTPS_B", named(name)).verdict == "eligible"


@pytest.mark.parametrize(
    "name",
    [
        "浙江大学城市学院",
        "南京大学金陵学院",
        "北京大学继续教育学院",
        "香港中文大学（深圳）",
        "哈尔滨工业大学(威海)",
        "西交利物浦大学",
        "國立清華大學",
        "University of Nottingham Ningbo China",
        "Nanjing University of Science and Technology",
        "Harvard Extension School",
        "MIT (Manipal)",
        "交大",
        "东北大学",
        "NTU",
        "Washington University",
        "Pennsylvania University",
        "Manchester Metropolitan University",
        "University of New York",
        "Freiburg University",
        "???",
    ],
)
def test_a_look_alike_or_ambiguous_name_needs_checking(name: str) -> None:
    found = result("TTPS_B", named(name))
    assert (found.verdict, found.missing_fields) == ("needs_info", ["bachelor_university_listed"])
    assert "needs checking" in assessed(named(name)).warnings[0]


def test_a_namesake_in_taiwan_needs_checking() -> None:
    assert result("TTPS_B", named("清華大學") | {"residency": "taiwan"}).verdict == "needs_info"
    assert result("TTPS_B", named("北京清華大學") | {"residency": "taiwan"}).verdict == "eligible"


def test_a_removed_university_fails_from_the_day_of_its_removal() -> None:
    graduate = named("Ecole Polytechnique")
    assert result("TTPS_B", graduate | {"application_date": "2026-01-01"}).verdict == "not_eligible"
    assert result("TTPS_B", graduate | {"application_date": "2025-12-31"}).verdict == "needs_info"


def test_an_award_stated_to_be_unaccepted_is_not_rescued_by_its_name() -> None:
    facts = named("北京大学") | {"bachelor_university_listed": False}
    assert result("TTPS_B", facts).verdict == "not_eligible"
    assert "differs from our copy" in assessed(facts).warnings[0]


def test_only_a_hong_kong_university_raises_the_question_of_studying_there() -> None:
    graduate = NEW_GRADUATE | {"bachelor_in_hk_as_non_local": None}
    assert result("TTPS_C", graduate | named("北大")).verdict == "eligible"
    assert result("TTPS_C", graduate | named("港大")).missing_fields == ["bachelor_in_hk_as_non_local"]


def test_a_listed_master_counts_for_qmas_and_not_for_ttps() -> None:
    master = {"highest_degree": "master", "postgrad_university": "UCL", "postgrad_university_listed": None}
    assert 2 in (result("QMAS_GENERAL", master).criteria_met or [])
    assert [note.rule for note in result("TTPS_B", master).notes] == ["TTPS-9"]


@pytest.mark.parametrize("place", ["Manchester", "Toronto", "Hong Kong", "St Andrews"])
def test_a_name_turned_round_is_the_same_university(place: str) -> None:
    match = load_rulebook().universities.find(f"{place} University")
    assert (match.status, match.university and match.university.en) == ("listed", f"University of {place}")
