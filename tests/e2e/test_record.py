"""The record of real turns, through the commands and routes that an operator uses."""

import shutil

import pytest

from tests.support.record import files_holding
from tests.support.record_history import MARKER, make_history, picture
from tests.support.stack import Chat
from tests.support.workshop import calls, decide, labels, script


def test_a_fork_repeats_no_effect_and_the_figures_count_nothing_twice(stack):
    before = stack.call("GET", "/v1/stats", params={"team": "workshop"})["total"]
    script(stack.model, lead=[calls("act once"), "Done."])
    turn = (chat := stack.chat("workshop")).ask("do it")
    path, at = f"{chat.path}/fork", {"at": turn.of("tool_start")[0]["seq"]}
    for method, route in ("POST", path), ("GET", "/v1/stats"):
        assert stack.request(method, route, token=chat.token, json=at).status_code == 403
    assert "choose 1 to" in stack.request("POST", path, json={"at": 10_000}).json()["detail"]
    midway = Chat(stack, stack.call("POST", path, json=at)["conversationId"], chat.token)
    whole = Chat(stack, stack.moot("fork", chat.id, "--at", turn.end["seq"]).stdout.strip(), chat.token)
    assert whole.transcript()["messages"] == chat.transcript()["messages"]

    script(stack.model, lead=["Go on."])
    again = midway.ask("and now?")
    assert (again.text, labels(midway), labels(chat)) == ("Go on.", [], ["once"])
    assert [event["code"] for event in midway.events("tool_error")] == ["unknown"]

    after = stack.call("GET", "/v1/stats", params={"team": "workshop"})["total"]
    assert after["turns"] - before["turns"] == 2
    assert abs(after["costUsd"] - before["costUsd"] - turn.end["totalCostUsd"] - again.end["totalCostUsd"]) < 1e-8
    total = stack.moot("stats", "--team", "workshop", "--days", 2).stdout.splitlines()[1].split()
    assert total[0] == "Total"
    assert int(total[1].replace(",", "")) >= 2


@pytest.mark.chaos
def test_the_record_outlives_its_log_and_its_data_folder_but_not_an_erasure(new_stack, model, tmp_path):
    stack = new_stack(model)
    history = make_history(stack)
    ann, bob = history.ann, history.bob
    stack.call("POST", "/v1/teams/workshop/knowledge", params={"name": "a.txt"}, content=b"The sauna opens at nine.")
    stack.call("POST", "/v1/routes", json={"target": "consulting", "weights": {"solo": 1}})
    stack.moot("export", "-o", backup := tmp_path / "backup.jsonl")

    def conversations():
        listed = [
            (each["conversationId"], each["title"]) for each in stack.call("GET", "/v1/conversations")["conversations"]
        ]
        attachment = stack.request("GET", f"{ann.path}/attachments/{history.file}").content
        return listed, attachment, ann.events(), ann.transcript(), bob.transcript()["messages"]

    def the_rest():
        found = stack.call("GET", "/v1/teams/workshop/knowledge/search", params={"q": "sauna"})
        return (
            found["passages"][0]["text"],
            stack.call("GET", "/v1/memory", token=ann.token),
            stack.call("GET", "/v1/routes"),
        )

    def approve_and_go_on():
        asked, refunds = len(model.calls), labels(bob).count("order")
        request = bob.events("approval_requested")[-1]
        decide(bob, request)
        bob.wait_for("end", after=request["seq"])
        assert bob.transcript()["messages"][-1]["content"] == "Refunded."
        assert (labels(bob).count("order"), len(model.calls), labels(ann).count("once")) == (refunds + 1, asked + 1, 1)

    said, kept = conversations(), the_rest()
    assert said[1] == picture()

    stack.stop()
    shutil.rmtree(stack.data / "nats")
    stack.start()
    assert "moot audit restore" in stack.moot_error("audit", "verify")
    assert stack.moot_json("audit", "restore")["resumed"] == 1
    assert conversations() == said
    approve_and_go_on()

    stack.stop()
    shutil.rmtree(stack.data)
    stack.start()
    assert "Open work goes on in 1 conversation." in stack.moot("import", input=backup.read_text()).stdout
    assert (conversations(), the_rest()) == (said, kept)
    approve_and_go_on()

    stack.call("POST", f"{ann.path}/fork", json={"at": 5})
    assert "--yes" in stack.moot("erase", "ann", check=False).stderr
    assert files_holding(MARKER, stack.data)
    assert stack.moot_json("erase", "ann", "--yes")["conversations"] == 2
    assert files_holding(MARKER, stack.data) == []
    assert stack.moot_json("rebuild")["facts"] == 1
    assert files_holding(MARKER, stack.data) == []
    assert MARKER not in stack.logs()
    assert stack.request("GET", ann.path).status_code == 404
    assert [each["conversationId"] for each in stack.call("GET", "/v1/conversations")["conversations"]] == [bob.id]
    assert stack.moot_json("audit", "verify")["ok"]
