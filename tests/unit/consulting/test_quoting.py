"""An answer holds for the client's visa, or says that it may not, and a doubtful passage is not quoted."""

import re
from collections import Counter

import pytest
import yaml

from moot_context.parser import MAX_EXAMPLE_CHARACTERS
from moot_teams.consulting.reference.script import load_script
from tests.bench.advice import TUNING, judge
from tests.unit.consulting.desk import Visitor, bundled_shelf


def heading(answer):
    return re.search(r"^\*\*(.*)\*\*$", answer, re.MULTILINE)[1]


def test_every_rule_says_whom_it_applies_to_and_how_it_is_asked_for():
    for passage in bundled_shelf().passages:
        if passage.status != "illustration":
            assert all((passage.applies_to, passage.asked_as, passage.needs)), passage.title
            # The rest would be cut off.
            assert max(len(passage.asked_as), len(passage.needs)) <= 1000, passage.title
            assert len(passage.example_question) <= MAX_EXAMPLE_CHARACTERS, passage.title


def test_no_example_is_a_question_that_is_scored():
    examples = {line for passage in bundled_shelf().passages for line in passage.example_question.splitlines()}
    for path in (TUNING, TUNING.with_name("advice-development.yaml")):
        for questions in yaml.safe_load(path.read_bytes()).values():
            assert examples.isdisjoint(questions)


@pytest.mark.parametrize(
    "question", ["TTPS", "TTPS renewal", "高才通续签", "永居", "dependant visa", "CIES", "什么是高才通", "專才係咩？"]
)
def test_a_subject_typed_alone_is_answered(question):
    assert judge(question, [])[1]


@pytest.mark.parametrize(
    "question",
    ["高才通B类需要什么条件？", "What is the Top Talent Pass?", "Who may apply for the Top Talent Pass?"],
)
def test_the_manuals_first_questions_are_answered_with_no_model(question):
    assert judge(question, ["ttps/"])[0] == "right"


def test_a_pattern_that_matches_in_passing_gives_way_to_a_certain_article():
    question = "I am on a dependant visa through my wife. Am I free to work part time?"
    assert load_script().situation_in(question)
    assert "work on a dependant visa" in heading(Visitor().ask(question))


def test_both_languages_apply_each_passage_to_the_same_visas():
    english, chinese = (
        [load_script().visas_in(each.applies_to) for each in bundled_shelf().passages if each.language == language]
        for language in ("en", "zh-Hans")
    )
    assert english == chinese


@pytest.mark.parametrize(
    ("question", "profile", "ending"),
    [
        ("Do I need a release letter to change employer?", {}, "Which visa do you hold"),
        ("換雇主要離職證明嗎", {}, "哪種簽證"),
        ("Do I need a release letter to change employer on GEP?", {}, "Applies to: work visas"),
        ("Do I need a release letter to change employer?", {"current_visa": "asmtp"}, "Applies to: work visas"),
        ("Can I renew on commission from selling insurance?", {"current_visa": "iang"}, "may not hold for your visa"),
    ],
)
def test_a_passage_for_some_visas_asks_which_unless_the_message_or_the_facts_say(question, profile, ending):
    assert ending in Visitor(profile).ask(question)


@pytest.mark.parametrize(("held", "name"), [("ttps", "TTPS"), ("iang", "IANG"), ("qmas", "QMAS")])
def test_the_saved_visa_chooses_between_the_schemes_rules(held, name):
    answer = Visitor({"current_visa": held}).ask("What are the requirements to renew?")
    assert re.search(f"renew.*{name}|{name}.*renew", heading(answer))


@pytest.mark.parametrize(
    "question", ["I'm on a work visa. How do I withdraw my MPF?", "专才可以申请公屋吗", "Can I bring my dog on TTPS?"]
)
def test_a_subject_that_is_not_covered_is_declined_though_a_visa_is_named(question):
    assert judge(question, []) == ("right", "")
    assert bundled_shelf().search(question)[0].passage.status == "uncovered"


def test_the_questions_that_search_was_tuned_on_stay_answered():
    questions = yaml.safe_load(TUNING.read_bytes())
    sample = [*questions["public"].items(), *[*questions["written"].items()][::8]]
    outcomes = Counter(judge(question, labels)[0] for question, labels in sample)
    assert outcomes["right"] >= 0.7 * len(sample)
    assert outcomes["wrong"] <= 0.07 * len(sample)


def test_work_without_permission_is_not_answered_from_the_visa_of_somebody_else():
    answer = Visitor().ask("I'm on a work visa and have been freelancing on weekends. My wife has a dependant visa.")
    assert "dependant" not in heading(answer)


def test_an_invented_case_never_answers_a_question_about_a_rule():
    assert (
        "illustration"
        not in Visitor({"current_visa": "asmtp"}).ask("Can I start a business?").partition("You could")[0]
    )


def test_a_new_visitor_who_asks_if_they_can_apply_is_told_what_the_scheme_is():
    assert "Top Talent Pass" in heading(Visitor().ask("Can I apply for TTPS?"))
