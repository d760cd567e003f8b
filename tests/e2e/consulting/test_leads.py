"""Leads, and telling the firm."""

import csv

from tests.e2e.consulting.tool_calls import error_of, order, result_of
from tests.support.consulting.scenarios import FACTS, ask
from tests.support.stack import wait_until

YES = "好的，请顾问联系我"


def leads(office, chat):
    return [each for each in office.stack.call("GET", "/v1/leads")["leads"] if each["userId"] == chat.user]


def waiting(office):
    return [each["waiting"] for each in office.stack.call("GET", "/v1/notifications")["channels"]]


def test_a_lead_needs_consent_and_a_way_to_reach_them(office):
    chat = office.chat()
    assert "consent" in error_of(chat, "record_lead", wechat="someone")
    assert "at least one" in error_of(chat, "record_lead", consent=YES, name="A")
    assert "whole number" in error_of(chat, "record_lead", consent=YES, phone="138")
    assert (leads(office, chat), chat.events("lead_recorded")) == ([], [])


def test_a_lead_is_listed_and_exported_with_profile_and_assessment(office, tmp_path):
    chat = office.chat()
    ask(chat, FACTS)
    result_of(chat, "record_lead", consent=YES, name="=1+1", phone="００８５２５５５００１００", note='a "b",\nc')
    result_of(chat, "record_lead", consent=YES, wechat="client_one")
    (lead,) = leads(office, chat)
    assert (lead["phone"], lead["wechat"], lead["profile"]["age"]) == ("0085255500100", "client_one", 29)
    assert lead["assessment"].startswith("符合已公布的申请条件：高才通B类")
    assert office.stack.request("GET", "/v1/leads", token=chat.token).status_code == 403
    assert "WeChat client_one" in office.stack.moot("leads").stdout

    office.stack.moot("leads", "--csv", sheet := tmp_path / "leads.csv")
    assert sheet.read_bytes() == office.stack.request("GET", "/v1/leads.csv").content
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        (row,) = (each for each in csv.DictReader(file) if each["userId"] == chat.user)
    assert (row["name"], row["phone"], row["note"]) == ("'=1+1", "'0085255500100", 'a "b",\nc')
    assert row["profile.bachelor_university"] == "浙江大学"

    office.stack.call("DELETE", "/v1/memory", token=chat.token)
    assert leads(office, chat)[0]["profile"] == {}


def test_the_firm_is_told_until_it_has_heard_even_if_the_gateway_dies(office):
    chat, inbox = office.chat(), office.inbox
    inbox.down |= {"webhook", "email"}
    result_of(chat, "record_lead", consent=YES, name="A\r\nBcc: other@example.com", email="client@example.com")
    wait_until(lambda: {name for name, text in inbox.turned_away if chat.id in text} == inbox.down, "two failures")
    assert [bool(count) for count in waiting(office)] == [True, True]
    office.stack.kill("gateway")
    inbox.down.clear()

    (mail,) = wait_until(lambda: inbox.mails_about(chat), "the email")
    assert (mail["Subject"], mail["To"], mail["Bcc"]) == ("[consulting] New lead", "staff@firm.example", None)
    assert f"consent: {YES}" in mail.get_content()
    (hook,) = wait_until(lambda: inbox.webhooks_about(chat), "the webhook")
    assert (hook["id"], hook["lead"]["email"]) == (chat.events("lead_recorded")[0]["id"], "client@example.com")
    wait_until(lambda: not any(waiting(office)), "every delivery")


def test_a_request_for_a_person_is_told_and_staff_stepping_in_is_not(office):
    quiet, asking = office.chat(), office.chat()
    office.stack.call("POST", f"{quiet.path}/handover/take")
    asking.ask(order("request_human", reason="Their visa expires soon."))
    (hook,) = wait_until(lambda: office.inbox.webhooks_about(asking), "the webhook")
    assert (hook["type"], hook["event"]["reason"]) == ("handover_requested", "Their visa expires soon.")
    wait_until(lambda: not any(waiting(office)), "every delivery")
    assert office.inbox.webhooks_about(quiet) == []


def test_an_approval_is_told_only_if_it_is_the_firms_to_give(office):
    users, firms = office.stack.chat("workshop"), office.stack.chat("workshop")
    for chat, tool in ((users, "subscribe"), (firms, "refund")):
        chat.send(order(tool, label="order 7"))
        chat.wait_for("approval_requested")
    (mail,) = wait_until(lambda: office.inbox.mails_about(firms), "the email")
    assert 'toolName: refund\ninput: {"label": "order 7"}' in mail.get_content().replace("\r", "")
    wait_until(lambda: not any(waiting(office)), "every delivery")
    assert [len(office.inbox.webhooks_about(chat)) for chat in (users, firms)] == [0, 1]
