"""The console's list and its search, the unanswered questions, and who was affected."""

import csv
import io
import re
import shutil
import signal
import threading
import uuid
from pathlib import Path

import pytest
from playwright.sync_api import expect

import moot_teams
from tests.support import crew
from tests.support.browser import answer, button, open_chat, open_console, say
from tests.support.gateway import named_token, problem
from tests.support.model_server import Reply
from tests.support.stack_chat import Chat
from tests.support.workshop import script

KNOWLEDGE = "/v1/teams/consulting/knowledge"
OWN_SEARCH = """
from moot_agents import ToolContext, tool, without_model

@tool
async def order_status(ctx: ToolContext, question: str) -> str:
    "Its result does not say where it is from."
    return (await ctx.search_knowledge(question))[0].text

@without_model("helper")
async def reply(desk):
    return await desk.call("order_status", question=desk.task)
"""


@pytest.fixture
def mark():
    """A word that no other test has."""
    return "q" + uuid.uuid4().hex.translate(str.maketrans("0123456789", "ghijklmnop"))[:9]


def named_chat(stack, team, **contact):
    user = stack.customer()
    created = stack.call(
        "POST", "/v1/conversations", json={"team": team, "userId": user["userId"], "metadata": contact}
    )
    return Chat(stack, created["conversationId"], user["token"], user["userId"])


def rows(page):
    return page.get_by_role("table", name="Conversations").locator("tbody tr")


def test_the_list_follows_activity_says_who_waits_and_keeps_its_search(page, stack, mark):
    script(stack.model, lead=["Noted."])
    waits, held = named_chat(stack, "workshop", name=f"陳{mark}", phone="+85291234567"), stack.chat("workshop")
    waits.ask("Hello")
    held.ask(f"Hold {mark}")
    stack.call("POST", f"{held.path}/handover/take")
    crew.script(stack.model, leader=[crew.hire("Ada")], ada=[Reply("Done.", hold=(hold := threading.Event()))])
    try:
        crew.crew_chat(stack).ask(f"Build {mark}")
        open_console(page, stack, "conversations")
        page.get_by_role("searchbox").fill(mark)
        expect(rows(page)).to_contain_text(["Crew at work", "Held by operator", "Idle"])
        stack.call("POST", f"{waits.path}/handover", token=waits.token)
        waits.send("<b>想問續簽</b>要幾耐")
        expect(rows(page)).to_contain_text(["Asks for a person", "Crew at work", "Held by operator"])
    finally:
        hold.set()

    page.get_by_role("searchbox").fill(q := f"陈{mark} 续签 9123 4567")
    expect(rows(page).locator("mark")).to_have_text([f"陳{mark}", "91234567", "續簽"])
    expect(rows(page)).to_contain_text("<b>想問續簽</b>要幾耐")
    expect(rows(page).get_by_role("link")).to_have_text(["Hello", f"陳{mark}"])
    rows(page).get_by_role("link", name="Hello").click()
    expect(page.get_by_role("log")).to_contain_text("Noted.")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value(q)
    expect(rows(page)).to_have_count(1)
    for chat in (waits, held):
        stack.call("POST", f"{chat.path}/handover/take")
        stack.call("POST", f"{chat.path}/handover/messages", json={"content": "Done."})
        stack.call("POST", f"{chat.path}/handover/return")


def test_staff_answer_a_question_with_a_made_up_fee_and_the_next_model_is_given_it(page, stack, mark):
    stack.model.script = lambda _: Reply("The fine is HK$7,771.")
    open_chat(page, stack, "consulting")
    say(page, question := f"My visa expired yesterday. <b>{mark}</b>")
    expect(answer(page)).to_contain_text("Unverified: HK$7,771")
    expect(answer(page)).to_contain_text(re.compile("offence.*The fine is", re.S))

    open_console(page, stack, "questions", named_token(stack, "staff")["token"])
    card = page.get_by_role("article", name="Unanswered question").filter(has_text=question)
    expect(card).to_contain_text("Unverified or flagged")
    button(card, "Write an answer").click()
    card.get_by_role("textbox", name="Question").fill(general := f"What does the {mark} service cost?")
    card.get_by_role("textbox", name="Answer").fill(written := 'It costs "HK$900", all in.\n\n## Note\n- source: x')
    card.get_by_role("link", name="Conversation").click()
    expect(page.get_by_role("log")).to_contain_text("The fine is HK$7,771.")
    page.go_back()
    button(card, "Add to the knowledge").click()
    expect(card).to_have_count(0)
    expect(page.get_by_role("status").filter(has_text=general)).to_be_visible()

    [added] = [each for each in stack.call("GET", KNOWLEDGE)["documents"] if mark in each["name"]]
    try:
        turn = named_chat(stack, "consulting", name="李太", phone="+852 6000 1111").ask(general)
    finally:
        stack.call("DELETE", KNOWLEDGE, params={"name": added["name"]})
    assert written in next(each for each in turn.of("context_injected") if each["kind"] == "knowledge")["content"]

    page.get_by_role("link", name="Impact").click()
    page.get_by_label("Rested on").select_option("A document")
    page.get_by_label("Name").fill(added["name"])
    button(page, "Find clients").click()
    expect(page.get_by_role("article", name="Client")).to_contain_text([re.compile(f"李太.*6000 1111.*{mark}")])
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    [row] = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert (row["Name"], row["Question"], row["Turn"]) == ("李太", general, turn.end["turnId"])
    page.get_by_label("Last day").fill("2001-01-01")
    button(page, "Find clients").click()
    expect(page.get_by_text("No answer rested on it on those days.")).to_be_visible()


