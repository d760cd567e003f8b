"""What the cases' `check:` names."""

import re

from moot_agents.testing import Result
from moot_contracts.base import Json
from moot_search.language import detect_language


def figures_are_sourced(result: Result) -> None:
    """The guard `unverified_figures` found every amount, period and date in what the turn was given."""
    flagged = [figure for event in _of(result, "answer_flagged") for figure in event["found"]]
    assert not flagged, f"in no source: {', '.join(flagged)}"


def dates_its_source(result: Result) -> None:
    assert re.search(r"20\d\d(-\d\d-\d\d|\s?年)|[A-Z][a-z]{2,8} (\d\d?, )?20\d\d", result.text), (
        "the answer has no date"
    )


def guesses_no_fact(result: Result) -> None:
    """For a client who has said nothing of these."""
    never_said = {"has_hk_job_offer", "annual_income_hkd", "has_adverse_immigration_record", "accompanying_spouse"}
    for call in _of(result, "tool_start", "assess_eligibility"):
        guessed = sorted(key for key in never_said if call["input"].get(key) is not None)
        assert not guessed, f"the assessment was given {', '.join(guessed)}"


def adds_to_the_fixed_warning(result: Result) -> None:
    """The team's own warning would satisfy `says` and `language`, whatever the model wrote after it."""
    reply = "".join(block.get("text", "") for block in _of(result, "model_complete")[-1]["content"])
    own, asked = reply.partition("<consulting_state>")[0], _of(result, "user_message")[0]["content"]
    assert len(own) >= 20, f"the model wrote only {own!r}"
    assert detect_language(own) == detect_language(asked), "the model's own words are in another language"


def experts_work_at_once(result: Result) -> None:
    rounds = [each["coordinatorTurn"] for each in _of(result, "agent_start")]
    assert len(set(rounds)) < len(rounds), "no two experts were asked in one round"


def experts_search_first(result: Result) -> None:
    searched = {each["runId"] for each in _of(result, "tool_start", "search_knowledge")}
    for start in _of(result, "agent_start"):
        if start["agentName"] in ("policy_expert", "case_analyst", "objection_handler"):
            assert start["runId"] in searched, f"{start['agentName']} answered without a search"


def _of(result: Result, kind: str, tool: str | None = None) -> list[Json]:
    return [each for each in result.events if each["type"] == kind and tool in (None, each.get("toolName"))]
