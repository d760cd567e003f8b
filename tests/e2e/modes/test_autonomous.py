import dataclasses
import threading

import pytest

from tests.support.mode_script import failing, plan, review, stalled, verdict
from tests.support.model_server import Reply
from tests.support.stack import wait_until


def done(request):
    return "did " + request.last_user_text.rpartition(": ")[2]


CREW = {"worker": done, "reflector": review(0.7), "reporter": "All done.", "judge": verdict(False)}


def decide(chat, asked, approved):
    chat.stack.call("POST", f"{chat.path}/decisions/{asked['decisionId']}", json={"approved": approved})


def test_subtasks_run_in_order_up_to_the_limit_and_are_then_reported(stack, script):
    said = script(**CREW, planner=plan("a", "b", "c", "d"))
    turn = stack.chat("auto").ask("Do it all")
    assert said.order == ["planner", "worker", "worker", "worker", "reflector", "reporter"]
    assert (turn.text, turn.end["reason"]) == ("All done.", "completed")
    assert "did a" in said.tasks("worker")[1]
    assert [f"did {task}" in said.tasks("reporter")[0] for task in "abcd"] == [True, True, True, False]
    assert said.sent("planner")[0].system.endswith("先列步骤。")
    assert said.sent("reflector")[0].system.endswith("给结果评分。")


def test_a_request_that_needs_no_work_is_answered_at_once(stack, script):
    said = script(**CREW, planner=plan())
    assert (stack.chat("auto").ask("Hello").end["reason"], said.order) == ("completed", ["planner", "reporter"])


@pytest.mark.parametrize(("second", "reason"), [(0.9, "completed"), (0.1, "max_turns")])
def test_a_low_score_brings_a_new_plan_up_to_the_limit(stack, script, second, reason):
    reviews = [review(0.69, feedback="Dates are missing."), review(second)]
    said = script(**CREW | {"reflector": reviews}, planner=[plan("a"), plan("b")])
    turn = stack.chat("auto").ask("Do it all for me")
    assert (said.order.count("planner"), turn.end["reason"]) == (2, reason)
    assert all(text in said.tasks("planner")[1] for text in ("Dates are missing.", "did a"))
    assert turn.text.startswith("All done.")


def test_independent_subtasks_run_together_and_one_that_depends_on_them_waits(stack, script):
    both = threading.Event()
    steps = plan("a", ("b", [2, 3, 9]), ("c", [1, 2]))
    said = script(**CREW | {"worker": lambda request: Reply(done(request), hold=both)}, planner=steps)
    sent = (chat := stack.chat("auto-parallel")).send("Go")
    wait_until(lambda: said.order.count("worker") >= 2, "two subtasks at once")
    both.set()
    chat.answer(sent)
    assert all(text in said.tasks("worker")[2] for text in ("did a", "did b"))


def test_a_subtask_that_finished_is_handed_in_when_one_beside_it_ends_the_turn(stack, script):
    fatal = dataclasses.replace(failing(401), hold=threading.Event())
    script(planner=plan("a", "b"), worker=lambda request: done(request) if done(request) == "did a" else fatal)
    sent = (chat := stack.chat("auto-parallel")).send("Go")
    chat.wait_for("agent_complete", agentName="worker")
    fatal.hold.set()
    assert chat.answer(sent).text == "**a**\n\ndid a"


def test_a_subtask_that_times_out_is_noted_and_the_rest_go_on(stack, script):
    said = script(**CREW | {"worker": [stalled(), done]}, planner=plan("a", "b"))
    assert stack.chat("auto-hasty").ask("Go").end["reason"] == "completed"
    assert all(text in said.tasks("reflector")[0] for text in ("[Unfinished: timeout]", "did b"))


def test_a_plan_that_cannot_be_read_is_an_error(stack, script):
    said = script(planner="I would rather not.")
    turn = stack.chat("auto").ask("Go")
    assert ([each["code"] for each in turn.of("error")], said.order) == (["bad_output"], ["planner"] * 2)


def test_a_safe_and_confident_plan_asks_nobody(stack, script):
    script(**CREW, planner=plan("a"))
    assert stack.chat("auto-asking").ask("Go").of("approval_requested") == []


@pytest.mark.parametrize(("confidence", "judge"), [(0.4, verdict(False)), (0.9, verdict(True)), (0.9, "no verdict")])
def test_a_doubtful_or_risky_plan_waits_for_approval(stack, script, confidence, judge):
    said = script(**CREW | {"judge": judge}, planner=plan("pay the bill", confidence=confidence))
    sent = (chat := stack.chat("auto-asking")).send("Go and do it")
    asked = chat.wait_for("approval_requested")
    chat.wait_for("run_suspended")
    assert ("1. pay the bill" in asked["question"], "worker" in said.order) == (True, False)
    decide(chat, asked, True)
    assert (chat.answer(sent).text, said.order.count("planner"), said.order.count("worker")) == ("All done.", 1, 1)


def test_a_denied_plan_is_not_carried_out(stack, script):
    said = script(**CREW, planner=plan("pay", confidence=0.1))
    sent = (chat := stack.chat("auto-asking")).send("Go and do it")
    decide(chat, chat.wait_for("approval_requested"), False)
    assert (chat.answer(sent).text[:21], said.order) == ("This was not approved", ["planner"])


def test_a_doubtful_reflection_asks_too(stack, script):
    script(**CREW | {"reflector": review(0.9, confidence=0.2, feedback="Hard to tell.")}, planner=plan("a"))
    sent = (chat := stack.chat("auto-asking")).send("Go and do it")
    decide(chat, chat.wait_for("approval_requested", question=lambda text: "Hard to tell." in text), False)
    assert chat.answer(sent).text.startswith("**a**\n\ndid a\n\nThis was not approved")


def test_a_plan_that_is_approved_after_the_chat_went_on_is_still_carried_out(stack, script):
    said = script(**CREW, planner=[plan("pay", confidence=0.1), plan()])
    (chat := stack.chat("auto-asking")).send("Pay the gas bill")
    asked = chat.wait_for("approval_requested")
    chat.wait_for("run_suspended")
    last = chat.ask("What will it cost?").end
    decide(chat, asked, True)
    assert chat.wait_for("end", after=last["seq"])["reason"] == "completed"
    assert said.order == ["planner", "planner", "reporter", "worker", "reflector", "reporter"]
    assert "<request>\nPay the gas bill" in said.tasks("worker")[0]
