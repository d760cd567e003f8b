"""A client's record, what staff add to it, and renewal reminders."""

import csv
import io
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.e2e.consulting.clients import YES, in_days, path_of, record_of, remember, remind_now, staff
from tests.e2e.consulting.tool_calls import error_of, result_of
from tests.support.consulting.office import context_block
from tests.support.gateway import named_token
from tests.support.model_server import Fault, Reply
from tests.support.stack import wait_until
from tests.support.stack_chat import Chat


def change(chat, **fields):
    return chat.stack.call("PATCH", path_of(chat), json=fields)


def name_of(office, user, **options):
    return office.stack.call("GET", "/v1/client-names", params={"userId": [user, "nobody"]}, **options)["names"]


def assess(chat, **facts):
    chat.stack.call("POST", f"{chat.path}/actions/assess_eligibility", token=chat.token, json=facts)


def test_a_name_comes_from_staff_or_the_lead_or_memory_or_the_channel(office):
    user, metadata = f"wa:852/{secrets.token_hex(4)} 陈%20", {"name": "Sunny 🌞", "phone": "+85255500100"}
    new = {"team": "consulting", "userId": user, "metadata": metadata}
    id = office.stack.call("POST", "/v1/conversations", json=new)["conversationId"]
    chat = Chat(office.stack, id, office.stack.customer(user)["token"], user)
    assert name_of(office, user) == {user: "Sunny 🌞"}
    remember(chat, key="preferred_name", value="陈小姐")
    assert name_of(office, user) == {user: "陈小姐"}
    result_of(chat, "record_lead", consent=YES, name="陈大闻", phone="55500101")
    assert name_of(office, user) == {user: "陈大闻"}

    change(chat, name=" 陈大文 ", phone="５５５００１０２")
    result_of(chat, "record_lead", consent=YES, name="陈大闻", wechat="chan")
    assert record_of(chat).items() >= {"name": "陈大文", "phone": "55500102", "wechat": "chan"}.items()
    result_of(chat, "record_lead", consent=YES, phone="55500103")
    (lead,) = change(chat, wechat="")["leads"]
    assert (lead["name"], lead["phone"], lead.get("wechat")) == ("陈大文", "55500103", None)


def test_what_several_staff_write_at_once_is_all_kept_with_its_author_and_only_staff_see_it(office):
    application = named_token(office.stack, "service", teams=["consulting"])["token"]
    user = office.stack.customer()
    new = {"team": "consulting", "userId": user["userId"]}
    id = office.stack.call("POST", "/v1/conversations", token=application, json=new)["conversationId"]
    chat, people = Chat(office.stack, id, user["token"], user["userId"]), [staff(office) for _ in range(3)]
    plan = [{"owner": "Secret owner"}, {"status": "contacted"}, {"nextDate": "2031-02-03"}]

    def work(person, fields):
        name, token = person
        office.stack.call("PATCH", path_of(chat), token=token, json=fields)
        for _ in range(2):
            note = {"text": f"Secret of {name}", "noteId": "same"}
            office.stack.call("POST", f"{path_of(chat)}/notes", token=token, json=note)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, people, plan))
    record = record_of(chat)
    assert sorted((each["by"], each["text"]) for each in record["notes"]) == sorted(
        (name, f"Secret of {name}") for name, _ in people
    )
    assert {each["by"] for each in record["changes"]} == {name for name, _ in people}
    assert record["leads"][0].items() >= (plan[0] | plan[1] | plan[2] | {"consent": ""}).items()

    chat.ask("你好")
    assert "Secret" not in str([each.body for each in office.relay.requests])
    for token in (chat.token, application):
        for path in (chat.path, f"{chat.path}/events", "/v1/memory"):
            assert "Secret" not in office.stack.request("GET", path, token=token).text
        assert office.stack.request("GET", path_of(chat), token=token).status_code == 403

    assert office.stack.request("DELETE", f"{path_of(chat)}/notes/same").status_code == 404
    left = office.stack.call("DELETE", f"{path_of(chat)}/notes/same", token=people[0][1])["notes"]
    assert {each["by"] for each in left} == {name for name, _ in people[1:]}


def test_staff_of_one_team_see_only_that_teams_part_of_a_client(office):
    chat, (_, token) = office.chat(), staff(office, teams=["workshop"])
    assess(chat, age=31)
    change(chat, name="Private", owner="Ann")
    office.stack.call("POST", f"{path_of(chat)}/notes", json={"text": "Private"})
    for method, body in (("GET", None), ("PATCH", {"name": "X"})):
        assert office.stack.request(method, path_of(chat), token=token, json=body).status_code == 404
    office.stack.call("POST", "/v1/conversations", json={"team": "workshop", "userId": chat.user})
    seen = record_of(chat, token=token)
    assert [each["team"] for each in seen.pop("conversations")] == ["workshop"]
    assert {name for name, value in seen.items() if value} == {"userId"}
    assert name_of(office, chat.user, token=token) == {}
    note = {"text": "X", "team": "consulting"}
    assert office.stack.request("POST", f"{path_of(chat)}/notes", token=token, json=note).status_code == 404


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({}, "at least one"),
        ({"phone": "123"}, "7 digits"),
        ({"email": "a@b"}, "email"),
        ({"status": "hot"}, "status"),
        ({"nextDate": "2031-02-30"}, "nextDate"),
        ({"reminded": "reminder_1"}, "no reminder"),
    ],
)
def test_a_wrong_change_is_refused_with_its_cause(office, fields, named):
    chat = office.chat()
    assert named in office.stack.request("PATCH", path_of(chat), json=fields).json()["detail"]
    assert chat.events("client_changed") == []


