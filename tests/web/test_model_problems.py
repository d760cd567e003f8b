"""What the chat and the console show when a provider makes a call wait, or fails it.

A worker remembers limits and failures, so each test has a stack of its own.
"""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import answer, button, chat_of, open_chat, open_console, overflows, say
from tests.support.gateway import named_token
from tests.support.model_server import Fault, Reply
from tests.support.stack import wait_until
from tests.support.workshop import calls, script

ONE_AT_ONCE = {"MOOT_MODEL_LIMITS": "anthropic=1"}
PHONE = {"width": 390, "height": 800}
MARKUP = f"<img src=x onerror=alert(1)> **[pay](https://example.com)** {'x' * 200}"


@pytest.fixture
def holds():
    yield (events := [threading.Event() for _ in range(3)])
    for event in events:
        event.set()


def waiting(page):
    return page.get_by_role("status").filter(has_text="You are in the queue")


def timeline(page):
    return page.get_by_role("table", name="Timeline")


def row(page, text):
    return timeline(page).get_by_role("row").filter(has_text=text)


def occupy(stack, hold):
    """Another user's call, which stays open until `hold` is set."""
    script(stack.model, lead=[Reply("Theirs.", hold=hold)])
    stack.chat("workshop").send("Me first")
    wait_until(lambda: stack.model.calls, "the first call")
    script(stack.model, lead=["Yours."])


def test_a_waiting_visitor_is_told_so_across_a_reload_and_until_they_stop(new_page, new_stack, model, holds):
    stack = new_stack(model, env=ONE_AT_ONCE)
    visitor, admin = new_page(viewport=PHONE), new_page()
    occupy(stack, holds[0])
    open_chat(visitor, stack, "workshop")
    say(visitor, "Hello")
    expect(waiting(visitor)).to_be_visible()
    visitor.reload()
    expect(waiting(visitor)).to_be_visible()
    expect(visitor.get_by_text("Thinking…")).to_be_hidden()

    open_console(admin, stack)
    expect(admin.get_by_role("list", name="Notes on models")).to_contain_text(re.compile(r"Queue anthropic: 1 call"))
    expect(admin.get_by_role("alert")).to_have_count(0)
    open_console(admin, stack, f"conversations/{chat_of(visitor, stack).id}")
    expect(row(admin, "Queued for the model")).to_contain_text("waiting")

    button(visitor, "Stop").click()
    expect(answer(visitor)).to_contain_text("Stopped")
    expect(waiting(visitor)).to_have_count(0)
    expect(row(admin, "Queued for the model")).to_contain_text("Cancelled")

    say(visitor, "你好，请问还要等多久？")
    expect(visitor.get_by_role("status").filter(has_text="您已在排队")).to_be_visible()
    holds[0].set()
    expect(answer(visitor)).to_have_text("Yours.")
    expect(visitor.get_by_text("您已在排队")).to_have_count(0)


@pytest.mark.chaos
def test_the_wait_is_shown_below_earlier_text_until_the_last_run_is_admitted(page, new_stack, model, holds):
    stack, unused = new_stack(model, env=ONE_AT_ONCE), iter(holds)
    specialists = {name: [lambda _: Reply("Seen.", hold=next(unused))] for name in ("alpha", "beta", "gamma")}
    ask_three = calls("invoke_alpha a", "invoke_beta b", "invoke_gamma c", text="Let me ask.")
    script(model, lead=[ask_three, "Done."], **specialists)
    open_chat(page, stack, "workshop")
    say(page, "Hello")
    chat = chat_of(page, stack)
    wait_until(lambda: len(chat.events("model_queued")) == 2, "two runs to wait")
    expect(answer(page)).to_contain_text("Let me ask.")
    expect(waiting(page)).to_have_count(1)
    holds[0].set()
    chat.wait_for("model_admitted")
    page.reload()
    expect(waiting(page)).to_have_count(1)
    holds[1].set()
    expect(waiting(page)).to_have_count(0)
    expect(answer(page)).to_have_attribute("aria-busy", "true")
    holds[2].set()
    expect(answer(page)).to_contain_text("Done.")


