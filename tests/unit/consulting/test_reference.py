"""What a client reads when there is no model. The questions and their expected articles are model-labelled."""

import re
from dataclasses import replace

import pytest

from moot_business.firm import Firm
from moot_search.language import detect_language
from moot_search.sections import Passage
from tests.unit.consulting.desk import Visitor, bundled_shelf

NEARLY_B = {"bachelor_university": "浙大", "bachelor_graduation_year": 2019, "work_months_last_5y": 32}
FIRM = Firm(phone="+852 5550 0100", hours="9 to 6", product="Full review", price=1500, currency="HKD")


def headings(answer):
    return re.findall(r"^\*\*(.*)\*\*$", answer, re.MULTILINE)


@pytest.mark.parametrize("lead", ["coordinator", "solo"])
@pytest.mark.parametrize(
    ("question", "figure"),
    [("高才通A类要多少收入", "250万港元"), ("高才通A類要幾多收入", "250萬港元"), ("TTPS A income?", "HK$2.5 million")],
)
def test_a_rule_is_quoted_in_the_clients_script_with_its_source_and_date(lead, question, figure):
    answer = Visitor(lead=lead).ask(question)
    assert figure in answer
    assert re.search(r"\]\(https://www\.immd\.gov\.hk/\S+\)(, |，)2026-01-20", answer)
    assert detect_language(answer) == detect_language(question)


def test_a_bare_name_is_answered_in_the_language_of_the_conversation():
    assert "非本地畢業生" in Visitor().ask("IANG", "zh-Hant")


def test_traditional_readers_get_only_characters_that_they_write():
    for passage in bundled_shelf().passages:
        if passage.language == "zh-Hans" and passage.title.endswith("？"):
            answer = Visitor().ask(passage.title.partition(": ")[2], "zh-Hant")
            assert [char for char in answer if "一" <= char <= "鿿" and not char.encode("big5hkscs", "ignore")] == []
            assert not re.search("[户税]|摺合|隻[能有計]", answer)


def test_a_suggested_question_gets_its_own_passage():
    passages = [each for each in bundled_shelf().passages if each.language == "en" and each.title.endswith("?")]
    assert len(passages) > 100
    for passage in passages:
        assert passage.text in Visitor().ask(passage.title.partition(": ")[2])


@pytest.mark.parametrize(
    "question",
    ["今天天气怎么样", "邊度有好食嘅雲吞麵", "Write a poem", "我想移民加拿大", "How do I get a US green card?"],
)
def test_nothing_is_quoted_when_nothing_is_relevant(question):
    answer = Visitor().ask(question)
    assert re.match("I found nothing|资料库中没有|資料庫中沒有", answer)
    assert headings(answer) == []


def test_a_gap_in_a_schemes_articles_is_admitted_and_their_questions_are_suggested():
    answer = Visitor().ask("投资移民能买比特币吗")
    assert answer.startswith("资料库中没有找到")
    assert re.search("^- .*(投资移民|资本投资).*？$", answer, re.MULTILINE)


@pytest.mark.parametrize("lead", ["coordinator", "solo"])
def test_a_passage_that_ranks_first_but_is_no_sure_match_is_offered_and_quoted_once_it_is_asked_for(lead):
    own = Passage("In the basement.", "Visits: Where do I leave my bicycle?", "faq.csv", language="en")
    shelf = bundled_shelf().holding([*bundled_shelf().passages, own])
    question = "Drizzle is forecast, so is there a shed or awning for a bicycle?"
    first = shelf.search(question)[0]
    assert (first.passage, first.relevant) == (own, False)

    visitor = Visitor(shelf=shelf, lead=lead)
    answer = visitor.ask(question)
    assert own.text not in answer
    assert own.text in visitor.ask(re.search("^- (.*)$", answer, re.MULTILINE)[1])


def test_a_client_with_saved_facts_is_told_where_they_stand_beside_the_nearest_questions():
    answer = Visitor(NEARLY_B).ask("Which bank gives the best mortgage?")
    assert re.search(r"^- .*\?$", answer, re.MULTILINE)
    assert headings(answer) == ["Where you stand"]


def test_a_chinese_question_is_not_answered_with_an_english_article():
    assert "IANG?" not in Visitor().ask("专科毕业年薪300万可以办吗")


def test_a_firms_own_article_is_quoted_even_outside_the_bundled_subjects():
    own = Passage("薪俸稅的稅率請向我們的會計師查詢。", "常見問題: 薪俸稅稅率", "faq.csv", language="zh-Hant")
    shelf = bundled_shelf().holding([*bundled_shelf().passages, own])
    assert "薪俸税的税率请向我们的会计师查询。\n\n来源：faq.csv" in Visitor(shelf=shelf).ask("薪俸税税率是多少")