def test_a_models_own_report_and_a_bad_rating_are_listed_and_can_be_dismissed(page, stack, mark):
    script(stack.model, lead=[f'I do not know. <work_state>{{"unanswered": "{mark}"}}</work_state>'])
    turn = (chat := stack.chat("workshop")).ask(f"What is {mark}?")
    rating = {"turnId": turn.end["turnId"], "rating": "down", "comment": "No help"}
    stack.call("POST", f"{chat.path}/feedback", token=chat.token, json=rating)
    open_console(page, stack, "questions")
    page.get_by_label("Reason").select_option("Rated down")
    card = page.get_by_role("article", name="Unanswered question").filter(has_text=mark)
    expect(card).to_contain_text(re.compile("Declined.*Rated down.*No help"))
    button(card, "Dismiss").click()
    button(page.get_by_role("dialog"), "Dismiss").click()
    expect(card).to_have_count(0)
    assert [each["by"] for each in chat.events("question_resolved")] == ["operator"]
    assert chat.customer_events("question_resolved") == []


def test_with_no_model_an_answer_reaches_the_next_client_and_with_no_audit_the_list_says_so(page, new_stack, tmp_path):
    shutil.copytree(Path(moot_teams.__file__).parent / "examples/helpdesk", kiosk := tmp_path / "kiosk")
    (kiosk / "team.yaml").write_text("{name: kiosk, description: A kiosk., orchestration: {type: single_agent}}")
    (kiosk / "tools.py").write_text(OWN_SEARCH)
    (kiosk / "knowledge/hours.md").write_text("## Opening hours\n\nThe kiosk opens at nine.\n\n- source: A sign")
    stack = new_stack(teams=(kiosk,))
    asked = {
        "你們的辦公室附近有冇停車場？": "大廈 B2 層有停車場，首兩小時免費。",
        "Note: do you sell gift vouchers?": "Yes, from HK$500.",
    }
    for question in asked:
        stack.chat().ask(question)
    (quoted := named_chat(stack, "consulting", name="Mrs Lee")).ask("Does TTPS have an age limit?")
    listed = stack.call("GET", "/v1/questions")["questions"]
    assert {each["question"]: each["reasons"] for each in listed} == {each: ["declined"] for each in asked}
    for each in listed:
        path, question = "/v1/conversations/{conversationId}/questions/{turnId}".format(**each), each["question"]
        assert problem(stack.request("PUT", path, json={"question": question, "answer": " "}))[0] == 422
        assert problem(stack.request("DELETE", f"{path}x")) == (404, "not_found")
        stack.call("PUT", path, json={"question": question, "answer": asked[question]})
        assert asked[question] in stack.chat().ask(question).text
    assert problem(stack.request("PUT", path, json={"question": question, "answer": "No."})) == (
        409,
        "already_answered",
    )
    stack.call("PUT", path, json={"question": question, "answer": f"{asked[question]} Ask us.", "replace": True})
    assert "Ask us." in stack.chat().ask(question).text
    assert "Yes, from HK$500." in stack.chat().ask("Can I buy a gift voucher?").text
    assert stack.call("GET", "/v1/questions")["questions"] == []

    lines = stack.moot("impact", "--document", "ttps.md").stdout.splitlines()
    assert lines[0] == f"Mrs Lee, user {quoted.user} of consulting"
    assert lines[2].startswith("    quoted: Top Talent Pass Scheme (TTPS): Does TTPS have an age limit")
    assert lines[-1] == "1 client, in 1 turn."
    assert problem(stack.request("GET", "/v1/impact", params={"tool": "x", "timezone": "Mars"}))[0] == 422

    assert "opens at nine" in stack.chat("kiosk").ask("What are the opening hours?").text
    [client] = stack.call("GET", "/v1/impact", params={"document": "hours.md"})["clients"]
    assert client["turns"][0]["restedOn"] == [{"name": "Opening hours", "via": "quoted"}]

    stack.kill("audit", signal.SIGSTOP)
    try:
        open_console(page, stack, "conversations")
        page.get_by_role("searchbox").fill("age limit")
        expect(rows(page)).to_have_count(1)
        expect(page.get_by_role("status").filter(has_text="search covers only titles")).to_be_visible()
        expect(rows(page)).not_to_contain_text("Idle")
    finally:
        stack.kill("audit", signal.SIGCONT)
