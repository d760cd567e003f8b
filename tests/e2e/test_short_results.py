"""`@tool(for_model=...)`: a model is sent a short form of the result, and every other caller the whole."""

import json
import shutil

import pytest

from tests.support.model_server import Fault, Reply
from tests.support.stack import TEAMS
from tests.support.workshop import calls, decide, last_request, script

WHOLE = {"ids": ["A100", "A101"]}


def repeat(request):
    return request.tool_results[0]["content"]


def test_a_model_is_sent_the_short_form_and_the_log_says_so(stack):
    script(stack.model, clerk=[calls("list_orders"), repeat])
    turn = stack.chat("ledger").ask("What have I ordered?")
    assert turn.text == turn.of("tool_complete")[0]["output"] == "2 orders"


def test_a_form_and_the_command_line_get_the_whole_result(stack):
    chat = stack.chat("ledger")
    assert stack.call("POST", f"{chat.path}/actions/list_orders", token=chat.token, json={})["output"] == WHOLE
    assert json.loads(stack.moot("tool", TEAMS / "ledger", "list_orders", "--input", "-", input="{}").stdout) == WHOLE


def test_an_answer_without_a_model_gets_the_whole_result(stack):
    script(stack.model, clerk=[Reply(fault=Fault("status", status=400))])
    turn = stack.chat("ledger").ask("What have I ordered?")
    assert turn.text.startswith("A100 and A101")
    assert json.loads(turn.of("tool_complete")[0]["output"]) == WHOLE


def test_a_short_form_that_fails_does_not_fail_the_call(stack):
    script(stack.model, clerk=[calls("misprint"), repeat])
    assert stack.chat("ledger").ask("What have I ordered?").text == "no orders here"
    assert "for_model of the tool misprint failed" in stack.logs()


def test_a_call_that_is_approved_after_its_turn_is_reported_in_short(stack):
    chat = stack.chat("ledger")
    script(stack.model, clerk=[calls("refund_all")])
    chat.send("Refund everything.")
    chat.wait_for("run_suspended")
    script(stack.model, clerk=["Noted."])
    turn = chat.ask("Any news?")
    decide(chat, chat.wait_for("approval_requested"))
    chat.wait_for("end", after=turn.end["seq"])
    assert '"result": "2 orders"' in last_request(stack.model, "clerk").last_user_text


@pytest.mark.chaos
def test_a_backtest_makes_the_candidates_short_form_from_the_recorded_result(stack, tmp_path):
    script(stack.model, clerk=[calls("list_orders"), repeat])
    (chat := stack.chat("ledger")).ask("What have I ordered?")
    tools = shutil.copytree(TEAMS / "ledger", tmp_path / "ledger") / "tools.py"
    tools.write_text(tools.read_text().replace("len(orders.ids)", "orders.ids[-1]").replace("A101", "never run"))

    def answers(*args):
        done = stack.moot("backtest", *args, "--json", f"--conversation={chat.id}", check=False)
        return [each["after"]["answer"] for each in json.loads(done.stdout)["differences"]]

    assert answers("--release=stable") == []
    assert answers("--release=next", f"--teams={tools.parent}") == ["A101 orders"]
