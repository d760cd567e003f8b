"""The page's script reaches the model that writes the answer, in every mode."""

import pytest

from tests.support.example_teams import example_script


@pytest.mark.parametrize("team", ["advisers", "debate", "report", "planner", "triage"])
def test_whoever_answers_is_told_a_script_that_the_message_does_not_show(stack, team):
    told = []

    def script(request):
        if not request.system.startswith(("You judge", "Score the report")):
            told.append("reads Traditional Chinese" in str(request.messages))
        return example_script(request)

    stack.model.script = script
    stack.chat(team).ask("高才通", deviceInfo={"locale": "zh-HK"})
    assert told[-1]
