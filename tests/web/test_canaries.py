"""Canaries on the console's Releases screen, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import button, open_console, overflows
from tests.support.workshop import script


def test_a_canary_is_started_followed_and_stopped(new_page, stack):
    script(stack.model)
    page = new_page(viewport={"width": 390, "height": 800})
    open_console(page, stack, "releases")
    page.get_by_label("Team, agent or service").fill("workshop")
    page.get_by_label("New release").fill("alone")
    page.get_by_text("Steps and limits").click()
    page.get_by_label("Shares (%)").fill("ten")
    button(page, "Start canary").click()
    expect(page.get_by_role("form", name="Start canary")).to_contain_text("whole numbers")
    page.get_by_label("Shares (%)").fill("２０，50%")
    page.get_by_label("Conversations for a step").fill("10")
    try:
        button(page, "Start canary").click()
        card = page.get_by_role("region", name="workshop")
        expect(card.locator("[aria-current=step]")).to_have_text("20%")
        expect(card).to_contain_text("alone: 0 of 2 conversations")
        stack.chat("workshop").ask("Hello")
        expect(card.get_by_role("row").filter(has_text="Tool failures")).to_contain_text("0 of 1 conversation")
        assert not overflows(page)
        button(card, "Stop").click()
        button(page.get_by_role("dialog"), "Stop").click()
        expect(card).to_have_count(0)
    finally:
        stack.request("POST", "/v1/routes/canaries/stop", json={"target": "workshop"})
    ended = page.get_by_role("region", name="Earlier canaries").get_by_role("group").first
    ended.get_by_text("Stopped").click()
    expect(ended).to_contain_text("at 20%, by operator")
    expect(ended.get_by_role("row").filter(has_text="Errors")).to_contain_text("0 of 1 conversation")
