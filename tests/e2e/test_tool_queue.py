"""How the calls of one reply are run."""

import json
import re

import pytest

from tests.support.workshop import calls, effects, holding, labels, last_request, outcomes, script, wait_for_effect


@pytest.fixture
def chat(stack):
    return stack.chat("workshop", user="queue-user")


def results(stack):
    return [(each["content"], each.get("is_error", False)) for each in last_request(stack.model).tool_results]


def test_safe_neighbours_run_together_and_an_unsafe_call_runs_alone_in_its_place(stack, chat):
    script(stack.model, lead=[calls("look a", "look b", "act c", "look d", "look e"), "Done."])
    with holding(chat, "d"):
        with holding(chat, "a"):
            sent = chat.send("Go")
            wait_for_effect(chat, "b", "ended")
            chat.wait_for("tool_status", message="looking at a")
            assert sorted(labels(chat)) == ["a", "b"]
        wait_for_effect(chat, "e", "ended")
    chat.answer(sent)

    order = [(note["what"], note["label"]) for note in effects(chat, None)]
    assert order[3:6] == [("ended", "a"), ("began", "c"), ("ended", "c")]
    assert labels(chat, "ended") == ["b", "a", "c", "e", "d"]
    assert [text for text, _ in results(stack)] == ["saw a", "saw b", "did c", "saw d", "saw e"]


def test_one_failure_does_not_sink_its_batch(stack, chat):
    script(stack.model, lead=[calls("explode", "dawdle", "look a"), "Done."])
    turn = chat.ask("Go")

    assert sorted(outcomes(turn)) == [("dawdle", "timeout"), ("explode", "failed"), ("look", "complete")]
    crashed, *others = results(stack)
    assert re.fullmatch(r"KeyError \(reference \w+ in the diagnostics\)", crashed[0])
    assert (crashed[1], others) == (True, [("It took longer than 0.2 s.", True), ("saw a", False)])
    assert "no such shelf" not in json.dumps(chat.events())


def test_a_wrong_call_goes_back_as_an_error_that_the_model_can_correct(stack, chat):
    wrong = calls("lok a", ("look", {"label": 5}), ("refund", {"user_id": "x", "label": "a"}), ("invoke_beta", {}))
    script(stack.model, lead=[wrong, calls("look a"), "Done."])
    turn = chat.ask("Go")

    told = [each["content"] for each in stack.model.calls[1].request.tool_results]
    assert "no tool named lok" in told[0]
    assert "look, act" in told[0]
    assert ["label" in told[1], "user_id" in told[2], "task" in told[3]] == [True] * 3
    assert (turn.text, turn.of("approval_requested")) == ("Done.", [])
    assert [(note["label"], note["user"]) for note in effects(chat)] == [("a", "queue-user")]


def test_an_unsafe_call_that_timed_out_is_unknown_and_a_repeat_needs_approval(stack, chat):
    script(stack.model, lead=[calls("stall"), calls("stall"), "Done."])
    chat.send("Go")
    request = chat.wait_for("approval_requested")

    assert (request["repeat"], request["approver"]) == (True, "operator")
    assert outcomes(chat.events()) == [("stall", "unknown")]
    assert len(chat.events("tool_start")) == 1


def test_a_huge_result_is_kept_by_reference_and_cut_for_the_model(stack, chat):
    script(stack.model, lead=[calls(("produce", {"codes": [97, 98, 0x1F600], "times": 900_000})), "Done."])
    turn = chat.ask("Go")

    (complete,) = turn.of("tool_complete")
    ((sent, _),) = results(stack)
    assert sent == complete["output"]
    assert sent.startswith("ab😀ab")
    assert sent.endswith("[Cut: the result has 2,700,000 characters, and only the first 50,000 are shown.]")
    assert complete["outputBlob"].startswith(chat.id)
    assert len(json.dumps(turn.events, ensure_ascii=False).encode()) < 200_000


def test_a_form_runs_with_no_turn_and_the_team_hears_of_it(stack, chat):
    script(stack.model)
    assert stack.call("POST", f"{chat.path}/actions/look", token=chat.token, json={"label": "f"})["output"] == "saw f"
    assert stack.request("POST", f"{chat.path}/actions/act", token=chat.token, json={"label": "f"}).status_code == 404
    assert stack.model.calls == []

    chat.ask("And now?")
    assert '<context kind="form">' in last_request(stack.model).last_user_text
