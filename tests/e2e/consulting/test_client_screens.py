"""Clients, leads, payments and reminders in Chromium."""

import csv
import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.e2e.consulting.clients import YES, in_days, path_of, record_of, remind_now, staff
from tests.e2e.consulting.test_payments import link, payments, tell
from tests.e2e.consulting.tool_calls import order, result_of
from tests.support.browser import button, chat_of, open_chat, open_console, overflows
from tests.support.stack import wait_until
from tests.web.conftest import browser, new_page, page  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def named(office):
    """Makes a client, whose name no other test's has."""

    def make(user=None, **fields):
        chat = office.chat(user)
        chat.name = f"<b>陈</b> {secrets.token_hex(3)}"
        office.stack.call("PATCH", path_of(chat), json={"name": chat.name, **fields})
        return chat

    return make


def rows_of(page, table, chat):
    return page.get_by_role("table", name=table).get_by_role("row").filter(has_text=chat.name)


def press(within, label):
    """By key, since these pages poll, and a click does nothing on a button that has just moved."""
    expect(button(within, label)).to_be_enabled()
    button(within, label).press("Enter")


def confirm(page, within, label):
    press(within, label)
    press(page.get_by_role("dialog"), label)


def visitor(page, office):
    open_chat(page, office.stack, "consulting")
    page.get_by_role("textbox", name="Message").fill("你好")
    page.get_by_role("textbox", name="Message").press("Enter")
    expect(page.get_by_role("article", name="AI assistant")).to_be_visible()
    (chat := chat_of(page, office.stack)).wait_for("end")
    return chat


def test_two_staff_edit_one_client_and_neither_loses_anything(office, new_page, named):
    chat = named(f"auth|a/b+c %2F {secrets.token_hex(3)}", status="new")
    (ann, first), (bob, second) = [(name, (new_page(), token)) for name, token in (staff(office), staff(office))]
    for each, token in (first, second):
        open_console(each, office.stack, "leads", token)
        each.get_by_role("table", name="Leads").get_by_role("link", name=chat.name).click()
        expect(each.get_by_role("heading", level=1)).to_have_text(chat.name)
    first, second = first[0], second[0]
    first.get_by_label("Owner").fill(ann)
    second.get_by_label("Status").select_option("qualified")
    for each, note in ((first, "2*1500\nor 3*1200"), (second, "Called twice")):
        each.get_by_role("textbox", name="Note").fill(note)
        press(each.get_by_role("form", name="Follow-up"), "Save")
        expect(each.get_by_text("Saved", exact=True)).to_be_visible()
    first.reload()
    for each in (first, second):
        press(each, "Add note")
        expect(each.get_by_role("textbox", name="Note")).to_have_value("")
    history = second.get_by_role("region", name="Notes and changes").get_by_role("listitem")
    expect(history).to_contain_text([re.compile(f"{bob}.*Called twice"), re.compile(rf"{ann}.*2\*1500")])
    expect(second.get_by_label("Owner")).to_have_value(ann)
    expect(first.get_by_label("Status")).to_have_value("qualified")
    second.set_viewport_size({"width": 360, "height": 700})
    assert not overflows(second)


def test_the_list_shows_what_is_due_first_filters_and_exports_in_the_readers_words(office, new_page, named):
    page, (me, token) = new_page(timezone_id="Pacific/Auckland"), staff(office)
    late, reminded = named(owner=me, nextDate=in_days(-3), status="contacted"), named(owner=me)
    later, _ = named(owner=me, nextDate=in_days(9)), named(owner="Somebody else", nextDate=in_days(-9))
    remind_now(reminded)
    open_console(page, office.stack, "leads", token)
    names = page.get_by_role("table", name="Leads").get_by_role("link")
    page.get_by_label("Owner").select_option(label="Mine")
    expect(names).to_have_text([late.name, reminded.name, later.name])
    expect(rows_of(page, "Leads", late)).to_contain_text("Overdue")
    page.get_by_label("Sort").select_option("status")
    expect(names).to_have_text([reminded.name, later.name, late.name])
    button(page, "Due (2)").click()
    page.get_by_label("Status").select_option("new")
    expect(names).to_have_text([reminded.name])
    names.click()
    press(page, "I have reached them")
    expect(page.get_by_role("region", name="Renewal reminder")).to_contain_text("Followed up")
    page.go_back()
    expect(page.get_by_text("No lead fits these filters.")).to_be_visible()

    with page.expect_download() as download:
        press(page, "Export CSV")
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[:3] == ["Recorded (Pacific/Auckland)", "Name", "WeChat"]


