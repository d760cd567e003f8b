"""The console, in Chromium, against a real stack."""

import json
import re
import threading
import uuid

import pytest
from playwright.sync_api import expect

from tests.support import crew
from tests.support.browser import answer, button, chat_of, open_chat, open_console, overflows, say
from tests.support.gateway import named_token
from tests.support.model_server import Reply
from tests.support.workshop import calls, calls_of, labels, script


def confirm(page, within, name):
    button(within, name).click()
    button(page.get_by_role("dialog"), name).click()


def test_a_rollback_moves_the_next_turn_of_an_open_conversation(page, stack):
    script(stack.model)
    chat = stack.chat("workshop")
    open_console(page, stack, "releases")
    page.get_by_label("Target").fill("workshop")
    page.get_by_role("textbox", name="Releases").fill("alone")
    try:
        button(page, "Set route").click()
        target = page.get_by_text("workshop", exact=True)
        row = page.get_by_role("table", name="Routes").get_by_role("row").filter(has=target)
        expect(row.get_by_role("cell").nth(1)).to_have_text("alone 100%")
        expect(button(page, "Set route")).to_be_enabled()
        assert chat.ask("One").of("turn_start")[0]["release"] == "alone"
        with page.expect_response("**/v1/routes/rollback"):
            confirm(page, row, "Roll back")
        expect(row).to_contain_text("rolled back by")
        assert chat.ask("Two").of("turn_start")[0]["release"] == "stable"
    except BaseException:
        stack.request("POST", "/v1/routes/rollback", json={"target": "workshop"})
        raise


def test_a_conversation_is_found_taken_apart_rewound_and_forked(page, stack):
    script(stack.model, lead=[calls("invoke_alpha a"), "First answer."], alpha=[calls("look shelf"), "Seen."])
    chat, title = stack.chat("workshop"), f"Needle {uuid.uuid4().hex}"
    end = chat.ask(title).end
    stack.chat("workshop").ask("Haystack")
    open_console(page, stack, "conversations")
    page.get_by_role("searchbox").fill(title.lower())
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name=title).click()

    steps = page.get_by_role("table", name="Timeline").get_by_role("button")
    model = re.compile("claude")
    expect(steps).to_have_text(["Turn 1 · stable", model, "alpha", model, "look", model, model])
    cells = page.get_by_role("row").nth(1).get_by_role("cell")
    expect(cells.nth(-2)).to_have_text(f"{end['totalTokens']['input']:,} / {end['totalTokens']['output']:,}")
    cost = cells.last.inner_text()
    assert float(cost.removeprefix("$")) == round(end["totalCostUsd"], 4)
    steps.nth(5).click()
    page.get_by_label("As JSON").check()
    sent = json.loads(page.get_by_role("region", name="What the model was sent").locator("pre").inner_text())
    assert sent | {"stream": True} == calls_of(stack.model, "alpha")[1].request.body
    page.keyboard.press("Escape")

    script(stack.model, lead=["Second answer."])
    chat.ask("Again")
    expect(page.get_by_role("log")).to_contain_text("Second answer.")
    page.get_by_role("slider").fill(str(end["seq"]))
    expect(page.get_by_role("article")).to_contain_text([title, "First answer."])
    expect(page.get_by_role("article")).to_have_count(2)
    button(page, "Events").click()
    expect(page.get_by_role("list", name="Events").get_by_role("listitem")).to_have_count(end["seq"])

    button(page, f"Fork from event {end['seq']}").click()
    page.get_by_role("link", name="Continue as the user").click()
    script(stack.model, lead=["Another way."])
    say(page, "What if?")
    expect(page.get_by_role("article")).to_contain_text([title, "First answer.", "What if?", "Another way."])
    assert [message["content"] for message in chat.transcript()["messages"]][-1] == "Second answer."


def test_staff_approve_take_over_and_give_back_until_their_token_is_revoked(new_page, stack):
    admin, staff, customer = new_page(), new_page(viewport={"width": 390, "height": 800}), new_page()
    name = f"desk-{uuid.uuid4().hex[:8]}"
    open_console(admin, stack, "tokens")
    assert stack.token not in admin.url
    admin.get_by_label("Name").fill(name)
    button(admin, "Create token").click()
    open_console(staff, stack, "inbox", token=admin.get_by_role("status").locator("code").inner_text())
    assert staff.get_by_role("link", name="Releases").count() == 0

    script(stack.model, lead=[calls(f"refund {name}"), "Refunded."])
    open_chat(customer, stack, "workshop")
    say(customer, "Refund me")
    expect(customer.get_by_text("This needs approval from our staff")).to_be_visible()
    assert button(customer, "Approve").count() == 0
    button(staff.get_by_role("article").filter(has_text=name), "Approve").click()
    expect(answer(customer)).to_contain_text("Refunded.")
    chat = chat_of(customer, stack)
    assert labels(chat) == [name]
    assert name in chat.events("approval_decided")[0]["by"]

    button(customer, "Talk to a person").click()
    waiting = staff.get_by_role("article").filter(has=staff.locator(f"a[href$='{chat.id}']"))
    button(waiting, "Take over").click()
    staff.get_by_label("Your reply").fill("Hello from the desk")
    button(staff, "Send").click()
    expect(customer.get_by_role("article", name="Member of staff")).to_contain_text("Hello from the desk")
    assert not overflows(staff)
    button(staff, "Give back to the agents").click()
    expect(button(customer, "Talk to a person")).to_be_visible()

    confirm(admin, admin.get_by_role("row").filter(has_text=name), "Revoke")
    expect(button(staff, "Sign in")).to_be_visible()