def test_an_outdated_assessment_is_marked_for_staff_kept_from_the_model_and_deleted_with_a_fact(office):
    chat = office.chat()
    assess(chat, age=31, nationality="CN")
    assert "outdated" not in (first := record_of(chat)["assessment"])
    remember(chat, key="age", value=52, kind="profile")
    assert record_of(chat)["assessment"] == first | {"outdated": True}
    assert "assessment" not in office.memory(chat)
    (lead,) = change(chat, status="contacted")["leads"]
    assert (lead["assessmentOutdated"], lead.get("assessment")) == (True, None)
    office.stack.call("DELETE", "/v1/memory", token=chat.token, params={"key": "nationality"})
    assert "assessment" not in record_of(chat)


def test_the_sheet_has_headings_in_words_and_local_times(office):
    chat = office.chat()
    assess(chat, age=31, english_proficient=True)
    (lead,) = change(chat, name="陈", owner="=Ann", status="won", nextDate="2031-02-03")["leads"]
    query = {"language": "zh-Hant", "timezone": "Asia/Hong_Kong", "label": "age=年齡"}
    sheet = office.stack.request("GET", "/v1/leads.csv", params=query).content.decode("utf-8-sig")
    (row,) = (each for each in csv.DictReader(io.StringIO(sheet)) if each["客戶編號"] == chat.user)
    local = datetime.fromisoformat(lead["recordedAt"]).astimezone(ZoneInfo("Asia/Hong_Kong"))
    assert row["登記時間 (Asia/Hong_Kong)"] == f"{local:%Y-%m-%d %H:%M}"
    wanted = {"負責人": "'=Ann", "狀態": "已成交", "下次跟進": "2031-02-03", "年齡": "31", "English proficient": "是"}
    assert row.items() >= wanted.items()
    wrong = office.stack.request("GET", "/v1/leads.csv", params=query | {"timezone": "../Mars"})
    assert "no time zone" in wrong.json()["detail"]


def test_a_reminder_needs_consent_and_a_contact_and_is_replaced_or_withdrawn_from_any_conversation(office):
    chat, remind = office.chat(), "remind_of_renewal"
    assert "consent" in error_of(chat, remind, day=in_days(30), wechat="chan")
    assert "ask for a wechat" in error_of(chat, remind, consent=YES, day=in_days(30))
    assert "in the future" in error_of(chat, remind, consent=YES, day=in_days(-2), wechat="chan")
    assert "after the stay" in error_of(chat, remind, consent=YES, day=in_days(30), stay_ends=in_days(9), wechat="c")
    assert (record_of(chat)["reminders"], record_of(chat)["leads"]) == ([], [])

    result_of(chat, remind, consent=YES, day=in_days(30), wechat="chan")
    result_of(office.chat(chat.user), remind, consent=YES, day=(day := in_days(60)), stay_ends=(ends := in_days(150)))
    newer, older = (record := record_of(chat))["reminders"]
    assert (newer["status"], older["status"], record["leads"][0]["reminder"]) == ("scheduled", "withdrawn", newer)
    assert (newer["until"], newer["consent"], ends in newer["content"]) == (f"{day}T10:00:00+08:00", YES, True)
    assert result_of(chat, "cancel_reminder")["withdrawn"] == [day]
    assert {each["status"] for each in record_of(chat)["reminders"]} == {"withdrawn"}


def test_a_reminder_is_said_without_a_model_and_stays_due_until_staff_have_reached_the_client(office):
    chat = office.chat()
    office.model.script = lambda _: Reply(fault=Fault("status", 400))
    reminder = remind_now(chat)
    assert chat.wait_for("text")["content"] == reminder.content
    (mail,) = wait_until(lambda: office.inbox.mails_about(chat), "the email")
    assert "renewal reminder is due" in mail["Subject"]
    assert len(chat.events("reminder_due")) == 1
    assert record_of(chat)["leads"][0]["reminder"]["status"] == "due"
    record = change(chat, reminded=reminder.wait_id)
    assert (record["reminders"][0]["status"], record["leads"][0].get("reminder")) == ("followed_up", None)
    assert office.inbox.webhooks_about(chat) == []


def test_the_booking_link_is_given_to_the_model_and_offered_without_one(office):
    chat = office.chat()
    chat.ask("你好")
    assert "booking_url: https://firm.example/book" in context_block(office.sent("coordinator")[0], "firm")
    office.model.script = lambda _: Reply(fault=Fault("status", 400))
    for asked in ("我想預約諮詢", "Can I book a consultation?"):
        assert "<https://firm.example/book>" in chat.ask(asked).text
