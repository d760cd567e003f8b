"""The page reveals an answer's pieces evenly. Its clock is stopped, and the test moves it."""

import itertools
import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import answer, chat_of, open_chat, open_console, say
from tests.support.model_server import Fault, Reply
from tests.support.workshop import script

CHARACTERS = ["👨\u200d👩\u200d👧", "港", "🇭🇰", "e\u0301", "𠮷", "!"] * 2
FIRST, SECOND, THIRD = "Hello,", "".join(CHARACTERS), " and more"


def hidden(page):
    """The text that the page holds but does not paint."""
    return page.evaluate("[...CSS.highlights.get('unrevealed')].join('')")


def held(*pieces, **options):
    return Reply([*pieces], hold=threading.Event(), hold_after=1, **options)


def release(reply):
    """One more piece, or the end."""
    hold, reply.hold, reply.hold_after = reply.hold, threading.Event(), reply.hold_after + 1
    hold.set()


def arrives(page, reply, text):
    page.clock.run_for(400)
    release(reply)
    expect(answer(page)).to_have_text(text)


@pytest.fixture
def answering(new_page, stack):
    """Gives a page that shows the first piece of a reply."""

    def begin(*replies, motion="no-preference", console=False):
        replies = iter(replies)
        script(stack.model, lead=[lambda _: next(replies)])
        page = new_page(reduced_motion=motion)
        page.clock.install()
        if console:
            (chat := stack.chat("workshop")).send("Hello")
            open_console(page, stack, f"conversations/{chat.id}")
        else:
            open_chat(page, stack, "workshop")
            say(page, "Hello")
            chat = chat_of(page, stack)
        chats.append(chat)
        expect(answer(page)).to_have_text(FIRST)
        assert hidden(page) == ""
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 3600)
        return page

    chats = []
    yield begin
    for chat in chats:
        chat.cancel()


@pytest.mark.parametrize("console", [False, True])
def test_a_piece_is_painted_in_whole_characters_and_nothing_lags_behind_the_end(answering, console):
    page = answering(reply := held(FIRST, SECOND, THIRD), console=console)
    # A screen reader has the piece whole from the start.
    arrives(page, reply, FIRST + SECOND)
    unpainted, steps = answer(page).screenshot(), [hidden(page)]
    for _ in range(25):
        page.clock.run_for(50)
        steps.append(hidden(page))
    seen = [text for text, _ in itertools.groupby(steps)]
    endings = ["".join(CHARACTERS[start:]) for start in range(len(CHARACTERS) + 1)]
    assert seen == [each for each in endings if each in seen]
    assert (seen[0], len(seen) > 6, seen[-1]) == (SECOND, True, "")
    assert answer(page).screenshot() != unpainted

    arrives(page, reply, FIRST + SECOND + THIRD)
    assert hidden(page) == THIRD
    release(reply)
    expect(answer(page)).to_have_attribute("aria-busy", "false")
    assert hidden(page) == ""


def test_nothing_lags_behind_a_retraction_or_a_reload(answering):
    failing = held(FIRST, SECOND, THIRD, fault=Fault("drop", after_deltas=2))
    page = answering(failing, again := held("Anew, and at some length", THIRD))
    arrives(page, failing, FIRST + SECOND)
    assert hidden(page) == SECOND
    release(failing)
    expect(answer(page)).to_have_text("Anew, and at some length")
    assert hidden(page) == ""

    arrives(page, again, "Anew, and at some length" + THIRD)
    assert hidden(page) == THIRD
    page.reload()
    expect(answer(page)).to_have_text("Anew, and at some length" + THIRD)
    assert hidden(page) == ""


def test_a_bullet_waits_for_its_text(answering):
    page = answering(reply := held(FIRST, "\n\n- One\n- Two"))
    arrives(page, reply, f"{FIRST} One Two")
    last = answer(page).get_by_role("listitem").last
    expect(last).to_have_css("opacity", "0")
    page.clock.run_for(1300)
    expect(last).to_have_css("opacity", "1")


def test_a_link_is_only_its_label_until_its_address_is_whole(answering, stack):
    page = answering(reply := held(FIRST, " see [入境处](https://www.im", "md.gov.hk/) or [this](https://exa", THIRD))
    links = answer(page).get_by_role("link")
    arrives(page, reply, f"{FIRST} see 入境处")
    expect(links).to_have_count(0)
    arrives(page, reply, f"{FIRST} see 入境处 or this")
    chat_of(page, stack).cancel()
    expect(answer(page)).to_have_text(f"{FIRST} see 入境处 or thisStopped")
    expect(links).to_have_attribute("href", "https://www.immd.gov.hk/")


def test_with_reduced_motion_each_piece_is_shown_as_it_comes(answering):
    page = answering(reply := held(FIRST, SECOND), motion="reduce")
    arrives(page, reply, FIRST + SECOND)
    assert hidden(page) == ""