def test_a_customers_token_opens_no_console(page, stack):
    page.goto(f"{stack.url}/console")
    page.get_by_label("Token").fill(stack.customer()["token"])
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("needs an admin or staff token")


def test_an_upload_is_searched_and_warned_of_when_it_is_old(page, stack):
    old = "---\nreview_after: 2020-01-01\n---\n## Parking\n\nThe zeppelin hangar opens at nine.\n"
    files = [
        {"name": "broken.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4 cut short"},
        {"name": "规则 #1.md", "mimeType": "text/markdown", "buffer": old.encode()},
    ]
    open_console(page, stack, "knowledge")
    page.get_by_label("Team").select_option("workshop")
    expect(page.get_by_text("This team has no documents.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("alert")).to_contain_text(["past the date for review", "broken.pdf was not added"])
    page.get_by_role("searchbox").fill("zeppelin")
    expect(page.get_by_role("article")).to_contain_text("opens at nine")
    confirm(page, page.get_by_role("row").filter(has_text="规则 #1.md"), "Remove")
    expect(page.get_by_text("This team has no documents.")).to_be_visible()


def test_every_teams_diagram_is_drawn_and_the_charts_show_a_turn(page, stack):
    stack.model.script = lambda _: Reply('Hi <work_state>{"currentStage": "haggling"}</work_state>')
    stack.chat("workshop").ask("Hello")
    open_console(page, stack)
    for team in {team["mode"]: team for team in stack.call("GET", "/v1/teams")["teams"]}.values():
        page.goto(f"{stack.url}/console#/teams/{team['name']}")
        expect(page.get_by_role("heading", name=team["name"])).to_be_visible()
        drawn = page.get_by_role("img", name="How the team's agents work together")
        assert drawn.evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
    page.get_by_role("link", name="Overview").click()
    page.get_by_label("Team").select_option("workshop")
    expect(page.get_by_role("figure", name="Conversations by stage")).to_contain_text("Haggling")
    expect(page.get_by_role("figure", name="Cost by day").locator(".recharts-bar-rectangle path").last).to_be_visible()


def test_a_crews_mail_is_a_bubble_each_beside_a_panel_of_its_agents(page, stack):
    hold = threading.Event()
    crew.script(
        stack.model,
        # Ben first, or Ada may ask before he exists.
        leader=[crew.hire("Ben", "Ada"), crew.call("wait_for_agents", "They are at work."), "All done."],
        ada=[crew.call("ask_other_agent", agent="ben", question="Is <b>x</b> & y right?"), "Ada's report."],
        ben=lambda seen: (
            crew.call("answer_other_agent", hold=hold, question_id=seen.question, answer="Yes.")
            if seen.question
            else "Ben's report."
        ),
    )
    open_console(page, stack, "teams/guild/chat")
    say(page, "Begin")
    panel = page.get_by_role("complementary", name="Agents")
    ada, ben = (panel.get_by_role("listitem").filter(has=page.get_by_text(name, exact=True)) for name in ("Ada", "Ben"))
    question = page.get_by_role("article", name="Mail from Ada").first
    expect(question).to_have_text(re.compile(r"Ada\s*hand\s*Ben\s*question.*\d\d:\d\d\s*Is <b>x</b> & y right\?$"))
    expect(ada).to_contain_text("ask_other_agent")
    expect(ben).to_contain_text("working")
    expect(button(page, "Stop")).to_be_visible()
    hold.set()
    expect(page.get_by_role("article")).to_contain_text(["Begin", "Work, Ada.", "Yes.", "Ada's report.", "All done."])
    expect(ada).to_contain_text("idle")
    expect(button(page, "Stop")).to_be_hidden()
    events = stack.call("GET", f"/v1/conversations/{page.url.rsplit('/', 1)[1]}/events")["events"]
    spent = sum(event["costUsd"] for event in crew.of(events, "task_end", agentId="ada"))
    assert 0 < float(re.search(r"\$([\d.]+)", ada.inner_text())[1]) == pytest.approx(spent, abs=0.0001)
    expect(page.get_by_role("article", name="You")).to_have_count(1)


def test_staff_take_over_from_a_colleague_and_a_reply_after_a_lost_answer_is_not_dropped(page, stack):
    chat = stack.chat("workshop")
    stack.call("POST", f"{chat.path}/handover/take", token=(colleague := named_token(stack, "staff"))["token"])
    open_console(page, stack, f"conversations/{chat.id}")
    expect(page.get_by_text(f"With {colleague['name']}")).to_be_visible()
    confirm(page, page, "Take over")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/handover/messages", lose_the_answer)
    page.get_by_label("Your reply").fill("First")
    for _ in range(2):
        with page.expect_event("requestfailed", lambda request: request.url.endswith("/messages")):
            button(page, "Send").click()
    page.unroute("**/handover/messages")
    page.get_by_label("Your reply").fill("Second")
    button(page, "Send").click()
    expect(page.get_by_label("Your reply")).to_be_empty()
    assert [event["content"] for event in chat.events("human_message")] == ["First", "Second"]
    stack.call("POST", f"{chat.path}/handover/return")
