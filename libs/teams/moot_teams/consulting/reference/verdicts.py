"""The assessment expert's part: the rule engine, run on what is remembered."""

from pydantic import ValidationError

from moot_agents import Desk

from ..eligibility import Assessment, Profile, load_rulebook, render
from ..eligibility.assessment import Result
from ..eligibility.summary import summarise
from .script import load_script


async def known_facts(desk: Desk) -> dict[str, object]:
    remembered = await desk.call("get_user_context")
    return {each["key"]: each["value"] for each in remembered if each["key"] in Profile.model_fields}


async def assess_known_facts(desk: Desk, question: str) -> str:
    """The whole report for a client who is choosing, and otherwise a few lines on what they asked about."""
    script, words = load_script(), load_rulebook().wording
    facts = await known_facts(desk)
    unusable = _unusable(facts)
    usable = {key: value for key, value in facts.items() if key not in unusable}
    assessment = Assessment.model_validate(await desk.call("assess_eligibility", **usable, hypothetical=True))
    language, schemes = assessment.language, script.schemes_in(question)

    if script.wants("options", question) and not schemes:
        parts = [render(assessment).strip(), script.from_saved_facts.say(language)]
    else:
        lines = [_standing(assessment, result) for result in assessment.results if result.scheme in schemes]
        parts = [
            f"**{script.your_position.say(language)}**",
            "\n".join([*lines, *(f"- {each}" for each in assessment.warnings)])
            if lines
            else summarise(assessment).partition("\n")[0],
            (" " if language == "en" else "").join(
                each.say(language) for each in (script.from_saved_facts, script.see_all)
            ),
            f"*{assessment.disclaimer}*",
        ]
    if unusable:
        asked = " ".join(words.questions[key].say(language) for key in unusable)
        parts.append(script.facts_left_out.say(language, value=asked))
    return "\n\n".join(parts)


def _unusable(facts: dict[str, object]) -> list[str]:
    """A model may have saved "about thirty" as an age. That must not cost the client the other facts."""
    try:
        Profile.model_validate(facts)
    except ValidationError as error:
        return list(dict.fromkeys(str(problem["loc"][0]) for problem in error.errors()))
    return []


def _standing(assessment: Assessment, result: Result) -> str:
    words, language = load_rulebook().wording, assessment.language
    if result.verdict == "not_eligible":
        near = [miss.text for miss in assessment.near_misses if miss.scheme == result.scheme]
        details = [(words.outcomes["not_met"], (near or [result.reasons[0].text])[0])]
    else:
        details = [(words.outcomes[each.outcome], each.text) for each in result.reasons if each.outcome != "met"][:1]
    verdict = words.labelled.say(
        language, label=result.name, text=f"**{words.verdicts[result.verdict].say(language)}**"
    )
    lines = (words.labelled.say(language, label=label.say(language), text=text) for label, text in details)
    return "\n  - ".join([f"- {verdict}", *lines])
