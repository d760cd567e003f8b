"""The rules of a hand-back that no stack is needed to see."""

import pytest

from moot_contracts import events as e
from moot_contracts.base import now
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.people import decide_approval, end_handover, take_handover
from moot_log.draft import Draft
from moot_log.state import State
from tests.unit.test_waits import in_a_turn


@pytest.mark.parametrize(("verdict", "runs"), [("approved", True), ("denied", False)])
def test_a_call_that_was_approved_just_before_a_takeover_runs_at_the_hand_back(verdict, runs):
    draft = in_a_turn()
    call = {"tool_name": "refund", "tool_use_id": "call", "input": {}}
    draft.add(e.ApprovalRequested(decision_id="d", approver="operator", expires_at=now(), **call), run_id=draft.turn.id)
    end_turn(draft, Ending(keep_approvals=True), "stable")
    decide_approval(draft, e.ApprovalDecided(decision_id="d", verdict=verdict), "stable")
    take_handover(draft, "ann", "stable")
    assert draft.state.turn is None
    end_handover(draft, "stable")
    assert (draft.state.turn is not None) == runs


@pytest.mark.parametrize(
    ("started", "left"),
    [
        ({"user_id": "visitor"}, ["unseen"]),
        ({"user_id": "token:shop"}, []),
        ({"user_id": "ann", "created_by": "token:shop"}, []),
        ({"user_id": "ann", "metadata": {"channel": "wechat"}}, []),
    ],
)
def test_only_a_visitors_unseen_reply_stays_in_the_inbox(started, left):
    (draft := Draft(State())).add(e.ConversationCreated(team="desk", **started))
    take_handover(draft, "ben", "stable")
    draft.add(e.HumanMessage(message_id="m", content="Hello", by="ben"))
    end_handover(draft, "stable")
    assert [each.kind for each in draft.state.unresolved] == left


def test_a_failed_delivery_leaves_the_inbox_by_itself_only_when_its_message_goes_out():
    draft, sent = Draft(State()), {"channel": "wechat", "delivery_id": "d"}

    def left_after(event):
        draft.add(event)
        return [each.failure.code for each in draft.state.unresolved]

    def failure(code, delivery_id):
        return e.DeliveryFailed(
            channel="wechat", delivery_id=delivery_id, message_seq=7, excerpt="Hello", code=code, reason=""
        )

    draft.add(failure("unavailable", "given up"))
    assert left_after(failure("refused", "given up")) == ["refused"]
    draft.add(failure("unavailable", "d"), failure("outside_window", None))
    assert len(left_after(e.DeliveryStarted(order=1, message_seqs=[7], template=True, **sent))) == 3
    assert len(left_after(e.DeliveryStarted(order=1, message_seqs=[7], cut_at=100, **sent))) == 3
    assert left_after(e.DeliveryStarted(order=1, message_seqs=[7], **sent)) == ["refused", "unavailable"]
    assert left_after(e.DeliveryAccepted(platform_id="p", **sent)) == ["refused"]


def test_the_inbox_keeps_the_last_ten_messages_that_came_past_a_limit():
    draft, who = Draft(State()), {"channel": "wechat", "contact_id": "w", "reply_to": "w", "language": "en"}
    for number, refused in enumerate([*["rate_limited"] * 11, "spending_limit", "no_longer_open"]):
        draft.add(e.ChannelReceived(message_id="m", sent_at=now(), refused=refused, content=str(number), **who))
    assert [each.text for each in draft.state.unresolved] == [*map(str, range(2, 12))]
