"""The chat page, in Chromium, against a real stack."""

import io
import re
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import answer, badges, button, chat_of, open_chat, other_site, overflows, say
from tests.support.gateway import another_gateway
from tests.support.model_server import Fault, Reply
from tests.support.workshop import calls, last_request, script

WORDS = [f"word{number} " for number in range(40)]
HALF, WHOLE = "".join(WORDS[:20]), "".join(WORDS)
ASK_THREE = calls("invoke_alpha a", "invoke_beta b", "invoke_gamma c")


@pytest.fixture
def hold():
    yield (event := threading.Event())
    event.set()


def text_of(page):
    return answer(page).locator(".markdown")


def half_answered(page, stack, hold):
    script(stack.model, lead=[Reply(WORDS, hold=hold, hold_after=20)])
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    expect(text_of(page)).to_have_text(HALF)


def test_three_badges_show_at_once_and_then_the_answer_streams(page, stack, hold):
    first, others = threading.Event(), threading.Event()
    specialists = {
        "alpha": [Reply("a", hold=first)],
        "beta": [Reply("b", hold=others)],
        "gamma": [Reply("c", hold=others)],
    }
    script(stack.model, lead=[ASK_THREE, Reply(WORDS, hold=hold, hold_after=20)], **specialists)
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    expect(badges(page)).to_have_text([re.compile(rf"{name}.*[1-9]\d* s", re.I) for name in specialists])
    first.set()
    expect(badges(page)).to_have_text([re.compile(name, re.I) for name in ("beta", "gamma")])
    others.set()
    expect(text_of(page)).to_have_text(HALF)
    hold.set()
    expect(text_of(page)).to_have_text(WHOLE)
    expect(answer(page)).to_have_attribute("aria-busy", "false")
    expect(badges(page)).to_have_count(0)
    page.reload()
    page.get_by_text("Consulted 3 specialists").click()
    expect(answer(page).get_by_role("listitem")).to_contain_text(["Done"] * 3)


def test_stop_keeps_the_text_so_far_and_the_chat_goes_on(page, stack, hold):
    half_answered(page, stack, hold)
    expect(badges(page)).to_have_count(0)
    button(page, "Stop").click()
    expect(answer(page)).to_contain_text("Stopped")
    page.reload()
    expect(answer(page)).to_have_text(re.compile(rf"^{HALF.strip()}\s*Stopped$"))
    script(stack.model, lead=["Going on."])
    say(page, "Go on")
    expect(text_of(page)).to_have_text("Going on.")


def test_a_reload_in_mid_answer_shows_the_text_once(page, stack, hold):
    half_answered(page, stack, hold)
    page.reload()
    expect(text_of(page)).to_have_text(HALF)
    hold.set()
    expect(page.get_by_role("article")).to_have_text(["Hello", WHOLE])


def test_a_gateway_restart_in_mid_answer_loses_nothing_and_doubles_nothing(page, stack, hold):
    half_answered(page, stack, hold)
    stack.kill("gateway")
    hold.set()
    script(stack.model, lead=["Second."])
    box = page.get_by_role("textbox", name="Message")
    box.fill("Still there?")
    box.press("Enter")
    stack.wait_until_up("gateway")
    # On a slow machine the gateway can be away for longer than the page keeps trying by itself.
    expect(page.get_by_text("Second.").or_(button(page, "Try again"))).to_be_visible()
    if button(page, "Try again").count():
        button(page, "Try again").click()
    expect(page.get_by_role("article")).to_have_text(["Hello", WHOLE, "Still there?", "Second."])


def test_badges_give_way_to_a_warning_while_the_network_is_down(page, stack, hold):
    script(stack.model, lead=[calls("invoke_alpha a"), "Done."], alpha=[Reply("a", hold=hold)])
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    expect(badges(page)).to_have_count(1)
    page.route("**/events*", lambda route: route.abort())
    page.evaluate("window.stop()")
    expect(page.get_by_text("Connection lost")).to_be_visible()
    expect(badges(page)).to_have_count(0)
    hold.set()
    page.unroute("**/events*")
    expect(text_of(page)).to_have_text("Done.")
    expect(page.get_by_text("Connection lost")).to_be_hidden()


def test_text_that_the_model_retracts_leaves_the_page(page, stack, hold):
    broken = Reply(WORDS, hold=hold, hold_after=20, fault=Fault("drop", after_deltas=21))
    replies = iter([broken, "A different answer."])
    script(stack.model, lead=[lambda _: next(replies)])
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    expect(text_of(page)).to_have_text(HALF)
    hold.set()
    expect(text_of(page)).to_have_text("A different answer.")


