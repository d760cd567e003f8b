"""The consultant's payments, reminders and reference answers, for a client who never sees the page."""

from tests.e2e.consulting.clients import YES, in_days, record_of, remind_now
from tests.e2e.consulting.tool_calls import order
from tests.support.channels import chat_of
from tests.support.model_server import Fault, Reply


def test_a_client_gets_the_payment_link_once_and_then_a_receipt(office):
    def selling(request):
        return Reply("Here it is.") if request.tool_results else Reply(calls=[("create_payment_link", {})])

    office.model.script = selling
    (person := office.whatsapp.person()).write("I want to buy the review")
    offer, url = person.sees("Pay here").text.splitlines()
    assert offer == "深度评估, HKD 1,500.00. Pay here:"
    paid = office.stripe.event(office.stripe.session_at(url)["id"])
    assert office.stack.request("POST", "/v1/payments/stripe", token=None, **paid).status_code == 204
    receipt = person.sees("received your payment").text
    assert [each.text for each in person.bubbles[1:]] == ["[AI]\nHere it is.", f"{offer}\n{url}", receipt]
    assert office.whatsapp.refusals == []


def test_the_number_is_contact_enough_for_a_reminder(office):
    (person := office.whatsapp.person()).write(order("remind_of_renewal", consent=YES, day=(day := in_days(30))))
    person.sees(day)
    (lead,) = record_of(chat_of(office.stack, person))["leads"]
    assert (lead["phone"], lead["reminder"]["status"]) == (f"+{person.id}", "scheduled")


def test_without_a_model_no_form_is_offered_and_a_reminder_waits_for_the_window(office):
    office.model.script = lambda _: Reply(fault=Fault("status", 400))
    (person := office.whatsapp.person()).write("Hello", ago_s=2 * 24 * 3600)
    person.sees("template")
    reminder = remind_now(chat := chat_of(office.stack, person))
    chat.wait_for("text", content=lambda text: reminder.content in text)
    assert len(person.bubbles) == 1
    person.write("Thanks")
    assert person.sees(reminder.content).text == reminder.content
    assert "talk to a person" in person.screen
    assert "eligibility form" not in person.screen
