"""The eligibility form with no model. Memory is the one source of its answers."""

import re
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import answer, button, chat_of, open_chat, open_console, overflows, say
from tests.support.stack import Stack

EARNER = {
    "current_visa": "none",
    "nationality": "CN",
    "annual_income_hkd": 3_000_000,
    "previously_granted_ttps": False,
    "criminal_record": "minor",
}
# A copy made by 0.1.0, which saves facts as that release did.
FIRST_RELEASE = "my-consulting"
CONVICTION = "A conviction needs review"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    with tarfile.open(Path(__file__).parents[1] / "frozen/0.1.0/teams.tar.gz") as teams:
        teams.extractall(folder / "copied", filter="data")
    stack = Stack(folder, teams=[folder / "copied/teams" / FIRST_RELEASE])
    try:
        yield stack.start()
    finally:
        stack.stop()


class Client:
    def __init__(self, page, stack, team="consulting"):
        self.page, self.stack, self.team, self.form = page, stack, team, page.get_by_role("dialog")
        open_chat(page, stack, team)
        self.token = page.evaluate("JSON.parse(localStorage['moot.visitor']).state.token")

    def call(self, method, path, **options):
        return self.stack.call(method, f"/v1/{path}", token=self.token, **options)

    def gave(self, **facts):
        """In another conversation, or another tab."""
        made = self.call("POST", "conversations", json={"team": self.team})["conversationId"]
        self.call("POST", f"conversations/{made}/actions/assess_eligibility", json=facts)

    def memory(self):
        return {fact["key"]: fact["value"] for fact in self.call("GET", "memory")["facts"]}

    def open(self):
        button(self.page, "Eligibility check").click()
        expect(self.form.locator("form")).to_be_visible()

    def see_results(self, **facts):
        self.gave(**facts)
        self.open()
        self.submit("See my results")

    def close(self):
        expect(self.form).to_have_count(1)  # A confirmation closes only when its request has been answered.
        button(self.form, "Close").click()
        expect(self.form).to_be_hidden()

    def submit(self, name="Continue"):
        with self.page.expect_response("**/actions/*"):
            button(self.form, name).click()
        expect(self.form.locator("form h3")).to_have_text(re.compile("still matter|nothing more"))

    def change(self, name):
        self.form.locator(".answers").evaluate("details => details.open = true")
        button(self.form, f"Change {name}").click()
        return self.form.locator("form [name]")

    def ask(self, message):
        before = self.page.get_by_role("article").count()
        say(self.page, message)
        expect(self.page.get_by_role("article")).to_have_count(before + 2)
        expect(answer(self.page)).to_have_attribute("aria-busy", "false")

    def verdict(self, scheme):
        return self.form.get_by_role("group", name=scheme).locator("summary")


@pytest.fixture
def client(page, office):
    return Client(page, office)


def test_a_correction_wins_over_messages_older_conversations_and_a_form_that_was_left_open(client, page):
    client.see_results(**EARNER)
    expect(client.verdict("Category A")).to_contain_text("Meets the criteria")
    client.close()
    client.ask("What is QMAS?")
    client.open()
    client.change("Annual income").fill("300,000")
    client.submit()
    client.close()
    client.ask("What is IANG?")
    client.open()
    expect(client.verdict("Category A")).to_contain_text("Does not meet")
    assert client.memory()["annual_income_hkd"] == 300_000
    client.close()

    client.gave(annual_income_hkd=400_000)
    button(page, "See the reasons, or go on").click()
    expect(client.change("Annual income")).to_have_value("400000")

    client.gave(annual_income_hkd=500_000)
    client.call("DELETE", "memory", params={"key": "criminal_record"})
    client.change("Nationality").select_option("GB")
    client.submit()
    memory = client.memory()
    assert (memory["annual_income_hkd"], memory["nationality"], "criminal_record" in memory) == (500_000, "GB", False)


def test_a_deletion_holds_and_shows_at_once(client, page, office):
    client.see_results(**EARNER)
    client.close()
    client.ask("I am 35")
    known = page.locator(".progress details")
    expect(known).to_contain_text("Criminal record")
    button(page, "What we remember").click()
    assert CONVICTION in client.memory()["assessment"]
    button(page, "Delete Criminal record").click()
    expect(known).not_to_contain_text("Criminal record")
    assert client.memory().keys() == EARNER.keys() - {"criminal_record"}

    button(page, "Delete all").click()
    button(page, "Yes, delete everything").click()
    expect(known).to_have_count(0)
    client.close()
    office.moot("rebuild", "memory")
    button(page, "See the reasons, or go on").click()
    expect(client.form.locator("[name=age]")).to_have_value("35")
    assert client.memory() == {}
    client.submit()
    assert client.memory().keys() == {"age", "assessment"}


def test_emptying_a_field_of_any_kind_deletes_it(client):
    client.see_results(age=35, nationality="CN", english_proficient=True, iang_graduation_date="2020-07-01")
    client.change("Age").fill("")
    client.submit()
    client.change("Nationality").select_option("")
    client.submit()
    client.change("Good English")
    client.form.get_by_label("Not sure").check()
    client.submit()
    assert client.memory().keys() == {"iang_graduation_date", "assessment"}
    client.change("Its graduation date").fill("")
    client.submit()
    assert client.memory() == {}


