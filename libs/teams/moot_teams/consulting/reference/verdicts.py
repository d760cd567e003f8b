"""The assessment expert's part: the rule engine, run on what is remembered."""

from moot_agents import Desk

from ..eligibility import Assessment, Profile, render
from .script import load_script


async def assess_known_facts(desk: Desk, question: str) -> str:
    script = load_script()
    remembered = await desk.call("get_user_context")
    facts = {each["key"]: each["value"] for each in remembered if each["key"] in Profile.model_fields}
    assessment = Assessment.model_validate(await desk.call("assess_eligibility", **facts, hypothetical=True))
    return f"{render(assessment)}\n{script.from_saved_facts.say(assessment.language)}"
