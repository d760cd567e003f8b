"""The console's page of waits and schedules, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import button, open_console
from tests.support.flows import open_waits


def test_only_the_chosen_flow_is_cancelled_and_a_schedule_is_paused_once(page, stack):
    def waiting():
        (chat := stack.chat("flows")).ask("patient")
        return chat

    def row_of(chat):
        return (
            page.get_by_role("table", name="Waits").get_by_role("row").filter(has=page.locator(f"a[href$='{chat.id}']"))
        )

    before, chosen = waiting(), waiting()
    open_console(page, stack, "waits")
    dialog = page.get_by_role("dialog")
    expect(row_of(chosen)).to_contain_text("Signal: news")
    button(row_of(chosen), "Cancel flow").click()
    # The list moves under the open question.
    after = waiting()
    expect(row_of(after)).to_be_visible()
    expect(dialog).to_contain_text(f"Visitor {chosen.user.removeprefix('user_')[:6]}")
    button(dialog, "Cancel flow").dblclick()
    expect(row_of(chosen)).to_have_count(0)
    # The second click of a double click, on the row that has moved up.
    button(row_of(before), "Cancel flow").dispatch_event("click", {"detail": 2})
    expect(dialog).to_have_count(0)
    assert [open_waits(each) for each in (before, chosen, after)] == [[("signal", "news")], [], [("signal", "news")]]

    schedule = page.get_by_role("table", name="Schedules").get_by_role("row").filter(has_text="leap-day")
    try:
        button(schedule, "Pause").click()
        button(dialog, "Pause").dblclick()
        expect(schedule).to_contain_text("Paused by operator")
        button(schedule, "Resume").click()
        button(dialog, "Resume").click()
        expect(button(schedule, "Pause")).to_be_visible()
    finally:
        stack.call("POST", "/v1/schedules/flows/leap-day/resume")
        before.cancel()
        after.cancel()