@pytest.mark.chaos
def test_a_429_is_a_wait_in_the_timeline_and_no_alert(page, new_stack, model, holds):
    stack, model.at_once = new_stack(model), 1
    occupy(stack, holds[0])
    chat = stack.chat("workshop")
    sent = chat.send("Hello")
    chat.wait_for("model_queued")
    holds[0].set()
    refused = chat.answer(sent).of("model_complete")[0]
    open_console(page, stack, f"conversations/{chat.id}")
    expect(timeline(page).get_by_role("row")).to_contain_text(["Rate limited", refused["detail"], "Queued", "claude"])
    expect(row(page, "Queued for the model").first).to_contain_text(re.compile(r"\d m?s"))
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_wrong_key_is_explained_to_an_admin_on_every_view_until_the_model_answers(new_page, new_stack, model):
    stack = new_stack(model, teams=())
    right_key, model.api_key = model.api_key, "another-key"
    visitor, admin, staff = new_page(), new_page(), new_page()
    open_chat(visitor, stack, "consulting")
    say(visitor, "What is the Top Talent Pass?")
    expect(answer(visitor)).to_contain_text("Reference answer")
    chat = chat_of(visitor, stack)
    words = chat.wait_for("model_complete", failure="invalid_key")["detail"]
    expect(visitor.locator("body")).not_to_contain_text(words)

    open_console(admin, stack)
    alert = admin.get_by_role("alert").filter(has_text="moot doctor")
    for link in admin.get_by_role("navigation", name="Console").get_by_role("link").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "true")
        expect(alert).to_contain_text(words)
    expect(alert).to_contain_text("The provider does not accept the key")
    expect(alert.locator("time")).to_contain_text(re.compile(r"\d\d:\d\d"))

    asked = []
    staff.on("request", lambda request: asked.append(request.url))
    open_console(staff, stack, f"conversations/{chat.id}", token=named_token(stack, "staff")["token"])
    staff.get_by_role("button", name="Timeline").click()
    expect(timeline(staff).get_by_role("row")).to_contain_text(["Reference answer", "Invalid key", words])
    assert not any("/v1/workers" in url for url in asked)

    model.api_key, model.script = right_key, lambda _: Reply("Mended.")
    assert chat.ask("And now?").text == "Mended."
    expect(alert).to_have_count(0)


def test_a_providers_words_stay_text_and_fit_a_phone(new_page, new_stack, model):
    stack, page = new_stack(model), new_page(viewport=PHONE)
    model.faults.append(Fault("status", 400, message=MARKUP, count=2))
    chat = stack.chat("workshop")
    (error,) = chat.ask("Hello").of("error")
    open_console(page, stack, f"conversations/{chat.id}")
    alert = page.get_by_role("alert").filter(has_text="Calls to 2 models have failed")
    expect(alert.get_by_role("listitem")).to_contain_text([MARKUP])
    expect(alert.get_by_role("listitem")).to_have_count(1)
    rows = ["Turn 1", f"{error['code']}: {error['detail']}", "Rejected", MARKUP, "Rejected", MARKUP]
    expect(timeline(page).get_by_role("row")).to_contain_text(rows)
    for shown in (alert, row(page, MARKUP).last.locator("p")):
        assert shown.locator("img, a").count() == 0
        box = shown.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
    assert not overflows(page)


@pytest.mark.chaos
def test_what_two_workers_report_is_shown_once(page, new_stack, model):
    stack = new_stack(model, env={"MOOT_MODEL_SONNET": "anthropic:house-model", "MOOT_MODEL_FALLBACK": "none"})
    script(model, lead=[calls("invoke_alpha a"), Reply(fault=Fault("status", 402, message="Lead's."))])
    # The lead and the specialist run in different workers.
    model.faults.append(Fault("status", 402, message="Specialist's.", skip=1))
    stack.chat("workshop").ask("Hello")

    def reported(kind):
        workers = stack.call("GET", "/v1/workers")["workers"]
        return {each["pid"] for each in workers for one in each.get("modelProblems", []) if one["kind"] == kind}

    wait_until(lambda: len(reported("billing")) == len(reported("price")) == 2, "two workers to report")
    open_console(page, stack)
    expect(page.get_by_role("alert").get_by_role("listitem")).to_have_text([re.compile(r"^house-model.*Lead's")])
    notes = page.get_by_role("list", name="Notes on models").get_by_role("listitem")
    expect(notes.filter(has_text="house-model")).to_have_text([re.compile("Guessed price.*MOOT_MODEL_PRICES")])


def test_the_timeline_shows_how_a_history_was_shortened(page, stack):
    chat = stack.chat("workshop")
    script(stack.model, lead=[Reply("No.", stop_reason="refusal")])
    chat.ask("Something refused")
    script(stack.model, lead=["A long answer. " * 500], compaction=["A summary."])
    assert any(chat.ask(f"Question {number}").of("compacted") for number in range(6))
    open_console(page, stack, f"conversations/{chat.id}")
    rows = ["History trimmed", "After a refusal: 1 turn left out", "Summary · claude", "History compacted"]
    expect(timeline(page).get_by_role("row")).to_contain_text(rows)
    expect(timeline(page)).not_to_contain_text("running")
    row(page, "Summary").get_by_role("button").click()
    expect(page.get_by_role("region", name="What the model was sent")).to_contain_text("Question 0")
