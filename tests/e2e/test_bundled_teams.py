"""A stack that loads only some of the bundled teams."""

import pytest

from tests.support.stack import wait_until

NONE = {"MOOT_BUNDLED_TEAMS": "none"}


def public_teams(stack):
    wait_until(lambda: "Ctrl-C stops it" in stack.logs().rpartition("Moot is ready")[2], "the start message")
    return stack.logs().rpartition("Public teams, open to any visitor: ")[2].splitlines()[0]


@pytest.mark.chaos
def test_a_team_that_is_left_out_is_not_offered_even_if_it_once_ran(new_stack):
    stack = new_stack(teams=())
    assert public_teams(stack) == "consulting (/?team=consulting)."

    stack.args, stack.env = ("--bundled", "crew,code-qa"), stack.env | {"MOOT_BUNDLED_TEAMS": "consulting"}
    stack.restart()
    assert public_teams(stack).startswith("none")
    assert [each["name"] for each in stack.call("GET", "/v1/teams")["teams"]] == ["code-qa", "crew"]
    assert stack.call("GET", "/v1/teams", token=stack.customer()["token"])["teams"] == []
    assert "consulting, is not loaded: pass --team with one of code-qa, crew" in stack.moot_error("ask", "Hello")

    worker = stack.serve("coordinator", env={"MOOT_BUNDLED_TEAMS": None})
    [announced] = [each for each in stack.call("GET", "/v1/workers")["workers"] if each["pid"] == worker.pid]
    assert sorted(announced["teams"]) == ["code-qa", "crew"]
    assert stack.request("POST", "/v1/conversations", json={"team": "consulting"}).json()["code"] == "unknown_team"


def test_a_wrong_or_empty_choice_stops_the_start_with_one_line(new_stack):
    stack = new_stack(start=False)
    assert "no bundled team 'visas'" in stack.moot_error("up", "--bundled", "visas")
    assert "no team to run" in stack.moot_error("up", env=NONE)
    assert "no team is loaded" in stack.moot_error("ask", "Hello", env=NONE)


def test_a_bundled_team_can_be_copied_whichever_load(new_stack):
    stack = new_stack(start=False)
    stack.moot("team", "new", "mine", "--from", "code-qa", env=NONE)
    assert (stack.folder / "mine" / "team.yaml").is_file()
