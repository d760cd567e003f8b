import pytest

from tests.support.example_teams import ANSWERS, EXAMPLES, example_script


def test_every_example_has_its_answer_here():
    assert {path.parent.name for path in EXAMPLES.glob("*/team.yaml")} == set(ANSWERS)


@pytest.mark.parametrize("team", ANSWERS)
def test_an_example_team_does_its_job(stack, team):
    stack.model.script = example_script
    turn = stack.chat(team).ask("Please help me with this.")
    assert (turn.text, turn.end["reason"]) == (ANSWERS[team], "completed")
