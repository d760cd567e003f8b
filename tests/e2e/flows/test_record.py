"""Fork, backtest, export and erase, on flows."""

import json
import shutil

import pytest

from tests.e2e.test_backtest import backtest
from tests.support.flows import EVERYTHING, MONDAY, last_turn, open_waits, reply, signal
from tests.support.mode_script import calls
from tests.support.record import files_holding
from tests.support.stack import TEAMS, Chat
from tests.support.workshop import labels


def until_it_waits_for_the_parcel(chat):
    chat.ask("everything")
    reply(chat, chat.wait_for("question_asked"), {"day": MONDAY})
    waiting = chat.wait_for("wait_started", signal="delivered")
    return chat.wait_for("end", after=waiting["seq"])


def test_a_fork_has_the_history_and_leaves_the_flow_to_the_original(stack, script):
    script(triage={"number": "A1"})
    end = until_it_waits_for_the_parcel(chat := stack.chat("flows"))
    for at in (chat.wait_for("tool_start", toolName="book")["seq"], chat.wait_for("wait_ended")["seq"], end["seq"]):
        fork = Chat(stack, stack.call("POST", f"{chat.path}/fork", json={"at": at})["conversationId"], chat.token)
        assert (open_waits(fork), [each["status"] for each in fork.events("flow_ended")]) == ([], ["cancelled"])
        assert (fork.ask("greet").text, labels(fork)) == ("Your name?", [])
    signal(chat, "delivered", {"by": "Ann"})
    assert last_turn(chat).end["output"] == EVERYTHING


def test_a_backtest_replays_a_flows_turns_and_fails_code_that_no_longer_fits(stack, script, tmp_path):
    script(triage={"number": "A1"}, clerk=[calls(("ask_user", {"question": "Which?"})), "Done."])
    until_it_waits_for_the_parcel(chat := stack.chat("flows"))
    signal(chat, "delivered", {"by": "Ann"})
    last_turn(chat)
    (other := stack.chat("flows")).send("delegated")
    other.wait_for("run_suspended", runId=lambda run: run.startswith("turn"))
    reply(other, other.wait_for("question_asked"), "That one.")
    last_turn(other)
    report = json.loads(backtest(stack, "--release=stable", "--json", chats=[chat, other]).stdout)
    assert (report["passed"], report["differences"], report["turns"] >= 3) == (True, [], True)
    assert labels(chat) == [f"book A1 {MONDAY}"]

    tools = shutil.copytree(TEAMS / "flows", tmp_path / "flows") / "tools.py"
    tools.write_text(tools.read_text().replace("Which day?", "Which week?"))
    report = json.loads(backtest(stack, "--release=v2", f"--teams={tools.parent}", "--json", chats=[chat]).stdout)
    assert (report["passed"], report["differences"][-1]["after"]["errors"]) == (False, ["flow_changed"])


@pytest.mark.chaos
def test_a_waiting_flow_is_exported_and_outlives_its_data_folder_but_not_an_erasure(new_stack, tmp_path):
    stack = new_stack(teams=[TEAMS / "flows"], args=["--bundled=none"])
    (sleeper := stack.chat("flows")).ask("nap")
    (erased := stack.chat("flows")).ask("patient")
    signal(erased, "other", "marker-5c1f")
    assert "Your request is still under way" in erased.ask("Any news?").text
    assert files_holding("marker-5c1f", stack.data)
    stack.moot("erase", erased.user, "--yes")
    assert (signal(erased, "news").status_code, files_holding("marker-5c1f", stack.data)) == (404, [])
    stack.moot("export", "-o", backup := tmp_path / "backup.jsonl")

    stack.stop()
    shutil.rmtree(stack.data)
    stack.start()
    stack.moot("import", input=backup.read_text())
    assert [each["conversationId"] for each in stack.call("GET", "/v1/waits")["waits"]] == [sleeper.id]
    signal(sleeper, "go"), signal(sleeper, "go", "Awake.")
    assert last_turn(sleeper).text == "Awake."
