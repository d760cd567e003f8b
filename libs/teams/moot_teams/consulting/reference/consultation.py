"""The lead's part: tell what a message wants, and put the answer together."""

from collections.abc import Awaitable, Callable

from moot_agents import Desk, ToolFailed

from ..eligibility import Language, load_rulebook
from .script import load_script

Expert = Callable[[str], Awaitable[str]]


async def consult(desk: Desk, *, policy: Expert, assessment: Expert) -> str:
    script, message = load_script(), desk.task
    language, known = script.language(desk.language), bool(desk.context.get("profile"))
    if script.wants("greeting", message):
        lines = [script.welcome_back] if known else [script.welcome, script.use_the_form]
        return "\n\n".join(line.say(language) for line in lines)
    if script.wants("thanks", message):
        return script.thanks.say(language)
    if script.wants("who", message):
        return script.who.say(language)
    if script.wants("person", message):
        await desk.call("request_human", reason=message[:2000])
        return script.person_asked.say(language)
    if script.wants("contact", message):
        return _contact(desk, language)

    parts = [await _or(policy(message), script.search_failed.say(language))]
    if known and (script.wants("eligibility", message) or script.schemes_in(message)):
        parts.append(await _or(assessment(message), script.assessment_failed.say(language)))
    elif script.wants("eligibility", message):
        parts.append(script.use_the_form.say(language))
    return "\n\n".join(parts)


async def _or(answer: Awaitable[str], apology: str) -> str:
    try:
        return await answer
    except ToolFailed:
        return apology


def _contact(desk: Desk, language: Language) -> str:
    script, labelled = load_script(), load_rulebook().wording.labelled
    lines = [
        "- " + labelled.say(language, label=label.say(language), text=value)
        for detail, label in script.details.items()
        if (value := getattr(desk.firm, detail))
    ]
    return "\n".join([script.contact.say(language), "", *lines]) if lines else script.no_contact.say(language)
