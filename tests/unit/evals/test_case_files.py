"""Reading cases: a mistake is named with its file and line before anything is spent."""

import pytest

from moot_agents.authoring.cases import read_suite
from moot_backtest.evals import EvalPlan, Subject, evaluate
from moot_backtest.evals.matching import has, says
from moot_backtest.evals.running import prepare
from moot_bus.errors import MootError
from tests.support.evals import team_with

CASE = "cases:\n  - name: 第一\n    messages: 你好\n    expect:\n      says: 好\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (CASE.replace("says", "sayz"), 5, "did you mean says?"),
        (CASE.replace("says: 好", "says: []"), 2, "it expects nothing"),
        (CASE + "      rubric:\n", 4, "rubric has nothing after it"),
        (CASE.replace("says: 好", "says: [[]]"), 5, "at least 1 item"),
        (CASE.replace("says: 好", "says: ' '"), 5, "it is blank"),
        (CASE.replace("says: 好", "matches: '('"), 5, "not a regular expression"),
        (CASE.replace("says: 好", "no_tools:\n        - act\n        - refnud"), 7, "did you mean refund?"),
        (CASE.replace("says: 好", "agents: alhpa"), 5, "did you mean alpha?"),
        (CASE.replace("says: 好", "check: polite"), 5, "there is no check named polite"),
        (CASE.replace("你好", "\n      - Note: this"), 3, "put quotes around"),
        (CASE.replace("says: 好", "says: [HK$1,000]"), 5, "put quotes around 'HK$1,000'"),
        (CASE.replace("你好", "Where is order #100?"), 3, "put quotes around 'Where is order #100'"),
        (CASE.removeprefix("cases:\n"), 1, "put `cases:` on a line above"),
        (CASE.replace("says: 好", "tools: {look: {lable: a}}"), 5, "did you mean label?"),
        (CASE + "    results:\n      - {tool: look, input: {lable: a}, result: 1}\n", 7, "did you mean label?"),
        (CASE + "    now: 31/12/2026\n", 6, "give a time such as"),
        (CASE + "    history:\n      - {user: a, assistant: b}\n", 7, "give one of"),
        (CASE + "    results:\n      - {tool: lok, result: 1}\n", 7, "did you mean look?"),
        (CASE + CASE.removeprefix("cases:\n"), 6, "two cases are named 第一"),
        (CASE.replace("    expect", "\texpect"), 4, "not tabs"),
        ("cases: []\n", 1, "at least 1 item"),
        ("", 1, "cases"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(text, line, cause, tmp_path):
    with pytest.raises(MootError) as raised:
        prepare(EvalPlan(Subject(folder := team_with(tmp_path, mine=text))))
    assert str(raised.value).startswith(f"{folder}/evals/mine.yaml:{line}: ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        ({}, {}, "evals need a model"),
        ({}, {"only": ["第二"]}, "no case has '第二'"),
        ({}, {"may_run": ["lok"]}, "did you mean look?"),
        ({"release": "alnoe"}, {}, "did you mean alone?"),
        ({"model": "opus=haiku"}, {}, "no agent of workshop names the model opus"),
    ],
)
async def test_a_run_that_would_test_nothing_is_refused(subject, options, cause, tmp_path):
    with pytest.raises(MootError, match=cause.replace("?", r"\?")):
        await evaluate(EvalPlan(Subject(team_with(tmp_path, mine=CASE), **subject), **options))


def test_a_team_with_no_cases_is_refused(tmp_path):
    with pytest.raises(MootError, match="it has no cases"):
        read_suite(team_with(tmp_path, defaults="min_pass: 0.5"))


def test_words_that_look_like_numbers_stay_as_written_and_data_keeps_its_types(tmp_path):
    text = """
cases:
  - name: numbers
    history: [{user: 007}]
    messages: [+85291234567, {say: 0100, expect: {never_says: true}}, {answer: 29}]
    results: [{tool: look, result: {says: 1.50}}]
    expect:
      says: [1.10, [010, 2e3], "1,000", 100, 200]  # 5 of them
"""
    [case] = (each.case for each in read_suite(team_with(tmp_path, mine=text)).cases)
    assert [case.history[0].user, *(each.say or each.answer for each in case.messages)] == [
        "007",
        "+85291234567",
        "0100",
        29,
    ]
    assert case.expect.says == [["1.10"], ["010", "2e3"], ["1,000"], ["100"], ["200"]]
    assert (case.messages[1].expect.never_says, case.results[0].result) == (["true"], {"says": 1.5})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_has_the_same_cases(encoding, tmp_path):
    folder = team_with(tmp_path, clean=CASE)
    (folder / "evals/saved.YML").write_bytes(CASE.replace("\n", "\r\n").encode(encoding))
    clean, saved = read_suite(folder).cases
    assert saved.case == clean.case


@pytest.mark.parametrize(
    ("answer", "words", "expected"),
    [
        ("須有 **250** 萬港元", "250万", True),
        ("ＨＫ$1,300.00", "hk$1300", True),
        ("You can’t", "can't", True),
        ("It is Guaranteed", "guarantee", True),
        ("HK$1,600", "600", False),
        ("36 months", "6 months", False),
        ("2.5 million", "5 million", False),
        ("2.5 million", "2", False),
        ("We know", "no", False),
    ],
)
def test_words_are_found_as_a_reader_would_find_them(answer, words, expected):
    assert says(answer, words) is expected


def test_a_value_may_have_more_than_is_asked_but_nothing_else():
    value = {"ok": True, "items": [{"id": 1, "n": 2}], "none": None}
    assert has(value, {"items": [{"id": 1}], "absent": None})
    assert not any(has(value, part) for part in ({"ok": 1}, {"items": []}, {"items": [{"id": 2}]}, {"none": False}))
