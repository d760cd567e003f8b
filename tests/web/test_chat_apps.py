"""What staff see of a client who writes in WhatsApp or WeChat."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import button, open_console
from tests.support.channels import chat_of, reply, settle, stack_with_channels, take_over
from tests.support.firm_inbox import FirmInbox
from tests.support.gateway import named_token
from tests.support.stack import wait_until
from tests.support.workshop import script


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with FirmInbox() as firm, stack_with_channels(tmp_path_factory.mktemp("apps"), **firm.settings) as stack:
        stack.firm = firm
        script(stack.model, lead=["An answer."])
        yield stack


def test_staff_see_how_many_replies_are_left_and_which_did_not_go(page, stack):
    (person := stack.apps["wechat"].person("李娜")).write("Hello out there")
    person.sees("An answer.")
    settle(chat := chat_of(stack, person))
    open_console(page, stack, f"conversations/{chat.id}", token=named_token(stack, "staff")["token"])
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value("李娜")
    button(page, "Take over").click()
    window, box = page.get_by_role("note"), page.get_by_role("textbox", name="Your reply")
    for left in (4, 3, 2, 1):
        expect(window).to_contain_text(f"{left} left")
        box.fill(f"Reply {left}")
        button(page, "Send").click()
        expect(box).to_be_empty()
    expect(window).to_contain_text("WeChat takes no more replies")
    expect(page.get_by_role("log")).not_to_contain_text("Not delivered")
    box.fill("One too many")
    expect(button(page, "Send")).to_be_enabled()
    box.press("Control+Enter")
    mark = page.locator("article:has-text('One too many') + .not-delivered")
    expect(mark).to_contain_text("WeChat allows no more replies")

    Image.new("RGB", (40, 30)).save(photo := io.BytesIO(), "JPEG")
    person.send_file(photo.getvalue())
    person.sees("One too many")
    expect(window).to_contain_text("4 left")
    expect(page.get_by_role("log")).not_to_contain_text("Not delivered")
    expect(page.get_by_role("log").locator(".photo img")).to_have_js_property("naturalWidth", 40)


def test_replies_that_wait_behind_a_template_are_marked_until_the_client_writes(page, stack):
    (person := stack.apps["whatsapp"].person()).write("How do I apply?", ago_s=25 * 3600)
    person.sees("template")
    take_over(chat := chat_of(stack, person))
    reply(chat, "Morning")
    open_console(page, stack, f"conversations/{chat.id}")
    expect(page.get_by_text("WhatsApp's time for replies is over")).to_have_count(2)
    expect(page.get_by_role("note")).to_contain_text("WhatsApp takes no more replies")
    person.write("I am here")
    expect(page.get_by_role("note")).to_contain_text("WhatsApp takes replies until")
    expect(page.get_by_role("log")).not_to_contain_text("Not delivered")


def test_the_mail_about_a_request_for_a_person_says_who_asks_and_where(stack):
    (person := stack.apps["whatsapp"].person("John Smith")).write("Hello out there")
    person.sees("An answer.")
    stack.call("POST", f"{(chat := chat_of(stack, person)).path}/handover")
    (mail,) = wait_until(lambda: stack.firm.mails_about(chat), "the mail")
    assert {"channel: whatsapp", "name: John Smith", f"phone: +{person.id}"} <= {*mail.get_content().splitlines()}
