"""The paid assessment, through Stripe's SDK and a stand-in for its API."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.e2e.consulting.tool_calls import error_of, order, result_of
from tests.support.consulting.office import context_block
from tests.support.stack import wait_until

LINK = "create_payment_link"


def link(office, chat):
    return office.stripe.session_at(result_of(chat, LINK)["url"])


def tell(office, *event, **options):
    return office.stack.request("POST", "/v1/payments/stripe", token=None, **office.stripe.event(*event, **options))


def payments(office, chat):
    return [each for each in office.stack.call("GET", "/v1/payments")["payments"] if each["userId"] == chat.user]


def test_the_price_is_the_firms_and_a_model_cannot_give_one(office):
    chat = office.chat()
    assert "amount" in error_of(chat, LINK, amount=1)
    assert office.stripe.keys == []
    form = link(office, chat)["form"]
    price = {name: form[f"line_items[0][price_data][{name}]"] for name in ("currency", "unit_amount")}
    assert price == {"currency": "hkd", "unit_amount": "150000"}
    assert [form[f"allowed_payment_method_types[{n}]"] for n in range(3)] == ["card", "alipay", "wechat_pay"]


def test_a_lost_answer_is_asked_for_again_with_the_same_key(office):
    office.stripe.answers_to_lose, before = 1, len(office.stripe.sessions)
    link(office, office.chat())
    first, second = office.stripe.keys
    assert (first, len(office.stripe.sessions)) == (second, before + 1)


@pytest.mark.chaos
def test_a_coordinator_that_dies_while_stripe_answers_leaves_one_link(office):
    chat, before = office.chat(), len(office.stripe.sessions)
    office.stripe.together = 2
    sent = chat.send(order(LINK))
    wait_until(lambda: office.stripe.keys, "the request to Stripe")
    office.stack.kill("coordinator")
    (shown,) = chat.answer(sent).of("payment_link_created")
    assert (len(set(office.stripe.keys)), len(office.stripe.sessions)) == (1, before + 1)
    assert [each["url"] for each in payments(office, chat)] == [shown["url"]]


def test_two_conversations_that_ask_at_once_share_one_open_link(office):
    first, before = office.chat(), set(office.stripe.sessions)
    office.stripe.together = 2
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda chat: link(office, chat), [first, office.chat(first.user)])
    assert one is other
    made = [session["status"] for id, session in office.stripe.sessions.items() if id not in before]
    assert (sorted(made), one["status"]) == (["expired", "open"], "open")
    assert link(office, office.chat()) is not one


def test_an_expired_link_is_replaced(office):
    chat = office.chat()
    office.stripe.lifetime_s = 2
    old = link(office, chat)
    wait_until(lambda: payments(office, chat)[0]["status"] == "expired", "the link to expire")
    office.stripe.reset()
    assert link(office, chat) is not old


def test_a_failure_at_stripe_stores_nothing_and_does_not_show_the_key(office):
    chat = office.chat()
    office.stripe.refusing = True
    said = error_of(chat, LINK)
    assert "nobody was charged" in said
    assert office.stripe.key not in str(chat.events())
    assert payments(office, chat) == []


def test_a_payment_is_recorded_once_however_often_stripe_tells_of_it(office):
    chat = office.chat()
    session = link(office, chat)
    with ThreadPoolExecutor() as pool:
        assert {each.status_code for each in pool.map(lambda _: tell(office, session["id"]), range(4))} == {204}
    (paid,) = payments(office, chat)
    assert office.stack.call("POST", f"/v1/payments/{paid['paymentId']}/record")["by"] == "stripe"
    (recorded,) = chat.customer_events("payment_recorded")
    assert (recorded["amount"], recorded["currency"], paid["status"]) == (150000, "hkd", "paid")

    assert result_of(office.chat(chat.user), LINK)["status"] == "paid"
    assert "Paid HKD 1,500.00" in context_block(office.sent("coordinator")[0], "activity")
    (mail,) = wait_until(lambda: office.inbox.mails_about(chat), "the email")
    assert "amount: HKD 1,500.00" in mail.get_content()
    (hook,) = wait_until(lambda: office.inbox.webhooks_about(chat), "the webhook")
    assert hook["event"]["paymentId"] == paid["paymentId"]


def test_only_a_recent_signed_event_that_says_paid_records_a_payment(office):
    chat = office.chat()
    id = link(office, chat)["id"]
    assert tell(office, id, secret="whsec_another").status_code == 400
    assert tell(office, id, age_s=3600).status_code == 400
    assert office.stack.request("POST", "/v1/payments/stripe", token=None, json={}).status_code == 400
    assert tell(office, id, status="unpaid").status_code == 204
    assert tell(office, id, "checkout.session.expired").status_code == 204
    assert tell(office, "cs_of_another_shop").status_code == 204
    assert chat.events("payment_recorded") == []
    assert tell(office, id, "checkout.session.async_payment_succeeded").status_code == 204
    assert len(chat.events("payment_recorded")) == 1


def test_a_payment_that_arrives_during_a_turn_is_recorded_and_the_turn_ends(office):
    chat = office.chat()
    session = link(office, chat)
    sent = chat.send("请逐一详细介绍")
    chat.wait_for("text", after=sent["seq"])
    assert tell(office, session["id"]).status_code == 204
    chat.cancel()
    assert chat.answer(sent).end["reason"] == "cancelled"
    assert '"paid"' in chat.ask(order(LINK)).text


def test_the_operator_records_money_that_came_another_way_and_the_link_closes(office):
    chat = office.chat()
    session = link(office, chat)
    (unpaid,) = payments(office, chat)
    refused = office.stack.request("POST", f"/v1/payments/{unpaid['paymentId']}/record", token=chat.token)
    assert refused.status_code == 403
    sale = (chat.id, "--product", "深度评估", "--amount", "1,200", "--currency", "HKD")
    paid = office.stack.moot_json("payments", "record", *sale)
    assert paid == office.stack.moot_json("payments", "record", *sale)
    assert [each["amount"] for each in chat.events("payment_recorded")] == [120000]
    assert session["status"] == "expired"
    assert "HKD 1,200.00" in office.stack.moot("payments").stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["pay_unknown"], "there is no payment"),
        (["c", "--product", "P", "--amount", "1.005", "--currency", "HKD"], "1.005"),
    ],
)
def test_a_mistyped_payment_is_refused_with_its_cause(office, arguments, named):
    assert named in office.stack.moot_error("payments", "record", *arguments)


def test_stripe_is_asked_to_try_again_for_a_link_of_ours_that_the_log_has_lost(office):
    office.stripe.sessions["cs_lost"] = {"url": "", "form": {"client_reference_id": f"pay_{'0' * 20}"}}
    response = tell(office, "cs_lost")
    del office.stripe.sessions["cs_lost"]
    assert (response.status_code, "was the log lost" in response.json()["detail"]) == (503, True)


def test_without_a_public_address_a_payer_is_sent_back_to_this_stack(office):
    assert link(office, office.chat())["form"]["success_url"] == office.stack.url


def test_a_link_that_was_paid_before_its_webhook_came_is_one_payment(office):
    chat = office.chat()
    office.stripe.pay(session := link(office, chat))
    paid = office.stack.call("POST", f"/v1/payments/{payments(office, chat)[0]['paymentId']}/record")
    assert (paid["by"], paid.get("closeProblem")) == ("stripe", None)
    assert tell(office, session["id"]).status_code == 204
    assert len(chat.events("payment_recorded")) == len(payments(office, chat)) == 1


def test_another_sum_for_a_product_that_is_paid_is_recorded_only_as_a_second_payment(office):
    chat = office.chat()
    tell(office, link(office, chat)["id"])
    sale = ("payments", "record", chat.id, "--product", "深度评估", "--amount", "1500", "--currency", "HKD")
    assert "already paid HKD 1,500.00" in office.stack.moot_error(*sale)
    second = office.stack.moot_json(*sale, "--again")
    assert [each.get("repeats") for each in chat.events("payment_recorded")] == [None, second["repeats"]]
    assert second["repeats"] == payments(office, chat)[1]["paymentId"]


def test_money_through_a_link_whose_conversation_was_deleted_still_leaves_a_trace(office):
    chat = office.chat()
    session, other = link(office, chat), office.chat(chat.user)
    office.stripe.refusing_to_close = True
    office.stack.call("POST", f"/v1/payments/{payments(office, chat)[0]['paymentId']}/record")
    assert office.stack.request("DELETE", chat.path, token=chat.token).status_code == 204
    assert tell(office, session["id"]).status_code == 204
    assert [(each["by"], "repeats" in each) for each in other.events("payment_recorded")] == [("stripe", True)]
