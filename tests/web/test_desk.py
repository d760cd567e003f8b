"""The console as staff use it through a day, in Chromium."""

import re
import threading
import uuid

from playwright.sync_api import expect

from tests.support import crew
from tests.support.browser import alert, button, open_console, overflows, say
from tests.support.gateway import named_token
from tests.support.workshop import calls, labels, script


def card_of(page, chat):
    return page.get_by_role("article").filter(has=page.locator(f"a[href$='{chat.id}']"))


def badge(page):
    return int(found[1]) if (found := re.match(r"\((\d+)\)", page.title())) else 0


def test_a_missed_client_and_a_new_message_raise_the_badge_until_they_are_dealt_with(page, stack):
    script(stack.model)
    missed, held = stack.chat("frontdesk"), stack.chat("frontdesk")
    me = named_token(stack, "staff", teams=["frontdesk"])["token"]
    stack.call("POST", f"{missed.path}/handover", token=missed.token)
    stack.call("POST", f"{held.path}/handover/take", token=me)
    missed.wait_for("handover_ended")
    open_console(page, stack, "inbox", token=me)
    expect(card_of(page, missed)).to_contain_text(f"Visitor {missed.user[5:11]} · Missed")
    expect(page).to_have_title(re.compile(r"^\(\d+\)"))
    expect(card_of(page, held)).to_be_visible()
    before = badge(page)
    # One that is held, and owes no answer, does not push a missed client down.
    assert card_of(page, missed).bounding_box()["y"] < card_of(page, held).bounding_box()["y"]

    sent = held.send("Are you still there?")
    page.evaluate("""() => {
        Object.defineProperty(document, "visibilityState", { value: "hidden" });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    expect(page).to_have_title(f"({before + 1}) Moot console")
    expect(card_of(page, held)).to_contain_text(re.compile("Are you still there.*1 unanswered"))
    button(card_of(page, missed), "Mark as dealt with").click()
    expect(card_of(page, missed)).to_have_count(0)
    expect(page.get_by_role("link", name=f"Inbox {before}")).to_be_visible()
    stack.call("POST", f"{held.path}/handover/return")
    held.answer(sent)


def test_a_colleague_who_came_first_is_not_displaced_without_a_warning(page, stack):
    chat, colleague = stack.chat("workshop"), named_token(stack, "staff")
    open_console(page, stack, f"conversations/{chat.id}")

    def overtake(route):
        stack.call("POST", f"{chat.path}/handover/take", token=colleague["token"])
        route.continue_()

    page.route("**/handover/take", overtake, times=1)
    button(page, "Take over").click()
    expect(alert(page, "A colleague has just taken")).to_be_visible()
    expect(page.get_by_text(f"With {colleague['name']}")).to_be_visible()
    button(page, "Take over").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{colleague['name']} has this conversation")
    assert [each["by"] for each in chat.events("handover_taken")] == [colleague["name"]]
    stack.call("POST", f"{chat.path}/handover/return")


def test_a_draft_outlives_the_slider_a_screen_and_a_send_and_an_approval_says_that_it_waits(page, stack):
    script(stack.model, lead=[calls("refund a"), "Done."])
    (chat := stack.chat("workshop")).send("Refund me")
    chat.wait_for("run_suspended")
    stack.call("POST", f"{chat.path}/handover/take")
    open_console(page, stack, f"conversations/{chat.id}")
    reply = page.get_by_label("Your reply")
    reply.fill("First")
    page.get_by_role("slider").fill("1")
    button(page, "Go live").click()
    page.get_by_role("link", name="Inbox").click()
    expect(card_of(page, chat).first).to_contain_text("it runs when the conversation is given back")
    page.go_back()
    expect(reply).to_have_value("First")

    def type_on(route):
        reply.fill("First and more")
        route.continue_()

    page.route("**/handover/messages", type_on)
    button(page, "Send").click()
    expect(reply).to_have_value("and more")
    assert [each["content"] for each in chat.events("human_message")] == ["First"]

    button(page, "Approve").click()
    expect(waits := page.get_by_text("It will be carried out when the AI assistant is back.")).to_be_visible()
    script(stack.model)
    button(page, "Give back to the agents").click()
    expect(waits).to_be_hidden()
    chat.wait_for("end", after=chat.wait_for("handover_ended")["seq"])
    assert labels(chat) == ["a"]
    button(page, "Sign out").click()
    assert "and more" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_revoked_holders_client_waits_again_and_their_work_is_kept_for_them_alone(page, stack):
    chat, leaving = stack.chat("workshop"), named_token(stack, "staff")
    stack.call("POST", f"{chat.path}/handover/take", token=leaving["token"])
    open_console(page, stack, "conversations", leaving["token"])
    page.get_by_role("searchbox").fill("Mrs Chan")
    stack.call("DELETE", f"/v1/named-tokens/{leaving['name']}")
    expect(button(page, "Sign in")).to_be_visible()
    renewed = stack.call("POST", "/v1/named-tokens", json={"name": leaving["name"], "role": "staff"})
    open_console(page, stack, "conversations", renewed["token"])
    expect(page.get_by_role("searchbox")).to_have_value("Mrs Chan")

    open_console(page, stack, "conversations")
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.get_by_role("link", name="Inbox").click()
    expect(card_of(page, chat)).to_contain_text(f"{leaving['name']} held it")
    stack.call("POST", f"{chat.path}/handover/return")


def test_live_is_shown_only_while_the_server_is_connected(page, stack):
    chat = stack.chat("workshop")
    page.route(
        "**/events?after=1", lambda route: route.fulfill(content_type="text/event-stream", body=":\n\n"), times=1
    )
    stalled = []
    page.route("**/v1/inbox", lambda route: route.abort())
    page.context.route("**/events?after=1", stalled.append)
    with page.expect_event("requestfinished", lambda request: request.url.endswith("after=1")):
        open_console(page, stack, f"conversations/{chat.id}")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    expect(button(page, "Not connected")).to_be_visible()
    page.context.unroute("**/events?after=1")
    expect(button(page, "Live")).to_be_visible()


def test_a_working_crews_page_stops_it_and_leads_back_to_a_chat_that_follows_its_address(page, stack):
    hold = threading.Event()
    crew.script(stack.model, leader=[crew.hire("Ada"), "She is at work."], ada=[crew.call("list_agents", hold=hold)])
    open_console(page, stack, "teams/guild/chat")
    say(page, "Begin")
    expect(page.get_by_role("log")).to_contain_text("She is at work.")
    first = page.url
    page.get_by_role("link", name="Inspect").click()
    button(page, "Stop").click()
    expect(button(page, "Stop")).to_be_hidden()
    hold.set()
    page.get_by_role("link", name="Back to the chat").click()
    expect(page.get_by_role("log")).to_contain_text("Begin")
    page.goto(first.rpartition("/")[0])
    expect(page.get_by_text("She is at work.")).to_have_count(0)
    page.goto(first)
    expect(page.get_by_role("log")).to_contain_text("She is at work.")


def test_a_document_is_replaced_only_when_asked_and_the_search_follows(page, stack):
    def upload(text):
        file = {"name": "hours.md", "mimeType": "text/markdown", "buffer": f"## Airship\n\n{text}\n".encode()}
        page.locator("input[type=file]").set_input_files(file)

    open_console(page, stack, "knowledge")
    page.get_by_label("Team").select_option("ledger")
    page.get_by_role("searchbox").fill("airship")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    upload("It leaves at nine.")
    expect(page.get_by_role("article")).to_contain_text("at nine")
    upload("It leaves at ten.")
    expect(page.get_by_role("dialog")).to_contain_text("already has hours.md")
    assert "at nine" in stack.request("GET", "/v1/teams/ledger/knowledge/search", params={"q": "airship"}).text
    button(page, "Replace").click()
    expect(page.get_by_role("article")).to_contain_text("at ten")
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_text("Nothing matches.")).to_be_visible()


def test_tokens_are_made_and_revoked_one_at_a_time_in_chinese_on_a_phone(new_page, stack):
    page, name = new_page(locale="zh-HK", viewport={"width": 360, "height": 740}), f"陈小姐{uuid.uuid4().hex[:6]}"
    stack.request("DELETE", "/v1/named-tokens/console")
    mine, other = (stack.call("POST", "/v1/tokens/console")["token"] for _ in range(2))
    page.goto(f"{stack.url}/console#token={mine}")
    page.get_by_role("link", name="權杖").click()
    page.get_by_label("名稱").fill(name)
    page.get_by_label("角色").select_option("auditor")
    page.get_by_label("有效日數").fill("400")
    button(page, "建立權杖").click()
    auditor = page.get_by_role("status").locator("code").inner_text()
    year = page.evaluate("at => new Date(at).getFullYear()", stack.call("GET", "/v1/me", token=auditor)["expiresAt"])
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text(re.compile(f"審計員.*{year}年"))

    page.get_by_label("語言").select_option("zh-Hans")
    button(page.get_by_role("row").filter(has_text="console"), "撤销").click()
    button(page.get_by_role("dialog"), "撤销").click()
    expect(page.get_by_role("row").filter(has_text="console")).to_have_count(1)
    assert [stack.request("GET", "/v1/me", token=each).status_code for each in (mine, other)] == [200, 401]
    assert not overflows(page)

    page.goto(f"{stack.url}/console#token={auditor}")
    page.get_by_role("link", name="令牌").click()
    expect(button(page, "创建令牌")).to_have_attribute("title", "审计员只能查看。")
    expect(button(page, "创建令牌")).to_be_disabled()
