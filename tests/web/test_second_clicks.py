"""No button fires that has only just come under the pointer, the finger or the focus."""

import threading
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import alert, button, chat_of, open_chat, open_console
from tests.support.model_server import Reply
from tests.support.workshop import calls, decide, script

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


def centre(target):
    expect(target).to_be_enabled()
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def page_in_slow_time(new_page):
    """Its clock stops on `freeze`, so that "just after" holds however slow the machine is."""

    def make(**options):
        page = new_page(**options)
        page.add_init_script(
            "const real = performance.now.bind(performance); performance.now = () => window.at ?? real()"
        )
        page.freeze = lambda: page.evaluate("window.at = performance.now()")
        page.thaw = lambda: page.evaluate("delete window.at")
        return page

    return make


@pytest.fixture
def refunds(stack):
    """Three clients whose refunds wait, each with the text of its card."""
    waiting = []
    for _ in range(3):
        script(stack.model, lead=[calls(f"refund {(label := uuid.uuid4().hex)}")])
        (chat := stack.chat("workshop")).send("Refund me")
        chat.wait_for("run_suspended")
        waiting.append((chat, label))
    script(stack.model)
    yield waiting
    for chat, _ in waiting:
        chat.cancel()


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_press_just_after_a_card_has_gone_does_not_approve_the_next(page_in_slow_time, stack, refunds, by_touch):
    page = page_in_slow_time(**(PHONE if by_touch else {}))
    press = page.touchscreen.tap if by_touch else page.mouse.click
    open_console(page, stack, "inbox")
    chats = [chat for chat, _ in refunds]
    first, second, third = (page.get_by_role("article").filter(has_text=label) for _, label in refunds)
    expect(button(third, "Approve")).to_be_enabled()
    spot = centre(button(first, "Approve"))
    page.freeze()
    if by_touch:
        press(*spot)
    else:
        decide(chats[0], chats[0].events("approval_requested")[0] | {"approver": "operator"})
    expect(first).to_have_count(0)
    press(*spot)
    expect(alert(page, "was not pressed")).to_be_visible()
    assert [len(chat.events("approval_decided")) for chat in chats] == [1, 0, 0]

    page.thaw()
    press(*centre(button(second, "Approve")))
    expect(second).to_have_count(0)
    assert [len(chat.events("approval_decided")) for chat in chats] == [1, 1, 0]


def test_take_over_does_not_become_give_back_and_a_keyboard_is_not_slowed(page_in_slow_time, stack):
    page, chat = page_in_slow_time(), stack.chat("workshop")
    open_console(page, stack, f"conversations/{chat.id}")
    spot = centre(button(page, "Take over"))
    page.freeze()
    page.mouse.click(*spot)
    give_back = button(page, "Give back to the agents")
    expect(give_back).to_be_disabled()
    page.mouse.click(*spot)
    give_back.press("Enter")
    expect(alert(page, "was not pressed")).to_be_visible()
    assert chat.events("handover_ended") == []

    page.evaluate("window.at += 1")
    page.get_by_label("Your reply").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    chat.wait_for("handover_ended")


def test_a_confirmation_is_not_passed_by_the_click_that_opened_it(page_in_slow_time, stack):
    page, name = page_in_slow_time(), f"desk-{uuid.uuid4().hex[:8]}"
    token = stack.call("POST", "/v1/named-tokens", json={"name": name, "role": "staff"})["token"]
    open_console(page, stack, "tokens")
    revoke = button(page.get_by_role("row").filter(has_text=name), "Revoke").first
    spot = centre(revoke)
    page.freeze()
    page.mouse.click(*spot)
    button(page.get_by_role("dialog"), "Revoke").click(force=True)
    expect(alert(page, "was not pressed")).to_be_visible()
    page.evaluate("window.at += 1000")
    expect(button(page.get_by_role("dialog"), "Revoke")).to_be_enabled()
    # Nor is what the dialog covered ready when it closes.
    button(page, "Go back").click()
    expect(revoke).to_be_disabled()
    assert stack.request("GET", "/v1/me", token=token).status_code == 200


def test_send_does_not_become_stop_and_delete_all_does_not_pass_its_confirmation(page_in_slow_time, stack):
    script(stack.model, lead=[Reply(["Half ", "whole"], hold=(hold := threading.Event()), hold_after=1)])
    open_chat(page := page_in_slow_time(), stack, "workshop")
    page.get_by_role("textbox").fill("Hello")
    spot = centre(button(page, "Send"))
    page.freeze()
    try:
        page.mouse.click(*spot)
        button(page, "Stop").click(force=True)
        expect(alert(page, "was not pressed")).to_be_visible()
    finally:
        hold.set()
    chat = chat_of(page, stack)
    assert chat.wait_for("end")["reason"] == "completed"

    form = stack.call("POST", "/v1/conversations", token=chat.token, json={"team": "consulting"})["conversationId"]
    facts = {"nationality": "CN"}
    stack.call("POST", f"/v1/conversations/{form}/actions/assess_eligibility", token=chat.token, json=facts)
    button(page, "What we remember").click()
    button(page, "Delete all").click()
    button(page, "Yes, delete everything").click(force=True)
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("was not pressed")
    assert stack.call("GET", "/v1/memory", token=chat.token)["facts"]
    page.thaw()
    button(page, "Yes, delete everything").click()
    expect(page.get_by_text("Nothing is remembered about you.")).to_be_visible()


def test_a_button_that_stays_in_place_while_the_rest_scrolls_is_still_ready(page_in_slow_time, stack):
    open_chat(page := page_in_slow_time(), stack, "consulting")
    page.get_by_role("button", name="Eligibility check").first.click()
    form = page.get_by_role("dialog")
    form.locator("[name=nationality]").select_option("CN")
    button(form, "Continue").click()
    expect(form.locator("[name=nationality]")).to_have_count(0)
    form.get_by_role("group", name="Top Talent Pass, Category B").locator("summary").click()
    form.locator("summary").last.scroll_into_view_if_needed()
    spot = centre(go_on := button(form, "Continue"))
    expect(go_on).to_be_enabled()
    asked = form.locator(f"[name={form.locator('[name]').first.get_attribute('name')}]")
    page.wait_for_timeout(200)  # Scrolling that closely follows a change of the content is not the person's own.
    page.freeze()
    scroll_up = "box => { while (!box.scrollTop) box = box.parentElement; box.scrollTop -= 40 }"
    go_on.evaluate(scroll_up)
    box = go_on.bounding_box()
    assert box["y"] + box["height"] / 2 == pytest.approx(spot[1], abs=1)
    page.mouse.click(*spot)
    expect(asked).to_have_count(0)
