from datetime import date

import pytest

from moot_agents import tool
from moot_agents.authoring.documents import check_team
from moot_agents.tools.execution import as_text
from tests.support.manual import read
from tests.support.team_files import write_team


def as_given(text: str):
    return text


def as_days(days: list[date]):
    return days


@pytest.mark.parametrize(
    ("for_model", "output", "given"),
    [
        (as_given, "42", "42"),
        (as_days, '["2026-01-20"]', [date(2026, 1, 20)]),
        (lambda result: result, '{"a":1}', {"a": 1}),
        (lambda result: result, "plain words", "plain words"),
    ],
)
def test_the_function_gets_the_result_as_the_type_of_its_parameter(for_model, output, given):
    assert tool(name="any", for_model=for_model)(print).short_form(output) == given


def test_what_is_no_function_is_refused_when_the_team_loads():
    with pytest.raises(ValueError, match="for_model of any must be a function"):
        tool(name="any", for_model="summary")(print)


def test_the_example_in_the_manual_works(tmp_path):
    code = read("examples/tools.py")
    team, _ = check_team(write_team(tmp_path / "team", "", {"clerk": "tools: list_orders"}, code))
    orders = team.tools["list_orders"]
    assert orders.short_form(as_text(orders())) == "2 orders, US$42 in all"