def test_a_link_says_paid_in_each_conversation_that_showed_it(office, page):
    here = visitor(page, office)
    session = link(office, elsewhere := office.chat(here.user))
    here.ask(order("create_payment_link"))
    expect(page.get_by_role("link", name="Go to payment")).to_be_visible()
    tell(office, session["id"])
    expect(page.get_by_role("link", name="Go to payment")).to_be_hidden()
    expect(page.get_by_text("Paid", exact=True)).to_be_visible()
    assert [len(each.events("payment_recorded")) for each in (elsewhere, here)] == [1, 0]


def test_an_expired_row_cannot_be_recorded_once_the_product_is_paid(office, page, named):
    chat, office.stripe.lifetime_s = named(), 2
    link(office, chat)
    wait_until(lambda: payments(office, chat)[0]["status"] == "expired", "the link to expire")
    office.stripe.reset()
    session = link(office, chat)
    open_console(page, office.stack, "leads")
    expired = rows_of(page, "Payments", chat).filter(has_text="Expired")
    press(expired, "Record as paid")
    tell(office, session["id"])
    with page.expect_response("**/record") as answer:
        press(page.get_by_role("dialog"), "Record as paid")
    assert answer.value.status == 409
    expect(button(rows_of(page, "Payments", chat), "Record as paid")).to_have_count(0)
    assert len(chat.events("payment_recorded")) == 1


def test_a_link_that_stripe_leaves_open_is_shown_and_so_is_a_second_payment_through_it(office, page, named):
    careful, twice = named(), named()
    sessions = [link(office, each) for each in (careful, twice)]
    office.stripe.refusing_to_close = True
    open_console(page, office.stack, "leads")
    for chat in (careful, twice):
        confirm(page, row := rows_of(page, "Payments", chat), "Record as paid")
        expect(row).to_contain_text(re.compile("can still take money.*Stripe did not close it"))
    office.stripe.refusing_to_close = False
    office.stripe.pay(sessions[1])
    for _ in range(2):
        assert tell(office, sessions[1]["id"]).status_code == 204
    press(rows_of(page, "Payments", careful), "Close the link")
    expect(page.get_by_text("can still take money")).to_have_count(0)
    assert sessions[0]["status"] == "expired"
    expect(rows_of(page, "Payments", twice)).to_contain_text(["Second payment", "Recorded by operator"])
    wait_until(lambda: any("Second payment" in each["Subject"] for each in office.inbox.mails_about(twice)), "the mail")


def test_a_refused_notification_is_shown_and_tried_again_only_when_staff_ask(office, page):
    chat, inbox = office.chat(), office.inbox
    inbox.refusing |= {"webhook", "email"}
    result_of(chat, "record_lead", consent=YES, wechat="chan")
    wait_until(lambda: len(chat.events("notification_refused")) == 2, "both refusals")
    wait_until(
        lambda: not any(each["waiting"] for each in office.stack.call("GET", "/v1/notifications")["channels"]), "rest"
    )
    assert sorted(name for name, text in inbox.turned_away if chat.id in text) == ["email", "webhook"]
    inbox.refusing.clear()
    open_console(page, office.stack, "leads")
    expect(page.get_by_text("Email: it answered 554 Message refused")).to_be_visible()
    press(page, "Send again")
    expect(button(page, "Send again")).to_be_hidden()
    (hook,) = wait_until(lambda: inbox.webhooks_about(chat), "the webhook")
    assert hook["id"] == chat.events("lead_recorded")[0]["id"]
    assert len(wait_until(lambda: inbox.mails_about(chat), "the email")) == 1


def test_a_visitor_asks_for_a_reminder_after_the_form_and_withdraws_it(office, page):
    chat = visitor(page, office)
    stay = {"current_visa": "ttps", "visa_expiry_date": in_days(400)}
    form = office.stack.call("POST", f"{chat.path}/actions/assess_eligibility", token=chat.token, json=stay)
    card = page.get_by_role("region", name="Renewal reminder")
    card.get_by_role("button", name="Remind me on").click()
    card.get_by_role("textbox", name="Phone").fill("5550 0100")
    press(card, "Agree and set the reminder")
    expect(card).to_contain_text("We will remind you on")
    (lead,) = record_of(chat)["leads"]
    assert (lead["phone"], lead["reminder"]["until"][:10]) == ("5550 0100", form["output"]["stay"]["renewal_opens"])
    assert "The firm may contact me" in lead["reminder"]["consent"]
    press(card, "Cancel the reminder")
    expect(card).to_contain_text("The reminder is cancelled.")
    assert record_of(chat)["reminders"][0]["status"] == "withdrawn"
