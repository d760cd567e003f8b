"""Questions, waits, hand-offs and output on the chat page."""

from playwright.sync_api import expect

from tests.support.browser import answer, button, chat_of, open_chat, open_console, say
from tests.support.flows import MONDAY, SURVEY, last_turn, signal
from tests.support.mode_script import Script, calls


def said(page):
    return page.get_by_role("log").get_by_role("article")


def test_a_flow_asks_with_a_form_waits_wakes_and_shows_its_output(page, stack):
    Script(stack.model, triage={"number": "A1"})
    open_chat(page, stack, "flows")
    say(page, "everything")
    expect(form := page.get_by_role("form", name="Which day?")).to_be_visible()
    page.reload()
    form.get_by_label("Day").fill(MONDAY)
    form.get_by_label("Slot").select_option("pm")
    button(form, "Send answer").dblclick()
    expect(said(page)).to_contain_text(["everything", "Which day?", f"Day: {MONDAY}; Slot: pm", "Booked."])
    expect(form).to_have_count(0)
    (chat := chat_of(page, stack)).wait_for("wait_started", signal="delivered")
    expect(page.get_by_text("Your request is in progress")).to_be_visible()
    signal(chat, "delivered", {"by": "Ann"})
    expect(answer(page)).to_contain_text("Leeds")
    expect(page.get_by_text("You are now talking to billing.")).to_be_visible()
    expect(said(page)).to_have_count(5)
    expect(button(page, "Cancel request")).to_have_count(0)

    open_console(page, stack, f"conversations/{chat.id}")
    expect(page.get_by_role("table", name="Timeline")).to_contain_text("book")
    expect(answer(page)).to_contain_text("Leeds")
    expect(page.get_by_role("log")).to_contain_text("Slot: pm")
    expect(page.get_by_role("log")).not_to_contain_text("Sent by somebody else")


def test_every_kind_of_field_and_a_refusal(page, stack):
    open_chat(page, stack, "flows")
    say(page, "survey")
    page.get_by_label("People").fill("2")
    page.get_by_label("Pets").select_option("No")
    page.get_by_label("Tue").check()
    button(page, "Add").click()
    page.get_by_role("group", name="Stops 1").get_by_label("City").fill("York")
    for text, refusal in [("{", "not valid JSON"), ('{"bags": "one"}', "Extra: please check")]:
        page.get_by_label("Extra").fill(text)
        button(page, "Send answer").click()
        expect(page.get_by_role("form", name="Tell us more.").get_by_role("alert")).to_contain_text(refusal)
    page.get_by_label("Extra").fill('{"bags": 1}')
    button(page, "Send answer").click()
    assert last_turn(chat_of(page, stack)).end["output"] == SURVEY


def test_a_question_expires_is_cancelled_or_is_answered_in_the_composer(page, stack):
    Script(stack.model, clerk=[calls(("ask_user", {"question": "Colour?"})), "Blue it is."])
    open_chat(page, stack, "flows")
    say(page, "hurried")
    expect(page.get_by_text("The time to answer this question has passed.")).to_be_visible()
    expect(button(page.get_by_role("form", name="Still there?"), "Yes")).to_be_visible()
    button(page, "Cancel request").click()
    button(page, "Yes, cancel it").click()
    expect(page.get_by_text("The request was cancelled.")).to_be_visible()
    expect(button(page, "Yes")).to_have_count(0)

    say(page, "delegated")
    expect(page.get_by_placeholder("Type your answer")).to_be_visible()
    say(page, "navy")
    expect(said(page)).to_contain_text(["delegated", "Colour?", "navy", "Blue it is."])
    assert chat_of(page, stack).events("wait_ended")[-1]["answer"] == "navy"
