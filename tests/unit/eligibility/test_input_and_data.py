import shutil
from pathlib import Path

import pytest
from pydantic import ValidationError

from moot_teams.consulting.eligibility import Profile, RulebookError, assess, load_rulebook
from moot_teams.consulting.eligibility.rulebook import DATA
from tests.unit.eligibility.applicants import TODAY


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("salary", 1),
        ("age", -1),
        ("age", 200),
        ("age", True),
        ("nationality", "China"),
        ("nationality", "UK"),
        ("work_months_last_5y", 61),
        ("annual_income_hkd", -5),
        ("annual_income_hkd", "a lot"),
        ("highest_degree", "phd"),
        ("iang_graduation_date", 0),
        ("iang_graduation_date", "9999-12-31"),
        ("application_date", "2026-02-30"),
    ],
)
def test_an_impossible_value_is_an_error_that_names_its_field(field: str, value: object) -> None:
    with pytest.raises(ValidationError) as caught:
        Profile.model_validate({field: value})
    assert [error["loc"] for error in caught.value.errors()] == [(field,)]


def test_a_form_may_send_strings_and_blanks() -> None:
    profile = Profile.model_validate({"age": "30", "nationality": " no ", "residency": "", "has_hk_job_offer": "false"})
    assert profile == Profile(age=30, nationality="NO", has_hk_job_offer=False)


def test_the_schema_describes_every_field_and_requires_none() -> None:
    schema = Profile.model_json_schema()
    assert "required" not in schema
    assert all(field["description"] for field in schema["properties"].values())
    assert schema["properties"]["work_months_last_5y"]["anyOf"][0]["maximum"] == 60


def edited(folder: Path, file: str, old: str, new: str) -> Path:
    shutil.copytree(DATA, folder, dirs_exist_ok=True)
    text = (folder / file).read_text(encoding="utf-8")
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    return folder


def test_one_edit_changes_both_the_verdict_and_its_wording(tmp_path: Path) -> None:
    rulebook = load_rulebook(edited(tmp_path, "rules.yaml", "limit: 2_500_000", "limit: 3_000_000"))
    result = assess(Profile(annual_income_hkd=2_500_000), today=TODAY, rulebook=rulebook).results[0]
    assert result.verdict == "not_eligible"
    assert "HK$3,000,000" in result.reasons[0].text


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("rules.yaml", "limit: 2_500_000", "limit: 2.5m", "ttps.income.limit"),
        ("rules.yaml", "near: 500_000", "naer: 500_000", "ttps.income.naer"),
        ("rules.yaml", "source: immd_ttps", "source: rumour", "cites 'rumour'"),
        ("rules.yaml", "at least {limit:hkd}", "at least {limt:hkd}", "unknown slot"),
        ("rules.yaml", "[AF, CU, KP]", "[AF, CU, KP", "line"),
        ("rules.yaml", "as_of: 2026-01-20", "as_of: 2026-13-20", "month"),
        ("universities.yaml", "count: 200", "count: 201", "200 universities are listed"),
        ("universities.yaml", "[复旦,", "[北大,", "share the name"),
        ("wording.yaml", "  age:", "  aeg:", "aeg, age"),
    ],
)
def test_a_bad_edit_names_the_file_and_the_entry(tmp_path: Path, file: str, old: str, new: str, message: str) -> None:
    with pytest.raises(RulebookError, match=f"{file}: .*{message}"):
        load_rulebook(edited(tmp_path, file, old, new))
