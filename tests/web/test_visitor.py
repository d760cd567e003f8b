"""What a visitor writes is kept, and what they are told is true and in their language."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import answer, button, chat_of, open_chat, open_console, say
from tests.support.gateway import named_token
from tests.support.model_server import Fault, Reply
from tests.support.staff_reply import staff_write
from tests.support.workshop import calls, script

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def picture(name):
    Image.new("RGB", (8, 8)).save(data := io.BytesIO(), "PNG")
    return {"name": name, "mimeType": "image/png", "buffer": data.getvalue()}


def box(page):
    return page.locator(".composer textarea")


def write(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def open_in_traditional(page, stack, team):
    page.goto(f"{stack.url}/?team={team}&language=zh-Hant")
    button(page, "同意並繼續").click()


def test_a_draft_and_its_file_survive_another_conversation_a_reload_and_an_interrupted_send(page, stack):
    script(stack.model)
    open_chat(page, stack, "workshop")
    say(page, "First")
    box(page).fill("Half a thought")
    page.locator("input[type=file]").set_input_files(picture("degree.png"))
    button(page, "New conversation").click()
    expect(box(page)).to_have_value("")
    box(page).fill("Another")
    page.get_by_role("button", name="First").click()
    page.reload()
    expect(box(page)).to_have_value("Half a thought")

    page.route("**/messages", lambda _: None)
    with page.expect_request("**/messages"):
        box(page).press("Enter")
    box(page).fill("Typed meanwhile")
    page.goto("about:blank")
    page.unroute("**/messages")
    page.go_back()
    chat = chat_of(page, stack)
    sent = chat.wait_for("user_message", content="Half a thought")
    assert [file["name"] for file in sent["attachments"]] == ["degree.png"]
    expect(page.get_by_role("article", name="You")).to_have_text(["First", re.compile("degree.png.*Half a thought")])
    expect(box(page)).to_have_value("Typed meanwhile")
    assert len(chat.events("user_message")) == 2
    button(page, "New conversation").click()
    expect(box(page)).to_have_value("Another")

    page.evaluate("localStorage.removeItem('moot.visitor')")
    open_chat(other := page.context.new_page(), stack, "workshop")
    expect(box(other)).to_have_value("")
    assert "Typed meanwhile" not in other.evaluate("JSON.stringify(localStorage)")
    box(other).fill("The next user's")
    button(page, "Agree and continue").click()
    expect(box(page)).to_have_value("Another")


def test_a_returning_visitor_reads_staffs_reply_as_written_and_only_staff_see_names(new_page, stack):
    script(stack.model, lead=[calls("refund order"), "Refunded."])
    visitor, console = new_page(), new_page()
    open_chat(visitor, stack, "workshop")
    say(visitor, "My money")
    chat, staff = chat_of(visitor, stack), named_token(stack, "staff")
    path = f"{chat.path}/decisions/{chat.wait_for('approval_requested')['decisionId']}"
    stack.call("POST", path, token=staff["token"], json={"approved": True})
    expect(answer(visitor)).to_have_text("Refunded.")
    button(visitor, "Not helpful").click()
    visitor.get_by_label("Comment").fill("<b>Too slow</b>")
    button(visitor, "Send comment").click()
    chat.wait_for("turn_rated", rating="down", comment="<b>Too slow</b>")
    button(visitor, "New conversation").click()

    text = "2*1500 or 3*1200\n# _a_ `b` <i>c</i> (https://example.com/a_b?c=1)，请看www.example.com。 a@example.com."
    staff_write(chat, text, staff["token"])
    visitor.reload()
    expect(listed := visitor.get_by_role("button", name="My money")).to_contain_text("New reply")
    button(visitor, "Read it").click()
    reply = visitor.get_by_role("article", name="Member of staff")
    expect(reply.locator("p")).to_have_js_property("innerText", text)
    links = reply.get_by_role("link").evaluate_all("links => links.map(a => a.href)")
    assert links == ["https://example.com/a_b?c=1", "https://www.example.com/", "mailto:a@example.com"]
    expect(button(visitor, "Not helpful")).to_have_attribute("aria-pressed", "true")
    expect(reply.locator("time")).to_have_attribute("datetime", chat.events("human_message")[0]["at"])
    expect(visitor.get_by_text("AI-generated")).to_have_count(1)
    expect(visitor.get_by_role("log")).to_contain_text(re.compile("Approved.*Refunded.*has joined"))
    expect(visitor.get_by_text("We have asked")).to_have_count(0)
    assert staff["name"] not in visitor.content()
    chat.wait_for("replies_seen")
    button(visitor, "New conversation").click()
    expect(listed).not_to_contain_text("New reply")

    open_console(console, stack, f"conversations/{chat.id}")
    expect(console.get_by_role("article", name="Member of staff")).to_contain_text(staff["name"])
    expect(console.get_by_role("log")).to_contain_text(re.compile(rf"Approved\s*{staff['name']}"))
    expect(console.get_by_role("log")).to_contain_text(re.compile("Rated not helpful.*<b>Too slow</b>"))

    button(visitor, "Delete conversation").click()
    button(visitor, "Keep it").click()
    listed.click()
    button(visitor, "Delete conversation").click()
    button(visitor, "Yes, delete it").click()
    expect(visitor.get_by_text("Your conversations will appear here.")).to_be_visible()
    assert visitor.get_by_role("alert").count() == 0
    assert stack.request("GET", chat.path, token=chat.token).status_code == 404


def test_a_traditional_page_names_a_refused_file_and_answers_once_in_its_script(new_page, stack, tmp_path):
    stack.model.script = lambda _: Reply(fault=Fault("status", 401))
    page = new_page()
    open_in_traditional(page, stack, "consulting")
    refusals = {"相片.heic": (b"ftypheic", "格式"), "空.pdf": (b"", "空白"), "大.pdf": (bytes(10_000_001), "太大")}
    for name, (content, cause) in refusals.items():
        (tmp_path / name).write_bytes(content)
        page.locator("input[type=file]").set_input_files(tmp_path / name)
        box(page).press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"「{name}」.*{cause}"))
        button(page, "修改").click()
        button(page, f"移除 {name}").click()
    page.locator("input[type=file]").set_input_files(picture("學位.png"))
    write(page, "高才通")
    expect(reply := page.get_by_role("article", name="AI 助理")).to_have_attribute("aria-busy", "false")
    expect(reply).to_contain_text(re.compile("已收到並儲存 學位.png.*計劃", re.S))
    said = page.get_by_role("log").inner_text()
    assert (said.count("參考答案"), "计划" in said, "AI 生成" in said) == (1, False, False)


def test_a_forms_faults_name_the_field_in_the_pages_language_and_its_entries_survive(page, stack):
    open_in_traditional(page, stack, "flows")
    write(page, "survey")
    form = page.get_by_role("form", name="Tell us more.")

    def refusal(text):
        button(form, "提交回答").click()
        expect(form.get_by_role("alert")).to_have_text(text)

    refusal("People：此項必須填寫。")
    form.get_by_label("People").fill("1.5")
    refusal("People：請輸入整數。")
    form.get_by_label("People").fill("20260001")
    form.get_by_label("Pets").select_option("否")
    form.get_by_label("Extra").fill('{"bags": "one"}')
    page.reload()
    refusal("Extra：請檢查此項。")
    form.get_by_label("Extra").fill("")
    button(form, "提交回答").click()
    expect(page.get_by_role("article", name="你").last).to_contain_text("People: 20260001;")


def test_a_long_answer_opens_at_its_start_on_a_phone(new_page, stack):
    script(stack.model, lead=[Reply([f"Line {number}.\n\n" for number in range(60)])])
    page = new_page(**PHONE)
    open_chat(page, stack, "workshop")
    say(page, "Tell me everything")
    for _ in range(2):
        expect(answer(page)).to_have_attribute("aria-busy", "false")
        expect(button(page, "Go to the latest message")).to_be_visible()
        expect(page.get_by_text("Line 0.")).to_be_in_viewport()
        expect(page.get_by_text("Tell me everything").last).not_to_be_in_viewport()
        page.reload()
    button(page, "Go to the latest message").click()
    expect(page.get_by_text("Line 59.")).to_be_in_viewport()


def test_a_date_has_its_year_only_when_that_is_not_this_one(page, stack):
    script(stack.model)
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    at = chat_of(page, stack).wait_for("user_message")["at"]
    year = page.evaluate("at => new Date(at).getFullYear()", at)
    for now, shown in ((at, False), (f"{year + 1}-07-01T00:00:00Z", True)):
        page.clock.set_fixed_time(now)
        page.reload()
        assert (str(year) in page.get_by_role("log").locator("time").first.inner_text()) == shown


def test_the_consulting_diagram_can_be_read_on_a_phone(new_page, stack):
    page = new_page(**PHONE)
    open_console(page, stack, "teams/consulting")
    image = page.get_by_role("img", name="How the team's agents work together")
    assert image.evaluate("image => image.decode().then(() => 16 * image.height / image.naturalHeight)") > 11.9
    assert page.evaluate("document.documentElement.scrollWidth") == 360
