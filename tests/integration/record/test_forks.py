import pytest

from moot_audit.comparison import verify
from moot_bus import streams
from moot_bus.errors import Refused
from moot_contracts import events as e
from moot_contracts.subjects import SANDBOX, conversation, key_of
from moot_log.decisions.people import cancel_turn, decide_approval, request_handover
from moot_log.fold import fold
from moot_log.forks import fork
from tests.support.record import approval, model_call


def without_ids(events):
    return [{name: value for name, value in event.items() if name not in ("id", "conversationId")} for event in events]


async def test_a_fork_at_any_point_copies_that_far_and_leaves_nothing_to_be_done(record):
    key = await record.create()
    paying = e.ToolStart(tool_name="pay", tool_use_id="t0", input={}, idempotent=False)
    await record.turn(key, "pay", *model_call(), paying, e.LeadRecorded(consent="yes"))
    await record.begin(key, "refund", approval(), e.RunSuspended(decision_ids=["d1"]))
    await record.turn(key, "meanwhile")
    decision = e.ApprovalDecided(decision_id="d1", verdict="approved")
    await record.write(key, lambda draft: decide_approval(draft, decision, "stable"))
    await record.write(key, lambda draft: cancel_turn(draft, "ann", "stable"))
    await record.write(key, lambda draft: request_handover(draft, "ann", "help", 60))
    original = (await record.events())[key]

    for at in range(1, len(original) + 1):
        forked = await fork(record.log, key, at, "olive")
        events = [event async for event in record.log.read(forked)]
        assert without_ids(events[:at]) == without_ids(original[:at])
        assert (events[-1]["type"], events[-1]["fromConversationId"]) == ("conversation_forked", key)
        commits = record.bus.reader.read(streams.LOG, conversation(forked))
        assert {stored.subject.split(".")[3] async for stored in commits} == {"log"}
        async with record.log.open(forked) as handle:
            state = handle.state
        assert (state.user_id, state.turn, state.handover) == ("ann", None, None)
        assert all(each.decision for each in state.approvals.values())
        for unread in state.inbox:
            if unread.message_source == "decision":
                assert state.approvals[unread.message_id].decision.verdict == "cancelled"
    assert (await record.events())[key] == original
    assert len(await record.bus.table("conversations").rows(f"{key_of('ann')}.*")) == len(original) + 1


async def test_a_fork_has_files_of_its_own(record):
    key = await record.rich_conversation()
    forked = await fork(record.log, key, len((await record.events())[key]), "olive")
    [result] = [event async for event in record.log.read(forked) if event["type"] == "tool_complete"]
    assert result["outputBlob"].startswith(forked)
    assert await record.log.blobs.get(result["outputBlob"]) == b"all of hello"
    assert (await verify(record.copy)).ok


async def test_a_fork_of_what_does_not_exist_names_the_cause(record):
    key = await record.create()
    for source, at, cause in [(key, 0, "choose 1 to 1"), (key, 2, "choose 1 to 1"), ("*", 1, "no conversation")]:
        with pytest.raises(Refused, match=cause):
            await fork(record.log, source, at, "olive")


def test_a_sandbox_that_was_cut_short_is_one_all_the_same():
    state = fold([e.ConversationCreated(conversation_id=f"{SANDBOX}_1", user_id="ann", team="desk", seq=1)])
    assert (state.sandbox, state.run_tools) == (True, ())
