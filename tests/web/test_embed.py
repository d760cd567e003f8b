"""The embed on a site that has nothing in common with the gateway's. Both names lead to loopback."""

import json
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import answer, button, other_site, say
from tests.support.chromium import find_chromium
from tests.support.gateway import another_gateway
from tests.support.model_server import Reply
from tests.support.stack_chat import Chat
from tests.support.stack_waiting import PATIENCE_S
from tests.support.staff_reply import staff_write
from tests.support.workshop import script
from tests.web.conftest import QUIET, without

LOOPBACK = ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
# Playwright turns partitioning off, and this list leaves it on.
PARTITIONED = [without()]
BLOCK_CHATS_DATA = {"profile": {"content_settings": {"exceptions": {"cookies": {"chat.test,*": {"setting": 2}}}}}}
PROBE = "() => { try { return localStorage.probe ?? 'partitioned' } catch { return 'denied' } }"


@pytest.fixture
def firm(stack):
    with other_site() as site:
        site.url = site.url.replace("127.0.0.1", "www.firm.test")
        site.gateway = another_gateway(stack, MOOT_EMBED_ORIGINS=site.url).replace("127.0.0.1", "chat.test")
        site.html = f'<html lang="en"><h1>Firm</h1><script src="{site.gateway}/embed.js" data-team="workshop"></script>'
        yield site


@pytest.fixture
def phone(browser, tmp_path, storage):
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default/Preferences").write_text(json.dumps(BLOCK_CHATS_DATA if storage == "denied" else {}))
    context = browser.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=find_chromium(SimpleNamespace(chromium=browser.browser_type)),
        args=[*QUIET, *LOOPBACK, *PARTITIONED],
        viewport={"width": 360, "height": 700},
        locale="en-GB",
    )
    page, faults = context.pages[0], []
    page.set_default_timeout(PATIENCE_S * 1000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert faults == []


@pytest.mark.parametrize("storage", ["partitioned", "denied"])
def test_the_embed_can_be_closed_outlasts_a_change_of_page_and_shows_a_reply(phone, firm, stack, storage):
    page, chat = phone, phone.frame_locator("iframe")
    page.goto(f"{firm.gateway}/v1/site")
    page.evaluate("() => { try { localStorage.probe = 'shared' } catch {} }")
    page.goto(firm.url)
    for broken in ("**/?embed=*", "**/v1/teams"):
        page.route(broken, lambda route: route.fulfill(status=500))
        with page.expect_response(broken):
            button(page, "Chat").click()
        button(page, "Close").click()
        page.get_by_role("heading", name="Firm").click()
        page.unroute(broken)

    script(stack.model, lead=[Reply(["Half ", "whole"], hold=(hold := threading.Event()), hold_after=1)])
    button(page, "Chat").click()
    button(chat, "Agree and continue").click()
    assert page.frames[1].evaluate(PROBE) == storage
    try:
        with page.expect_request("**/messages") as sent:
            say(chat, "Hello")
        expect(answer(chat)).to_have_text("Half")
        chat.get_by_role("textbox").fill("A draft")
        if storage == "denied":
            page.wait_for_function("JSON.stringify(localStorage).includes('A draft')")
        else:
            assert "token" not in page.evaluate("JSON.stringify(localStorage)")
        page.goto(f"{firm.url}/prices")
        expect(answer(chat)).to_have_text("Half")
    finally:
        hold.set()
    expect(answer(chat)).to_have_text("Half whole")
    expect(chat.get_by_role("textbox")).to_have_value("A draft")
    expect(button(page, "Close")).to_be_hidden()
    button(chat, "Close").click()
    expect(page.locator("iframe")).to_be_hidden()

    page.goto(f"{firm.url}/about")
    staff_write(conversation := Chat(stack, sent.value.url.split("/")[-2], None), "We have news.")
    expect(button(page, "Chat: new reply")).to_have_text("1")
    assert conversation.events("replies_seen") == []
    button(page, "Chat: new reply").click()
    expect(chat.get_by_text("We have news.")).to_be_visible()
    conversation.wait_for("replies_seen")
    button(chat, "Close").click()
    expect(button(page, "Chat")).to_be_visible()
