"""A firm's own deployment, with no model: its site, its sign-in, the eligibility form, and a sale."""

import re
import time

import jwt
import pytest
from playwright.sync_api import expect

from tests.support.browser import answer, button, chat_of, open_chat, open_console, other_site, say
from tests.support.manual import example
from tests.support.stack import Stack
from tests.support.stack_chat import Chat
from tests.support.stripe_server import StripeServer

SECRET = "a secret that only the firm's site knows"
NOTICE = "We keep this conversation. It is not legal advice."
FILES = {
    "site.yaml": f"name: Harbour & Co\nlogo: logo.svg\ncolor: '#ffcc00'\nnotice: {NOTICE}\n",
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"><circle r="30"/></svg>',
    "shop/team.yaml": """
name: shop
description: Its tools are forms, so it needs no model.
public: true
orchestration: {type: single_agent, lead: clerk}
actions: [record_lead, create_payment_link]
# Stripe counts rupiah in hundredths, and browsers do not.
firm: {product: Full assessment, price: 880, currency: IDR}
""",
    "shop/agents/clerk.md": "---\nname: clerk\ntools: record_lead, create_payment_link\n---\nSell.\n",
}
# A graduate of a listed university with five years of work, who leaves every other question out.
APPLICANT = {
    "bachelor_university": "浙江大学",
    "nationality": "CN",
    "residency": "mainland",
    "highest_degree": "bachelor",
    "work_months_last_5y": "６０",
    "bachelor_graduation_year": "2015",
    "annual_income_hkd": "90万",
    "previously_granted_ttps": "false",
    "criminal_record": "none",
    "has_adverse_immigration_record": "false",
    "can_self_support": "true",
}


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firm")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    with other_site() as site, StripeServer() as stripe:
        env = {"MOOT_SITE": "site.yaml", "MOOT_EMBED_ORIGINS": site.url, "MOOT_JWT_SECRET": SECRET, **stripe.settings}
        stack = Stack(folder, env=env, teams=[folder / "shop"])
        stack.site, stack.stripe = site, stripe
        try:
            yield stack.start()
        finally:
            stack.stop()


def fill_in(form):
    """Answer the questions that are showing, go on, and return their fields."""
    fields = form.locator("[name]").evaluate_all("inputs => [...new Set(inputs.map(input => input.name))]")
    for field in filter(APPLICANT.__contains__, fields):
        control, value = form.locator(f"[name={field}]"), APPLICANT[field]
        if control.count() > 1:
            form.locator(f"[name={field}][value={value}]").check()
        elif field == "nationality":
            control.select_option(value)
        else:
            control.fill(value)
    button(form, "Continue").click()
    expect(form.locator(f"[name={fields[0]}]")).to_have_count(0)
    return fields


def test_the_eligibility_form_reaches_a_verdict_with_no_model(page, firm):
    open_chat(page, firm, "consulting")
    page.get_by_role("button", name="Eligibility check").first.click()
    form = page.get_by_role("dialog")
    expect(button(form, "Continue")).to_be_visible()
    card = form.get_by_role("group", name="Top Talent Pass, Category B")
    asked = fill_in(form)
    card.locator("summary").click()
    button(card, "Answer this scheme's questions").click()
    while "Not decided yet" in card.inner_text():
        asked += fill_in(form)
    expect(card.locator("summary")).to_contain_text("Meets the criteria")
    expect(card).to_contain_text("Yours: 60 months")
    expect(card.get_by_role("link").first).to_have_attribute("href", re.compile(r"https://[\w.]+\.gov\.hk/"))
    expect(form.get_by_role("group", name="Category C")).to_contain_text("Does not meet the criteria")
    assert len(asked) == len(set(asked)) < 16
    profile = chat_of(page, firm).events("action_complete")[-1]["output"]["profile"]
    assert profile.keys() == APPLICANT.keys() & asked

    form.get_by_text("Your answers").click()
    button(form, "Change Months of work in the last 5 years").click()
    months = form.locator("[name=work_months_last_5y]")
    months.fill("61")
    assert "0–60" in months.evaluate("input => input.validationMessage")
    months.fill("12")
    button(form, "Continue").click()
    expect(card.locator("summary")).to_contain_text("Does not meet the criteria")

    page.keyboard.press("Escape")
    button(page, "What we remember").click()
    expect(page.get_by_role("dialog")).to_contain_text("浙江大学")
    button(page, "Delete Bachelor's university").click()
    expect(button(page, "Delete Bachelor's university")).to_be_hidden()
    facts = firm.call("GET", "/v1/memory", token=chat_of(page, firm).token)["facts"]
    assert {"work_months_last_5y", "bachelor_university"} & {fact["key"] for fact in facts} == {"work_months_last_5y"}