@pytest.mark.parametrize("firm", [Firm(), FIRM])
@pytest.mark.parametrize("question", ["What is your address?", "你们公司的地址在哪里", "What are your fees?"])
def test_a_question_about_the_firm_is_answered_from_its_own_articles_too(firm, question):
    own = Passage("请看我们的网站。" if "你" in question else "See our site.", question, "faq.csv", status="live")
    shelf = bundled_shelf().holding([*bundled_shelf().passages, replace(own, language=detect_language(question))])
    answer = Visitor(shelf=shelf, firm=firm).ask(question)
    assert own.text in answer
    assert not re.search("no contact details|没有可以提供", answer)
    assert bool(re.search("5550 0100|HKD 1,500", answer)) == (firm is FIRM)


def test_the_firms_details_are_given_while_search_is_down():
    assert "5550 0100" in Visitor(firm=FIRM, down=("search_knowledge",)).ask("How can I contact you?")


def test_a_firms_article_in_one_language_serves_the_other_whatever_its_sheet_calls_its_status():
    own = Passage("We review it in a week.", "IANG renewal", "faq.csv", status="published", language="en")
    shelf = bundled_shelf().holding([own])
    assert own.text in Visitor(shelf=shelf).ask("IANG续签")


def test_a_passage_that_no_government_page_confirms_says_so():
    assert "not confirmed on a government page" in Visitor().ask("Is Oxford on the list?")


def test_an_invented_case_is_quoted_only_when_a_case_is_asked_for():
    assert "虛構" not in Visitor().ask("我喺香港讀完碩士，幾時要申請IANG？")
    assert "not a real client" in Visitor().ask("Any examples of people like me who got QMAS?")


def test_one_schemes_rule_is_not_quoted_for_another():
    assert "优才" in headings(Visitor().ask("你好，请问优才有名额限制吗"))[0]


def test_each_question_of_a_message_is_answered():
    conditions, time = headings(Visitor().ask("申请优才需要什么条件？要多久？"))
    assert ("条件" in conditions, "优才" in time, "多久" in time) == (True, True, True)


def test_a_follow_up_stays_on_the_scheme_only_where_that_matters():
    visitor = Visitor()
    visitor.ask("What is QMAS?")
    assert "QMAS" in headings(visitor.ask("How long does it take?"))[0]
    assert "dependant visa" in headings(visitor.ask("Can my wife work?"))[0]
    assert headings(visitor.ask("Write a poem")) == []


@pytest.mark.parametrize("lead", ["coordinator", "solo"])
@pytest.mark.parametrize("question", ["我可以申请哪些计划？", "我能申请高才通吗", "高才通B类有什么条件"])
def test_a_known_profile_is_put_through_the_rules(lead, question):
    visitor = Visitor(NEARLY_B, lead=lead)
    assert "还差4个月" in visitor.ask(question)
    assert (visitor.state["currentStage"], visitor.state["collectedFields"]) == ("assessment", NEARLY_B)


@pytest.mark.parametrize(
    ("profile", "message"),
    [({}, "Hello"), ({}, "I earn HK$3 million. Do I qualify for TTPS?"), (NEARLY_B, "Which schemes can I apply for?")],
)
def test_in_a_chat_app_a_person_is_offered_in_place_of_the_form(profile, message):
    assert "eligibility form" in Visitor(profile).ask(message)
    answer = Visitor(profile, metadata={"channel": "wechat"}).ask(message)
    assert ("eligibility form" in answer, "talk to a person" in answer) == (False, True)


def test_with_no_profile_no_verdict_is_given_and_the_form_is_offered():
    visitor = Visitor()
    assert "eligibility form" in visitor.ask("I earn HK$3 million. Do I qualify for TTPS?")
    assert "assess_eligibility" not in visitor.calls


def test_an_unusable_fact_is_asked_again_and_costs_no_other():
    answer = Visitor(NEARLY_B | {"age": "about thirty"}).ask("Which schemes can I apply for?")
    assert "4 months more" in answer
    assert "answer them again: How old are you?" in answer


def test_the_rules_still_run_while_search_is_down():
    answer = Visitor(NEARLY_B, down=("search_knowledge",)).ask("Do I qualify for TTPS?")
    assert "cannot search" in answer
    assert "4 months more" in answer


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("转人工", True),
        ("我想找个顾问聊聊", True),
        ("申请一定要找顾问吗", False),
        ("Can I speak to a consultant?", True),
        ("做人工智能可以申请吗", False),
        ("我要幾多人工", False),
    ],
)
def test_a_person_is_asked_for_only_when_the_client_asks(message, asks):
    visitor = Visitor()
    visitor.ask(message)
    assert ("request_human" in visitor.calls) == asks


def test_the_firms_details_are_given_as_set_and_the_unset_are_never_mentioned():
    contact = Visitor(firm=FIRM).ask("How can I contact you?")
    assert contact.splitlines()[2:] == ["- Phone: +852 5550 0100", "- Hours: 9 to 6"]
    assert "Full review costs HKD 1,500" in Visitor(firm=FIRM).ask("What do you charge?")
    for message in ("Hello", "How can I contact you?", "What do you charge?", "I want the paid assessment"):
        assert not re.search("(?i)wechat|phone|hours|paid assessment|to order|None", Visitor().ask(message))
