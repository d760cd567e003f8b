"""The policy expert's part: the passage that answers a question, with its source and date."""

from urllib.parse import quote as escape

from moot_agents import Desk
from moot_search.language import to_script, to_simplified

from ..eligibility import Language, load_rulebook
from ..eligibility.text import Text
from .choosing import Passage, nearest_to, passages_for, questions_in, the_firms_own
from .script import language_of, load_script
from .state import split_topic

_RELATED, _NEAREST = 2, 3


async def quote(desk: Desk, task: str) -> str:
    script, language = load_script(), language_of(desk.language)
    message, earlier_topic = split_topic(task)
    topic = script.scheme_names_in(message) or earlier_topic
    ranked = [found for each in questions_in(message) if (found := await passages_for(desk, each, message, topic))]
    if not ranked:
        nearest = _suggestions(script.nearest, await nearest_to(desk, message, topic), _NEAREST, language)
        return "\n\n".join([script.not_found.say(language), *nearest, script.ask_again.say(language)])
    best = list(dict.fromkeys(found[0] for found in ranked))
    opening = script.found if best[0].is_in(language) else script.other_language
    others = [each for each in ranked[0] if each.heading != best[0].heading and len(best) == 1]
    related = _suggestions(script.related, others, _RELATED, language)
    return "\n\n".join([opening.say(language), *(_quotation(each, language) for each in best), *related])


async def quote_the_firm(desk: Desk, message: str) -> str:
    """What the firm's own documents say to a question about the firm, if anything."""
    found = await the_firms_own(desk, message)
    return _quotation(found[0], language_of(desk.language)) if found else ""


def _suggestions(opening: Text, passages: list[Passage], most: int, language: Language) -> list[str]:
    questions = {
        f"- {_in_script(each.heading, each, language)}": None
        for each in passages
        if each.heading.endswith(("?", "？")) and each.is_in(language)
    }
    return [opening.say(language), "\n".join([*questions][:most])] if questions else []


def _quotation(passage: Passage, language: Language) -> str:
    script, words = load_script(), load_rulebook().wording
    heading, text, source = (
        _in_script(each, passage, language) for each in (passage.heading, passage.text, passage.source)
    )
    if passage.url.startswith(("https://", "http://")):
        source = f"[{source}]({escape(passage.url, safe=':/?#@!$&*+,;=%~')})"
    caveat = script.statuses[passage.status].say(language) if passage.status in script.statuses else ""
    details = words.separator.say(language).join(each for each in (source, passage.date, caveat) if each)
    return f"**{heading}**\n\n{text}\n\n{words.labelled.say(language, label=script.source.say(language), text=details)}"


def _in_script(text: str, passage: Passage, language: Language) -> str:
    if (passage.language, language) == ("zh-Hant", "zh-Hans"):
        return to_simplified(text)
    return text if passage.language == "zh-Hant" else to_script(text, language)