def test_one_script_tag_embeds_the_chat_for_the_sites_own_user(page, firm):
    token = jwt.encode({"sub": "member-7", "exp": time.time() + 600}, SECRET)
    tag = example("consulting.md", "html").replace("https://chat.example.com", firm.url)
    firm.site.html = '<html lang="en">' + tag.replace("<script", f'<script data-token="{token}"')
    page.goto(firm.site.url)
    expect(button(page, "Harbour & Co")).to_have_css("background-color", "rgb(255, 204, 0)")
    button(page, "Harbour & Co").click()
    chat = page.frame_locator("iframe")
    logo = chat.get_by_role("heading", name="Harbour & Co").locator("img")
    assert logo.evaluate("image => image.decode().then(() => image.naturalWidth)") == 30
    expect(chat.get_by_text(NOTICE)).to_be_visible()
    assert chat.get_by_role("textbox").count() == 0
    button(chat, "Agree and continue").click()
    chat.get_by_role("button", name="What is the Top Talent Pass").click()
    expect(answer(chat)).to_contain_text(re.compile("Reference answer.*who is it for", re.S))
    expect(answer(chat).get_by_role("link").first).to_be_visible()
    expect(chat.get_by_role("list", name="Stage of the consultation")).to_be_visible()

    [listed] = firm.call("GET", "/v1/conversations", params={"userId": "member-7"})["conversations"]
    _, accepted, message, *_ = Chat(firm, listed["conversationId"], token).events()
    assert (accepted["notice"], message["type"]) == (NOTICE, "user_message")
    button(chat, "Close").click()
    expect(button(page, "Harbour & Co")).to_be_focused()

    renewed = jwt.encode({"sub": "member-7", "exp": time.time() + 900}, SECRET)
    button(page, "Harbour & Co").click()
    with page.expect_response("**/v1/me"):
        page.evaluate("token => document.querySelector('script').dataset.token = token", renewed)
    with page.expect_request(lambda request: request.headers.get("authorization") == f"Bearer {renewed}"):
        say(chat, "And my family?")

    page.evaluate("delete document.querySelector('script').dataset.token")
    expect(chat.get_by_role("heading", name="Which route")).to_be_visible()
    expect(chat.get_by_text(NOTICE)).to_be_visible()


def test_a_site_that_gives_its_token_late_keeps_its_users_chat_and_draft_until_they_sign_out(page, firm):
    token = jwt.encode({"sub": "member-8", "exp": time.time() + 600}, SECRET)
    firm.site.html = f'<html lang="en"><script src="{firm.url}/embed.js"></script>'
    chat = page.frame_locator("iframe")

    def set_token():
        expect(chat.get_by_text(NOTICE)).to_be_visible()
        with page.expect_event("framenavigated"):
            page.evaluate("token => document.querySelector('script').dataset.token = token", token)

    page.goto(firm.site.url)
    button(page, "Harbour & Co").click()
    set_token()
    button(chat, "Agree and continue").click()
    say(chat, "What is QMAS?")
    chat.get_by_role("textbox").fill("Half a thought")
    page.goto(f"{firm.site.url}/prices")
    set_token()
    expect(chat.get_by_role("log")).to_contain_text("What is QMAS?")
    expect(chat.get_by_role("textbox")).to_have_value("Half a thought")

    page.evaluate("delete document.querySelector('script').dataset.token")
    expect(chat.get_by_text(NOTICE)).to_be_visible()
    assert "Half a thought" not in page.frames[1].evaluate("JSON.stringify(localStorage)")


def test_a_site_that_is_not_on_the_list_gets_no_chat(new_page, firm):
    page = new_page()
    with other_site() as site:
        site.html = f'<script src="{firm.url}/embed.js"></script><iframe src="{firm.url}/?embed=1"></iframe>'
        with page.expect_event("pageerror"):
            page.goto(site.url)
        assert page.get_by_role("button").count() == 0
        assert page.frames[1].url.startswith("chrome-error:")
    assert any("MOOT_EMBED_ORIGINS" in fault for fault in new_page.faults)
    new_page.faults.clear()


def test_a_payment_link_and_its_lead_show_in_the_chat_and_the_console(new_page, firm):
    customer, admin = new_page(), new_page()
    open_chat(customer, firm, "shop")
    say(customer, "I want to buy")
    chat = chat_of(customer, firm)
    chat.wait_for("end")
    lead = {"name": "<b>Test</b>", "email": "lead@example.com", "consent": "Yes, write to me"}
    for tool, given in {"record_lead": lead, "create_payment_link": {}}.items():
        firm.call("POST", f"{chat.path}/actions/{tool}", token=chat.token, json=given)
    [session] = firm.stripe.sessions.values()
    expect(customer.get_by_role("link", name="Go to payment")).to_have_attribute("href", session["url"])

    open_console(admin, firm, "leads")
    leads = admin.get_by_role("table", name="Leads")
    expect(leads.get_by_role("cell")).to_contain_text(["<b>Test</b>", "lead@example.com", "Not assessed"])
    button(admin, "Record as paid").click()
    button(admin.get_by_role("dialog"), "Record as paid").click()
    expect(leads.get_by_role("cell", name="Paid")).to_be_visible()
    expect(customer.get_by_text("We have received your payment of IDR 880.00.")).to_be_visible()
    expect(customer.get_by_role("link", name="Go to payment")).to_be_hidden()
