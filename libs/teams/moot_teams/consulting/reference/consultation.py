"""The lead tells what a message wants and puts the answer together. The assessment expert runs the rule engine."""

from collections.abc import Awaitable, Callable, Mapping

from pydantic import ValidationError

from moot_agents import Desk, ToolFailed

from ..eligibility import Assessment, Language, Profile, load_rulebook, render
from ..eligibility.assessment import Result, Stay
from ..eligibility.report import flags, summarise
from ..eligibility.stay import makes_pointless
from ..prefill import Reading, read_message
from .quoting import quote_the_firm
from .risks import warnings
from .script import language_of, last_state, load_script, script_for, with_topic, with_visa

Expert = Callable[[str], Awaitable[str]]

_LONGEST_QUESTION = 200


async def consult(desk: Desk, *, policy: Expert, assessment: Expert) -> str:
    script, message, language = script_for(desk), desk.task, language_of(desk.language)
    if reply := await _about_us(desk, language):
        return reply
    facts, schemes, state = await _facts(desk), script.schemes_in(message), last_state(desk)
    choosing = script.wants("options", message) and not script.situation_in(message)
    personal = choosing or script.wants("eligibility", message)

    reading = read_message(message)
    told = {field: value for field, value in reading.facts.items() if facts.get(field) != value}
    # A verdict that ignores what the client has just said may be wrong.
    usable = bool(facts) and not told
    holder = facts.get("current_visa", "none") != "none" and script.wants("own_stay", message)
    asks = not reading.only_facts or bool(script.situation_in(message))

    parts = []
    if asks and (schemes or not (facts and choosing)):
        task = with_visa(with_topic(message, state), facts)
        parts.append(await _or(policy(task), script.search_failed.say(language)))
    # A question that matches no article may be about the client, in words that no cue has.
    unanswered = any(part.startswith(script.not_found.say(language)) for part in parts)
    assessing = usable and (personal or holder or bool(schemes) or unanswered or not asks)
    if unanswered and personal and schemes and not assessing:
        parts = [await _or(policy(script.scheme_names_in(message)), script.search_failed.say(language))]
    if assessing:
        parts.append(await _or(assessment(message), script.assessment_failed.say(language)))
    if told:
        parts.append(script.confirm_in_the_form.say(language))
    elif personal and not assessing:
        parts.append(script.use_the_form.say(language))
    if script.wants("trouble", message) and not warnings(message, language):
        parts.append(script.see_a_person.say(language))
    if assessing and choosing and desk.firm.booking_url:
        parts.append(script.booking.say(language, value=desk.firm.booking_url))

    if assessing or state["currentStage"] == "greeting":
        state["currentStage"] = "assessment" if assessing else "needs"
    if topic := script.scheme_names_in(message):
        state["topic"] = topic
    if told or "suggestedFields" in state:
        state["suggestedFields"] = _suggested(state.get("suggestedFields"), message, reading, told)
    declined = any(part.startswith(script.not_found.say(language)) for part in parts)
    desk.report(state | {"collectedFields": facts, "unanswered": message[:_LONGEST_QUESTION] if declined else ""})
    return "\n\n".join(parts)


def _suggested(earlier: object, message: str, reading: Reading, told: Mapping[str, object]) -> dict[str, object]:
    """Each has the client's words, by which the page finds its message and tells whether a later answer outdates it."""
    kept = {
        field: each
        for field, each in (earlier.items() if isinstance(earlier, dict) else ())
        # The same words, said of someone else, must not bring one back.
        if field not in reading.facts and isinstance(each, dict) and str(each.get("said")) not in message
    }
    return kept | {field: {"value": value, "said": reading.said[field]} for field, value in told.items()}


