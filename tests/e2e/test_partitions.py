"""A running stack grows from one partition to four."""

import json

from moot_contracts.subjects import partition_of
from tests.support.stack import TEAMS, Chat, wait_until
from tests.support.workshop import script


def one_in_each(stack, count=4):
    chats = {}
    while len(chats) < count:
        chat = stack.chat("workshop", "ann")
        chats[partition_of(chat.id)] = chat
    return chats


def test_a_running_stack_grows_and_old_and_new_conversations_go_on(new_stack, model):
    stack = new_stack(model, teams=[TEAMS / "workshop"])
    script(stack.model, lead=["Noted."])
    (old := stack.chat("workshop", "bob")).ask("Before")

    def keyed():
        bodies = ({"team": "workshop", "key": f"order-{number}"} for number in range(8))
        return [stack.call("POST", "/v1/conversations", json=each)["conversationId"] for each in bodies]

    named, cursor = keyed(), stack.call("GET", "/v1/events")["next"]
    assert stack.request("GET", "/v1/conversations/conv_1_p3/transcript").status_code == 404
    assert "Log partitions: 4\n" in stack.moot("status", env={"MOOT_LOG_PARTITIONS": "4"}).stdout
    lower = stack.moot("status", "--json", env={"MOOT_LOG_PARTITIONS": "2"})
    assert json.loads(lower.stdout)["partitions"] == 4
    assert "the log has 4, and never shrinks" in lower.stderr

    chats = one_in_each(stack)
    for chat in (old, *chats.values()):
        assert chat.ask("Where is the parcel?").text == "Noted."
    assert keyed() == named
    fork = stack.call("POST", f"{chats[3].path}/fork", json={"at": 1})["conversationId"]
    assert Chat(stack, fork, chats[3].token).ask("And now?").text == "Noted."

    ids = sorted(each.id for each in (old, *chats.values()))
    ends = stack.call("GET", "/v1/events", params={"after": cursor, "type": "end"})["events"]
    assert sorted(each["conversationId"] for each in ends) == sorted([*ids, fork])

    def found():
        listed = stack.call("GET", "/v1/conversations", params={"q": "parcel"})["conversations"]
        return sorted(each["conversationId"] for each in listed)

    wait_until(lambda: found() == ids, "the search to have every partition")
    stack.moot("erase", "ann", "--yes")
    exported = map(json.loads, stack.moot("export").stdout.splitlines())
    assert [each["conversationId"] for each in exported if each.get("content") == "Where is the parcel?"] == [old.id]
    assert "violation" not in stack.logs().lower()