def test_hostile_markdown_stays_text_and_loads_nothing(page, stack):
    with other_site() as site:
        hostile = "\n\n".join(
            [
                "<script>window.ran = 1</script>",
                f'<img src="{site.url}/html" onerror="window.ran = 1">',
                f'<iframe src="{site.url}/frame"></iframe><style>@import "{site.url}/css";</style>',
                '<svg onload="window.ran = 1"></svg><form><input autofocus onfocus="window.ran = 1"></form>',
                f"![secret]({site.url}/markdown) ![by name][named]",
                f"[named]: {site.url}/named",
                "[a](javascript:window.ran=1) [b](JaVa&#x53;cript:alert(1)) [c](data:text/html,x) [d](/console)",
                f"| Scheme | Source |\n|---|---|\n| **高才通：**B类 | [rules]({site.url}/rules) |",
            ]
        )
        script(stack.model, lead=[hostile])
        open_chat(page, stack, "workshop")
        say(page, hostile)
        expect(answer(page)).to_have_attribute("aria-busy", "false")
        expect(answer(page).get_by_role("cell")).to_have_text(["高才通：B类", "rules"])
        for message in page.get_by_role("article").all():
            expect(message).to_contain_text("<script>window.ran = 1</script>")
            assert message.locator("script, img, iframe, style, form, input, svg[onload]").count() == 0
        links = page.get_by_role("log").get_by_role("link").evaluate_all("links => links.map(a => [a.href, a.rel])")
        assert links == [[f"{site.url}/{path}", "noopener noreferrer"] for path in ("markdown", "named", "rules")]
        assert page.evaluate("window.ran") is None
        assert site.asked == []


def test_enter_sends_neither_while_composing_nor_with_shift(page, stack):
    script(stack.model)
    open_chat(page, stack, "workshop")
    box = page.get_by_role("textbox", name="Message")
    box.focus()
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "gao cai", "selectionStart": 7, "selectionEnd": 7})
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    method.send("Input.insertText", {"text": "高才"})
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "bubbles": True})  # as Safari reports it
    box.press("Shift+Enter")
    box.press("B")
    box.press("Enter")
    expect(text_of(page)).to_have_text("lead done")
    assert [event["content"] for event in chat_of(page, stack).events("user_message")] == ["高才\nB"]


def test_an_attachment_reaches_the_model_and_a_refused_one_loses_no_text(page, stack):
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    script(stack.model)
    open_chat(page, stack, "workshop")
    picker, box = page.locator("input[type=file]"), page.get_by_role("textbox", name="Message")
    picker.set_input_files({"name": "fake.png", "mimeType": "image/png", "buffer": b"not a picture"})
    box.fill("My degree")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    button(page, "Edit").click()
    expect(box).to_have_value("My degree")
    button(page, "Remove fake.png").click()
    picker.set_input_files({"name": "学位 #1.png", "mimeType": "image/png", "buffer": picture.getvalue()})
    box.press("Enter")
    expect(text_of(page)).to_have_text("lead done")
    assert "image" in [block["type"] for block in last_request(stack.model).messages[-1]["content"]]
    with page.expect_download() as download:
        button(page, "学位 #1.png").click()
    assert download.value.path().read_bytes() == picture.getvalue()


def test_a_user_approves_their_own_decisions(page, stack):
    script(stack.model, lead=[calls("subscribe news"), "Subscribed."])
    open_chat(page, stack, "workshop")
    say(page, "Sign me up")
    button(page, "Approve").click()
    expect(text_of(page)).to_have_text("Subscribed.")
    expect(page.get_by_role("log")).to_contain_text("Approved")


def test_a_phone_lists_conversations_and_keeps_its_language_and_theme(new_page, stack):
    script(stack.model, lead=["| a | b |\n|---|---|\n| " + "long" * 60 + " | x |"])
    page = new_page(viewport={"width": 360, "height": 700}, has_touch=True, locale="zh-HK", color_scheme="dark")
    page.goto(f"{stack.url}/?team=workshop")
    button(page, "同意並繼續").click()
    button(page, "對話紀錄").click()
    page.get_by_role("dialog").get_by_role("combobox", name="語言").select_option("en")
    button(page.get_by_role("dialog"), "Use the light theme").click()
    page.keyboard.press("Escape")
    say(page, "First question")
    expect(answer(page).get_by_role("table")).to_be_visible()
    assert not overflows(page)
    button(page, "New conversation").click()
    say(page, "Second question")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    button(page, "Conversations").click()
    page.get_by_role("dialog").get_by_role("button", name="First question").click()
    expect(page.get_by_role("article", name="You")).to_have_text(["First question"])


@pytest.mark.parametrize("revived_by", ["button", "message"])
def test_a_conversation_whose_stream_was_refused_is_followed_again(page, stack, revived_by):
    script(stack.model, lead=["One."])
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    expect(text_of(page)).to_have_text("One.")
    # As when the site's JWT runs out before the site has replaced it.
    page.route("**/events*", lambda route: route.continue_(headers={"authorization": "Bearer stale"}))
    page.evaluate("window.stop()")
    expect(page.get_by_role("alert")).to_be_visible()
    page.unroute("**/events*")
    script(stack.model, lead=["Two."])
    if revived_by == "button":
        chat_of(page, stack).send("Again")
        button(page, "Try again").click()
    else:
        say(page, "Again")
    expect(page.get_by_role("article")).to_have_text(["Hello", "One.", "Again", "Two."])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_visitor_at_the_days_limit_is_told_when_it_is_lifted_by_their_own_clock(new_page, stack):
    script(stack.model)
    page = new_page(timezone_id="Asia/Hong_Kong")
    page.goto(f"{another_gateway(stack, MOOT_DAILY_USD_PER_USER=1e-9)}/?team=workshop")
    button(page, "Agree and continue").click()
    say(page, "Hello")
    chat_of(page, stack).wait_for("end")
    page.get_by_role("textbox", name="Message").fill("More")
    button(page, "Send").click()
    expect(page.get_by_role("alert")).to_contain_text("Today's limit has been reached. You can write again at 08:00.")