async def _about_us(desk: Desk, language: Language) -> str | None:
    """The reply to a message that is not about the rules."""
    script, message = script_for(desk), desk.task
    if script.wants("greeting", message):
        lines = [script.welcome_back] if await _facts(desk) else [script.welcome, script.use_the_form]
        return "\n\n".join(line.say(language) for line in lines)
    if script.wants("thanks", message):
        return script.thanks.say(language)
    if script.wants("who", message):
        return script.who.say(language)
    if desk.firm.booking_url and script.wants("booking", message):
        return script.booking.say(language, value=desk.firm.booking_url)
    if script.wants("person", message) or script.wants("booking", message):
        await desk.call("request_human", reason=message[:2000])
        return script.person_asked.say(language)
    if script.wants("contact", message):
        return await _with_own_words(desk, _contact(desk, language)) or script.no_contact.say(language)
    if (firm := desk.firm).product and firm.price and script.wants("price", message):
        offer = script.price.say(language, product=firm.product, price=f"{firm.currency.upper()} {firm.price:,}")
        return await _with_own_words(desk, offer, firm.product_description)
    return None


async def _with_own_words(desk: Desk, *settings: str | None) -> str:
    """The settings hold few details. An address or a price list is in the documents that the firm added."""
    if any(settings):
        desk.report(last_state(desk) | {"unanswered": ""})  # Even if the search finds nothing.
    return "\n\n".join(filter(None, [*settings, await _or(quote_the_firm(desk, desk.task), "")]))


def _contact(desk: Desk, language: Language) -> str:
    script, labelled = load_script(), load_rulebook().wording.labelled
    lines = [
        "- " + labelled.say(language, label=label.say(language), text=value)
        for detail, label in script.details.items()
        if (value := getattr(desk.firm, detail))
    ]
    return "\n".join([script.contact.say(language), "", *lines]) if lines else ""


async def _facts(desk: Desk) -> dict[str, object]:
    try:
        return await known_facts(desk) if desk.context.get("profile") else {}
    except ToolFailed:
        return {}


async def _or(answer: Awaitable[str], apology: str) -> str:
    try:
        return await answer
    except ToolFailed:
        return apology


async def known_facts(desk: Desk) -> dict[str, object]:
    remembered = await desk.call("get_user_context")
    return {each["key"]: each["value"] for each in remembered if each["key"] in Profile.model_fields}


async def assess_known_facts(desk: Desk, question: str) -> str:
    """The whole report for a client who is choosing, and otherwise a few lines on what they asked about."""
    script, words = script_for(desk), load_rulebook().wording
    facts = await known_facts(desk)
    unusable = _unusable(facts)
    usable = {key: value for key, value in facts.items() if key not in unusable}
    assessment = Assessment.model_validate(await desk.call("assess_eligibility", **usable, hypothetical=True))
    language, schemes = assessment.language, script.schemes_in(question)

    if script.wants("options", question) and not schemes:
        parts = [render(assessment).strip(), script.from_saved_facts.say(language)]
    else:
        lines = [_standing(assessment, result) for result in assessment.results if result.scheme in schemes]
        if (stay := assessment.stay) and (not lines or any(makes_pointless(stay, each) for each in schemes)):
            lines.insert(0, _holding(stay, language))
        parts = [
            f"**{script.your_position.say(language)}**",
            *(f"> {words.labelled.say(language, label=each.label, text=each.text)}" for each in assessment.concerns),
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


def _holding(stay: Stay, language: Language) -> str:
    heading = load_rulebook().wording.stay.heading.say(language, value=stay.name)
    said = [*stay.renewal[:3], *stay.permanent_residence[:1]] or stay.conditions
    return "\n  - ".join([f"- {heading}", *(each.text for each in said)])


def _standing(assessment: Assessment, result: Result) -> str:
    words, language = load_rulebook().wording, assessment.language
    if result.verdict == "not_eligible":
        near = [miss.text for miss in assessment.near_misses if miss.scheme == result.scheme]
        details = [(words.outcomes["not_met"], (near or [result.reasons[0].text])[0])]
    else:
        details = [(words.outcomes[each.outcome], each.text) for each in result.reasons if each.outcome != "met"][:1]
    beside = "" if result.verdict == "not_eligible" else flags(assessment)
    verdict = words.labelled.say(
        language, label=result.name, text=f"**{words.verdicts[result.verdict].say(language)}**{beside}"
    )
    lines = (words.labelled.say(language, label=label.say(language), text=text) for label, text in details)
    return "\n  - ".join([f"- {verdict}", *lines])
