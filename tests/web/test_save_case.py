"""The console's button that makes a case of a turn."""

import yaml
from playwright.sync_api import expect

from tests.support.browser import button, open_console
from tests.support.gateway import named_token
from tests.support.workshop import script


def test_an_auditor_is_warned_and_saves_the_turn_at_the_slider(page, stack):
    script(stack.model, lead=["Noted."])
    first = (chat := stack.chat("workshop")).ask("第一個問題")
    chat.ask("second")
    open_console(page, stack, f"conversations/{chat.id}", named_token(stack, "auditor")["token"])
    expect(button(page, "Save turn 2 as a test case")).to_be_visible()
    page.get_by_role("slider").fill(str(first.end["seq"]))
    button(page, "Save turn 1 as a test case").click()
    expect(page.get_by_role("dialog")).to_contain_text("holds personal data")
    with page.expect_download() as saved:
        button(page.get_by_role("dialog"), "Save turn 1 as a test case").click()
    file = yaml.safe_load(saved.value.path().read_bytes())
    assert saved.value.suggested_filename == f"{chat.id}-turn-1.yaml"
    assert (file["personal_data"], file["cases"][0]["messages"]) == (True, ["第一個問題"])
