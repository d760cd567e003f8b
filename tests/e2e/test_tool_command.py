"""`moot tool`."""

import json

import pytest

from tests.support.stack import TEAMS

INPUT = {"codes": [22909], "as_key": True}


@pytest.fixture
def no_stack(new_stack):
    return new_stack(start=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tool_that_needs_no_service_needs_no_stack(no_stack, encoding):
    (no_stack.folder / "in.json").write_text(json.dumps(INPUT, indent=2), encoding=encoding, newline="\r\n")
    printed = no_stack.moot("tool", TEAMS / "workshop", "produce", "--input", "in.json").stdout

    assert json.loads(printed) == {"好": "好"}
    assert not no_stack.data.exists()


def test_a_tool_reaches_the_services_that_it_needs(stack):
    found = stack.moot("tool", "consulting", "search_knowledge", "--input", "-", input='{"query": "高才通B类"}').stdout
    assert "B" in json.loads(found)[0]["title"]


@pytest.mark.parametrize(
    ("team", "tool", "given", "cause"),
    [
        ("workshop", "produce", "{", "is not JSON"),
        ("workshop", "produce", '{"codes": "x"}', "codes"),
        ("workshop", "prodce", "{}", "did you mean produce?"),
        ("wrkshop", "produce", "{}", "did you mean workshop?"),
        ("workshop", "explode", "{}", "no such shelf"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(no_stack, team, tool, given, cause):
    assert cause in no_stack.moot_error("tool", team, tool, "--input", "-", "--teams", TEAMS, input=given)
