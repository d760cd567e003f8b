"""What of a conversation's log is sent to a chat app, and when."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from moot_channels.adapters.wechat import Adapter
from moot_channels.composing import compose
from moot_channels.ledger import Ledger
from moot_contracts import events as e

THEN = datetime(2031, 3, 4, tzinfo=UTC)
TURN = {"turn_id": "turn", "run_id": "turn"}
LINK = {"payment_id": "p", "product": "Review", "url": "https://pay.example/a", "amount": 150000, "currency": "hkd"}


def received(sent_at=THEN):
    who = {"contact_id": "w", "reply_to": "w", "language": "en"}
    return e.ChannelReceived(channel="wechat", message_id=str(sent_at), sent_at=sent_at, **who)


def text(content, source="model"):
    return e.Text(content=content, agent_name="lead", source=source, **TURN)


def end(reason="completed"):
    return e.End(reason=reason, total_tokens=e.Tokens(), total_cost_usd=0, turns_used=1, agents_called=[], **TURN)


def ledger_of(*events):
    ledger = Ledger(Adapter.rules)
    for event in (received(), *events):
        event.seq = ledger.seq + 1
        ledger.apply(event)
    return ledger


def next_message(*events):
    return compose(ledger_of(*events).waiting, Adapter.rules, "en", is_last=False)


def test_text_that_was_retracted_or_is_not_whole_is_not_sent():
    events = [text("Let me see. "), text("Wrong"), e.TextRetracted(from_seq=3, **TURN), text("Right.")]
    assert ledger_of(*events).waiting == []
    assert next_message(*events, end()).text == "[AI]\nLet me see. Right."


def test_a_reference_answer_and_an_error_are_not_labelled():
    error = e.Error(code="no_model", message="Sorry.", detail="for the operator", **TURN)
    assert next_message(text("By rule.", "reference"), error, end("error")).text == "By rule.\n\nSorry."


@pytest.mark.parametrize(
    ("answer", "sent"),
    [
        ("Here it is.", "[AI]\nHere it is.\n\nReview, HKD 1,500.00. Pay here:\nhttps://pay.example/a"),
        ("[Pay](https://pay.example/a)", "[AI]\nPay (https://pay.example/a)"),
    ],
)
def test_a_payment_link_follows_the_answer_unless_that_has_it(answer, sent):
    assert next_message(e.PaymentLinkCreated(**LINK, expires_at=THEN, **TURN), text(answer), end()).text == sent


def test_too_many_choices_for_buttons_are_numbered():
    def asking(count):
        schema = {"type": "string", "enum": [f"plan {chr(97 + n)}" for n in range(count)]}
        return next_message(
            text("Which?"), e.QuestionAsked(wait_id="q", question="Which?", answer_schema=schema, **TURN), end()
        )

    assert (asking(2).text, [*asking(2).buttons.values()]) == ("[AI]\nWhich?", ["plan a", "plan b"])
    assert asking(11).buttons is None
    assert asking(11).text.startswith("[AI]\nWhich?\n\nReply with a number:\n1. plan a\n")


def test_an_approval_that_ended_while_it_waited_is_not_asked():
    call = {"tool_name": "t", "tool_use_id": "u", "input": {}, "approver": "user", "expires_at": THEN}
    events = [e.ApprovalRequested(decision_id="d", **call, **TURN), e.RunSuspended(decision_ids=["d"], **TURN)]
    assert len(ledger_of(*events).waiting) == 1
    assert ledger_of(*events, e.ApprovalDecided(decision_id="d", verdict="expired")).waiting == []


def test_a_model_cannot_hide_a_links_address_in_an_approval_or_a_choice():
    link = "<a href='https://evil.example'>Pay</a>"
    call = {"tool_name": "t", "tool_use_id": "u", "input": {}, "approver": "user", "expires_at": THEN}
    schema = {"type": "string", "enum": [f"{link} {letter}" for letter in "abcdefghijk"]}
    for prompt in (
        e.ApprovalRequested(decision_id="d", question=f"Send {link}?", **call, **TURN),
        e.QuestionAsked(wait_id="q", question="Which?", answer_schema=schema, **TURN),
    ):
        sent = next_message(prompt, end()).text
        assert ("evil.example" in sent, "<a" in sent) == (True, False)


def test_the_window_runs_from_the_clients_latest_message_by_the_platforms_clock():
    ledger = ledger_of(received(THEN - timedelta(hours=30)))
    assert ledger.why_closed(THEN + timedelta(hours=47, minutes=59)) is None
    assert ledger.why_closed(THEN + timedelta(hours=48)) == "outside_window"


def test_no_adapter_is_loaded_until_a_channel_is_set_up():
    code = "import sys, moot_channels.job, moot_channels.routes as r; r.open_channels(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name.removeprefix("moot_channels.") for name in loaded if name.startswith("moot_channels.")}
    assert ours == {"adapter", "job", "routes", "settings"}