@pytest.mark.parametrize("team", ["consulting", FIRST_RELEASE])
def test_a_yes_for_one_university_does_not_count_for_another(page, office, team):
    client = Client(page, office, team)
    graduate = {"bachelor_university": "Hilltop College", "bachelor_university_listed": True, "work_months_last_5y": 60}
    client.see_results(**graduate, nationality="CN", previously_granted_ttps=False, criminal_record="none")
    expect(client.verdict("Category B")).to_contain_text("Meets the criteria")
    client.change("Bachelor's university").fill("Lakeside College")
    client.submit()
    expect(client.verdict("Category B")).to_contain_text("Not decided yet")
    assert "bachelor_university_listed" not in client.memory()
    expect(client.form.locator("[name=bachelor_university_listed]:not(:checked)")).to_have_count(3)

    client.change("Criminal record")
    client.form.get_by_label("Not sure").check()
    client.submit()
    assert "criminal_record" not in client.memory()


def test_an_amount_may_have_its_unit_and_another_currency_is_refused(client):
    client.see_results(annual_income_hkd=1)
    for typed, value in {"2500000元": 2_500_000, "260万港币": 2_600_000}.items():
        client.change("Annual income").fill(typed)
        client.submit()
        assert client.memory()["annual_income_hkd"] == value
    (income := client.change("Annual income")).fill("250万人民币")
    assert "Hong Kong dollars" in income.evaluate("input => input.validationMessage")


def test_an_untouched_form_makes_no_conversation_and_saves_nothing(client):
    client.open()
    expect(client.form.get_by_label("Current Hong Kong visa")).to_be_visible()
    client.close()
    assert (client.call("GET", "conversations")["conversations"], client.memory()) == ([], {})

    client.gave(age=35)
    before = client.call("GET", "memory")
    client.open()
    expect(client.form).to_contain_text("We still have your answers")
    client.close()
    assert (len(client.call("GET", "conversations")["conversations"]), client.call("GET", "memory")) == (1, before)


def test_facts_in_a_message_prefill_the_form_and_count_only_once_confirmed(client, page, office):
    client.ask("35岁，武汉大学本科，工作十年，我老婆年薪300万")
    button(page, "Check and confirm").click()
    expect(client.form.locator("[name=bachelor_university]")).to_have_value("武汉大学")
    assert (client.memory(), chat_of(page, office).events("action_complete")) == ({}, [])
    client.form.locator("[name=age]").fill("36")
    client.form.locator("[name=work_months_graduate_level]").fill("")
    client.submit()
    confirmed = {"age": 36, "bachelor_university": "武汉大学", "highest_degree": "bachelor", "work_months_last_5y": 60}
    assert client.memory() | {"assessment": ""} == confirmed | {"assessment": ""}
    client.close()

    client.ask("I earn HK$900,000")
    offer = page.get_by_role("region", name="Details from your message")
    expect(offer.locator("dt")).to_have_text(["Annual income"])
    client.gave(annual_income_hkd=800_000)
    client.open()
    expect(client.change("Annual income")).to_have_value("800000")


def test_an_operator_who_writes_as_the_user_is_shown_that_users_answers(client, new_page, office):
    client.gave(age=47)
    operator = new_page()
    open_console(operator, office, f"teams/consulting/chat/{chat_of(client.page, office).id}")
    expect(operator.locator(".progress details")).to_contain_text("Age47")


def test_a_holder_sees_their_dates_and_any_concern_first_and_can_keep_the_report(new_page, office):
    client = Client(page := new_page(viewport={"width": 360, "height": 740}), office)
    holder = {"current_visa": "ttps", "visa_expiry_date": "2099-03-15", "hk_resident_since": "2097-03-20"}
    job = dict.fromkeys(["has_hk_job_offer", "job_matches_background", "job_pay_at_market_level"], True)
    name = "<img src=x> College"
    client.see_results(
        **EARNER | holder | job,
        residency="mainland",
        highest_degree="bachelor",
        job_on_talent_list=True,
        bachelor_university=name,
    )
    expect(client.form.get_by_role("group", name="Your status")).to_contain_text(re.compile("2098-12-15.*2104-03-20"))
    expect(client.form.get_by_role("group", name="Category")).to_have_count(0)
    expect(client.verdict("Mainland Talents")).to_contain_text(re.compile(f"Meets the criteria.*{CONVICTION}"))
    far = client.form.get_by_role("region", name="Out of reach").get_by_role("group")
    expect(far.first).to_be_visible()
    assert {each.bounding_box()["height"] < 30 for each in far.all()} == {True}
    assert not overflows(page)

    with page.expect_download() as saving:
        button(client.form, "Download report").click()
    saved = saving.value.path().read_text()
    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    assert ("Continue" in printed, name in printed, "<img" in saved) == (False, True, False)
    for part in (CONVICTION, "Meets the criteria", "2098-12-15", "HK$1,900", "TTPS.html", "A recent photograph"):
        assert (part, part in printed, part in saved) == (part, True, True)
