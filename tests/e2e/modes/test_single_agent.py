from tests.support.mode_script import calls, failing, stalled
from tests.support.model_server import Reply


def test_the_final_answer_marker_is_hidden_even_when_it_is_split(stack, script):
    said = script(helper=[calls("look"), Reply(["FINAL_AN", "SWER: It is ", "blue."])])
    turn = stack.chat("single").ask("What colour?")
    assert (turn.text, turn.end["reason"], turn.end["turnsUsed"]) == ("It is blue.", "completed", 2)
    assert "as soon as this holds: the customer has their answer" in said.sent("helper")[0].system


def test_a_final_answer_ends_the_turn_with_its_calls_unrun(stack, script):
    said = script(helper=[Reply("FINAL_ANSWER Done.", calls=[("look", {})]), "Again."])
    turn = (chat := stack.chat("single")).ask("Go")
    assert (turn.text, turn.end["reason"], said.order, stack.effects(chat)) == ("Done.", "completed", ["helper"], [])
    assert chat.ask("And then?").text == "Again."


def test_the_iteration_limit_returns_the_partial_result_marked_unfinished(stack, script):
    said = script(helper=Reply("So far so good.", calls=[("look", {})]))
    turn = stack.chat("single").ask("Go on for ever")
    assert (turn.end["reason"], len(said.order)) == ("max_turns", 3)
    assert turn.text.startswith("So far so good.")
    assert "unfinished" in turn.text


def test_the_timeout_returns_the_partial_result_marked_unfinished(stack, script):
    script(helper=stalled("The first half "))
    turn = stack.chat("single-hasty").ask("Take your time")
    assert turn.end["reason"] == "timeout"
    assert turn.text.startswith("The first half")
    assert "unfinished" in turn.text


def test_a_tool_error_goes_back_to_the_model(stack, script):
    said = script(helper=[calls("explode"), calls("look"), "Found another way."])
    assert stack.chat("single").ask("Go").text == "Found another way."
    assert "the disk is full" in str(said.sent("helper")[1].tool_results)


def test_a_tool_error_ends_the_turn_if_the_spec_says_stop(stack, script):
    said = script(helper=calls("explode"))
    turn = stack.chat("single-hasty").ask("Go")
    assert (turn.end["reason"], len(said.order)) == ("error", 1)
    assert "the disk is full" in turn.of("error")[0]["detail"]


def test_a_model_error_is_retried_as_often_as_the_prose_says_and_then_explained(stack, script):
    for team, tries in (("single", 2), ("single-spec", 3)):
        said = script(helper=failing())
        turn = stack.chat(team).ask("Hello there, anyone?")
        assert sum("sonnet" in request.model for request in said.sent("helper")) == tries
        assert [error["code"] for error in turn.of("error")] == ["model_unavailable"]


def test_a_call_limit_is_stated_and_enforced_within_a_reply_and_across_rounds(stack, script):
    said = script(helper=[calls("look"), calls("look", "look"), calls("look"), "Done.", calls("look"), "Done."])
    turn = (chat := stack.chat("single-spec")).ask("Look a lot")
    assert "Call limit: 2 for each task" in said.sent("helper")[0].system
    assert (stack.effects(chat), [each["code"] for each in turn.of("tool_error")]) == (["look"] * 2, ["not_run"] * 2)
    chat.ask("The next turn has its own limit")
    assert len(stack.effects(chat)) == 3
