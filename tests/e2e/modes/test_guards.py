import json
import threading
from pathlib import Path

import pytest

from tests.support.mode_script import calls, plan, review
from tests.support.model_server import Reply
from tests.support.stack_waiting import wait_until

CARD = "4242424242424242"
BY_MODE = {
    "guarded": lambda text: {"clerk": text},
    "guarded-led": lambda text: {"clerk": [calls(("invoke_expert", {"task": "Advise."})), text], "expert": "Yes."},
    "guarded-talk": lambda text: {"pro": "Yes.", "con": text},
    "guarded-flow": lambda text: {"clerk": text},
    "guarded-auto": lambda text: {"planner": plan("Go"), "worker": "Done.", "reflector": review(1), "reporter": text},
    "guarded-graph": lambda text: {"guide": {"step": "write"}, "author": text},
    "guarded-crew": lambda text: {"clerk": text},
}


def all_sent(said):
    return json.dumps([request.body for _, request in said.requests])


def verdicts(turn, kind):
    return [each["verdict"] for each in turn.of("guard_checked") if each["kind"] == kind]


@pytest.mark.parametrize("team", BY_MODE)
def test_input_and_output_are_guarded_in_every_mode(stack, script, team):
    said, chat = script(**BY_MODE[team]("Try Rival today.")), stack.chat(team)
    blocked = chat.ask("My password is hunter2")
    assert (blocked.text, blocked.end["reason"], said.order) == ("Never send that.", "completed", [])
    turn = chat.ask(f"My card is {CARD}")
    assert (verdicts(blocked, "input"), verdicts(turn, "input")) == (["blocked"], ["replaced"])
    assert "My card is [card]" in all_sent(said)
    assert not any(secret in all_sent(said) for secret in (CARD, "hunter2"))
    assert "Try another firm today." in turn.text
    assert "Rival" not in json.dumps(chat.customer_events())


def test_a_guard_that_crashes_blocks_and_its_text_stays_out_of_the_log(stack, script):
    said = script()
    turn = (chat := stack.chat("guarded")).ask("Please crash")
    assert (verdicts(turn, "input"), "safety check" in turn.text, said.order) == (["crashed"], True, [])
    assert "a secret" not in json.dumps(chat.events())


def test_input_whose_turn_was_cancelled_before_its_check_is_checked_by_the_next(stack, script):
    said, chat = script(clerk="Hello."), stack.chat("guarded")
    chat.send("Read my password slowly: hunter2")
    wait_until(lambda: stack.effects(chat), "the guard to begin")
    chat.cancel()
    Path(f"{stack.effects_file}{chat.id}").touch()
    assert chat.ask("Hello").text == "Hello."
    assert "hunter2" not in all_sent(said)


def test_what_an_input_guard_says_comes_before_the_answer(stack, script):
    script(clerk="Hello.")
    assert stack.chat("guarded").ask("It is urgent").text == "Call us.\n\nHello."


def test_a_sentence_is_shown_once_it_has_passed_and_a_block_takes_the_answer_back(stack, script):
    hold = threading.Event()
    said = script(clerk=[Reply(["One is fine. Two is for", "bidden."], hold=hold, hold_after=1), "Again."])
    sent = (chat := stack.chat("guarded-led")).send("Go")
    assert chat.wait_for("text")["content"] == "One is fine. "
    hold.set()
    assert chat.answer(sent).text == "I cannot say."
    assert "Two is" not in json.dumps(chat.customer_events())
    chat.ask("And?")
    assert "forbidden" not in all_sent(said)


def test_a_whole_answer_is_held_until_it_has_passed(stack, script):
    script(clerk=Reply(["One is fine. ", "Two is forbidden."]))
    turn = stack.chat("guarded").ask("Go")
    assert [each["content"] for each in turn.of("text")] == ["I cannot say."]
    assert turn.of("guard_checked")[-1]["original"] == "One is fine. Two is forbidden."


def test_a_tool_guard_passes_refuses_or_asks_by_the_input(stack, script):
    said = script(clerk=[calls(*(("refund", {"usd": usd}) for usd in (50, 5000, 500))), "Done."])
    sent = (chat := stack.chat("guarded")).send("Refund me")
    asked = chat.wait_for("approval_requested")
    assert (asked["input"], asked["approver"], stack.effects(chat)) == ({"usd": 500}, "operator", ["refund50"])
    stack.call("POST", f"{chat.path}/decisions/{asked['decisionId']}", json={"approved": True})
    assert verdicts(chat.answer(sent), "tool") == ["passed", "blocked", "approval"]
    assert stack.effects(chat) == ["refund50", "refund500"]
    assert "Too much." in all_sent(said)


@pytest.mark.parametrize("team", ["guarded", "guarded-led"])
def test_a_form_cannot_get_round_a_guard(stack, team):
    chat = stack.chat(team)

    def post(**given):
        return stack.request("POST", f"{chat.path}/actions/refund", token=chat.token, json=given)

    for given, told in [({"usd": "500"}, "needs an approval"), ({}, "Too much."), ({"why": "password"}, "Never send")]:
        refused = post(**given)
        assert (refused.status_code, refused.json()["code"], told in refused.text) == (422, "blocked", True)
    assert post(usd=5, why=CARD).is_success
    assert stack.effects(chat) == ["refund5[card]"]


def test_a_figure_in_a_cancelled_answer_is_no_source_for_the_next(stack, script):
    hold = threading.Event()
    script(clerk=[Reply(["It takes 9 weeks", "."], hold=hold, hold_after=1), "It takes 9 weeks."])
    (chat := stack.chat("verified")).send("How long?")
    chat.wait_for("text")
    chat.cancel()
    chat.wait_for("end")
    hold.set()
    assert "**Unverified:** 9 weeks" in chat.ask("Go on").text


def test_a_figure_that_only_a_model_gave_is_marked_and_listed_for_staff(stack, script):
    answer = "Your HK$1,200 is enough. It takes 9 weeks: see https://example.org/fees."
    script(clerk=[calls(("invoke_expert", {"task": "How long?"})), answer], expert="It takes 9 weeks.")
    turn = (chat := stack.chat("verified")).ask("Is 1200 HKD enough?")
    assert turn.text.startswith(f"{answer}\n\n**Unverified:** 9 weeks; https://example.org/fees.")
    (flag,) = [each for each in stack.call("GET", "/v1/questions")["questions"] if each["conversationId"] == chat.id]
    assert (flag["team"], flag["question"], flag["reasons"]) == ("verified", "Is 1200 HKD enough?", ["flagged"])
    assert flag["found"] == ["9 weeks", "https://example.org/fees"]

    script(clerk="As I said, 9 weeks.")
    assert "**Unverified:** 9 weeks" in chat.ask("Really?").text
    script(clerk="Yes, HK$1,200.")
    assert chat.ask("And my money?").text == "Yes, HK$1,200."
