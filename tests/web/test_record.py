"""The console's forks and figures."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from playwright.sync_api import expect

from moot_contracts.base import new_id, now
from moot_contracts.events import ConversationForked
from moot_log.copying import adopt, write_copies
from moot_log.store import Store
from tests.support.browser import button, open_console, say
from tests.support.stack import Chat
from tests.support.workshop import calls, labels, script


def test_a_fork_is_a_sandbox_until_real_effects_are_confirmed(page, stack):
    script(stack.model)
    end = (chat := stack.chat("workshop")).ask("Hello").end
    open_console(page, stack, f"conversations/{chat.id}")
    button(page, f"Fork from event {end['seq']}").click()
    expect(page.get_by_role("main")).to_contain_text("Tools with effects are not run.")
    expect(page.get_by_role("table", name="Timeline")).to_contain_text("Forked here by operator")
    button(page, "Fork with real effects").click()
    button(page.get_by_role("dialog"), "Fork with real effects").click()
    expect(page.get_by_role("main")).to_contain_text("Every tool really runs.")
    page.get_by_role("link", name="Continue as the user").click()
    script(stack.model, lead=[calls("act now"), "Acted."])
    say(page, "What if?")
    expect(page.get_by_role("log")).to_contain_text("Acted.")
    expect(page.get_by_text("Sandbox", exact=True)).to_be_visible()
    assert labels(Chat(stack, page.url.rpartition("/")[2], stack.token)) == ["now"]
    assert len(stack.call("GET", "/v1/conversations", token=chat.token)["conversations"]) == 1


def test_an_older_releases_fork_shows_no_time_that_never_passed(page, stack):
    script(stack.model)
    (chat := stack.chat("workshop")).ask("Hello")
    *copied, end = chat.events()
    later = now() + timedelta(days=3)
    marker = ConversationForked(
        from_conversation_id=chat.id, at_seq=len(copied), by="ann", seq=end["seq"] + 1, at=later
    )
    key, records = new_id("conv"), [*copied, end | {"at": later.isoformat()}, marker.as_json()]

    async def store():
        async with stack.bus() as bus:
            await write_copies(Store(bus), key, [adopt(each, chat.id, key) for each in records], 0, {})

    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop.
        pool.submit(asyncio.run, store()).result()
    open_console(page, stack, f"conversations/{key}")
    expect(page.get_by_role("table", name="Timeline")).to_contain_text("Forked here by ann")
    expect(page.get_by_role("table", name="Timeline")).not_to_contain_text("min")


def test_the_overview_shows_tool_errors_by_release_in_chinese(new_page, stack):
    script(stack.model, lead=[calls("explode"), "Sorry."])
    stack.chat("workshop").ask("Go")
    stable = stack.call("GET", "/v1/stats", params={"days": 14})["by"]["release"]["stable"]
    page = new_page(locale="zh-HK")
    page.goto(f"{stack.url}/console#token={stack.token}")
    page.get_by_role("link", name="概覽").click()
    row = page.get_by_role("table", name="按版本").get_by_role("row").filter(has_text="stable")
    assert stable["failedToolCalls"] > 0
    expect(row.locator('[data-heading="工具錯誤"]')).to_have_text(f"{stable['failedToolCalls']:,}")
