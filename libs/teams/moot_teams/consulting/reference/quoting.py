"""The policy expert's part: choose the passage that answers a question, and quote it with its source and date.

An article is quoted only at a confidence of 0.8 or more. For whoever writes one:

    - Keep knowledge/en/ and knowledge/zh/ alike, passage by passage. One with a status is quoted only in its language.
    - Give `applies_to`: its visas, or `any visa`. A passage is quoted alone, so where the answer depends on the visa,
      open the article with a passage that gives the cases.
    - Give `asked_as`, `needs` and a few `example_question` lines. The bundled ones are model-written.
    - Put a subject that you do not advise on in not-covered.md. Its passages attract such questions and are not quoted.
    - Give `status: secondary` to whatever no government page states, and say whose account it is. Mark a conclusion
      with "our reading" (据此推断).
    - On an expired stay, a refusal or work without permission, write a warning and send the client to a person.
    - Give no `url` of another agency or law firm, since clients see every link. Date an undated source by the day read.
    - If you change a heading that `situations` in reference/script.yaml names, change it there too.
"""

import re
from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import quote as escape

from pydantic.alias_generators import to_camel

from moot_agents import Desk
from moot_search.asking import point_of
from moot_search.language import to_script, to_simplified

from ..eligibility import Language, load_rulebook
from ..eligibility.text import Text
from .script import language_of, load_script, split_topic, split_visa

_RELATED, _NEAREST = 2, 3
# The confidence that an article needs to be quoted. Lower answers more questions, and more of them wrongly.
_SURE = 0.8
# The confidence at which an article outweighs a pattern of the script, and the least that makes it a rival to one.
_CERTAIN, _RIVAL = 0.9, 0.3

_SEARCHED_CHARACTERS = 2000
_CANDIDATES = 12
_MOST_QUESTIONS = 3
_STATUSES_OF_ARTICLES = ("official", "secondary", "unconfirmed", "illustration", "uncovered")
# Markdown would run their paragraphs together, and into the last item of a list.
_A_LINE_A_PARAGRAPH = (".docx", ".pptx", ".html", ".htm")
_AFTER_A_QUESTION = re.compile(r"(?<=[?？])(?![?？!！])")


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    source: str
    url: str
    date: str
    status: str
    language: str
    relevant: bool
    applies_to: str
    confidence: float | None = field(compare=False)

    @property
    def article(self) -> str:
        return self.title.partition(": ")[0]

    @property
    def heading(self) -> str:
        return self.title.partition(": ")[2] or self.title or self.source

    @property
    def is_the_firms(self) -> bool:
        """The articles on the rules all say how far they can be trusted. What a firm writes about itself does not."""
        return self.status not in _STATUSES_OF_ARTICLES

    @property
    def is_sure(self) -> bool:
        return self.status not in ("uncovered", "illustration") and (
            self.confidence is None or self.confidence >= _SURE
        )

    def reaches(self, confidence: float) -> bool:
        return (self.confidence or 0) >= confidence

    def is_in(self, language: str) -> bool:
        """Either Chinese script counts, as it can be converted."""
        return self.language[:2] == language[:2]

    def is_headed(self, question: str) -> bool:
        return to_simplified(question).strip().casefold() == to_simplified(self.heading).casefold()


async def quote(desk: Desk, task: str) -> str:
    script, language = load_script(), language_of(desk.language)
    task, held = split_visa(task)
    message, earlier_topic = split_topic(task)
    topic = script.scheme_names_in(message) or earlier_topic or (held and script.visas[held].name.say(language))
    ranked = await _answers(desk, message, topic)
    if not ranked:
        nearest = _suggestions(script.nearest, await nearest_to(desk, message, topic), _NEAREST, language)
        return "\n\n".join([script.not_found.say(language), *nearest, script.ask_again.say(language)])
    best = list(dict.fromkeys(found[0] for found in ranked))
    opening = script.found if best[0].is_in(language) else script.other_language
    others = [each for each in ranked[0] if each.heading != best[0].heading and len(best) == 1]
    related = _suggestions(script.related, others, _RELATED, language)
    named = script.visas_in(message) or script.visas_in(topic) | ({held} if held else set())
    quoted = [part for each in best for part in (_quotation(each, language), *_scope(each, named, language))]
    return "\n\n".join([opening.say(language), *quoted, *related])


async def quote_the_firm(desk: Desk, message: str) -> str:
    """What the firm's own documents say to a question about the firm, if anything."""
    found = await the_firms_own(desk, message)
    return _quotation(found[0], language_of(desk.language)) if found else ""


def _suggestions(opening: Text, passages: list[Passage], most: int, language: Language) -> list[str]:
    questions = {
        f"- {_in_script(each.heading, each, language)}": None
        for each in passages
        if each.heading.endswith(("?", "？")) and each.is_in(language) and each.status != "uncovered"
    }
    return [opening.say(language), "\n".join([*questions][:most])] if questions else []


def _quotation(passage: Passage, language: Language) -> str:
    script, words = load_script(), load_rulebook().wording
    heading, text, source = (
        _in_script(each, passage, language) for each in (passage.heading, passage.text, passage.source)
    )
    if passage.source.lower().endswith(_A_LINE_A_PARAGRAPH):
        text = re.sub(r"\n+", "\n\n", text)
    if passage.url.startswith(("https://", "http://")):
        source = f"[{source}]({escape(passage.url, safe=':/?#@!$&*+,;=%~')})"
    caveat = script.statuses[passage.status].say(language) if passage.status in script.statuses else ""
    details = words.separator.say(language).join(each for each in (source, passage.date, caveat) if each)
    return f"**{heading}**\n\n{text}\n\n{words.labelled.say(language, label=script.source.say(language), text=details)}"


def _scope(passage: Passage, named: set[str], language: Language) -> list[str]:
    """Which visas it holds for, with a question or a caution if the client has named none of them."""
    script, value = load_script(), _in_script(passage.applies_to, passage, language)
    own = script.visas_in(passage.applies_to)
    if own and own.isdisjoint(named):
        return [(script.other_visa if named else script.which_visa).say(language, value=value)]
    label = script.applies_to.say(language)
    return [load_rulebook().wording.labelled.say(language, label=label, text=value)] if value else []


def _in_script(text: str, passage: Passage, language: Language) -> str:
    if (passage.language, language) == ("zh-Hant", "zh-Hans"):
        return to_simplified(text)
    return text if passage.language == "zh-Hant" else to_script(text, language)


async def _answers(desk: Desk, message: str, topic: str) -> list[list[Passage]]:
    """Later questions lean on the first, so they are answered only if it is. If not, they may be one, put twice.

    Words such as "what is" weigh much in a short question, so that is tried without them too.
    """
    first, *later = questions_in(message)
    if answer := await passages_for(desk, first, message, topic):
        return [answer, *[found for each in later if (found := await passages_for(desk, each, message, topic))]]
    again = message[:_SEARCHED_CHARACTERS] if later else load_script().subject_of(first)
    whole = await passages_for(desk, again, message, topic) if again else []
    return [whole] if whole else []


def questions_in(message: str) -> list[str]:
    """A message that asks a few things is searched once for each. Whatever follows the last goes with it."""
    *questions, rest = _AFTER_A_QUESTION.split(message[:_SEARCHED_CHARACTERS])
    if not 1 < len(questions) <= _MOST_QUESTIONS:
        return [message[:_SEARCHED_CHARACTERS]]
    return [*questions[:-1], questions[-1] + rest]


async def passages_for(desk: Desk, question: str, message: str, topic: str) -> list[Passage]:
    """The one to quote and then other relevant ones, or nothing. `message` is the whole that has the question."""
    script = load_script()
    ranked = await _ranked(desk, question)
    if same := [each for each in ranked if each.is_headed(message)]:
        return same
    # An invented case is told in a client's words, so it matches well, but it is no authority for a rule.
    cases = [each for each in ranked if each.relevant and each.status == "illustration"]
    found = [each for each in ranked if each.relevant and each not in cases]
    if cases and script.wants("example", question):
        return [*cases, *found]
    if leading := await _for_the_situation(desk, question, found, topic):
        return list(dict.fromkeys([*leading, *found]))
    if script.schemes_in(question):
        return _sure_first(found)
    if script.wants("elsewhere", question):
        return _sure_first([each for each in found if script.wants("elsewhere", f"{each.heading} {each.text}")])
    if sure := _sure_first(found):
        if not topic or _fits(sure[0], topic):
            return sure
    elif script.wants("options", question):
        overview = (await _search(desk, script.overview.say(language_of(desk.language))))[:1]
        # "Which visa do I need?" may follow a story that a narrower article answers.
        if not any(each.article != one.article and each.reaches(_RIVAL) for one in overview for each in found):
            return overview + found
    if topic and (within := _sure_first(await _search(desk, f"{topic} {question}"))):
        # A follow-up is about the scheme under discussion. But the scheme's name alone would make anything relevant.
        return within if within[0] in ranked or within[0] not in (await _search(desk, topic))[:1] else []
    return sure


def _sure_first(found: list[Passage]) -> list[Passage]:
    """Declining is better than a wrong quotation."""
    sure = [each for each in found if each.is_sure][:1]
    return list(dict.fromkeys([*sure, *found])) if sure else []


async def nearest_to(desk: Desk, message: str, topic: str) -> list[Passage]:
    """The best ranked, relevant or not. Words cannot tell a loose wording from another subject, but the client can."""
    return _own_scheme_first(await _ranked(desk, message[:_SEARCHED_CHARACTERS]), topic)


async def the_firms_own(desk: Desk, message: str) -> list[Passage]:
    return [each for each in await _search(desk, message[:_SEARCHED_CHARACTERS]) if each.is_the_firms]


async def _for_the_situation(desk: Desk, question: str, found: list[Passage], topic: str) -> list[Passage]:
    """What must lead the answer when the question tells of one of the script's situations."""
    script = load_script()
    situation = script.situation_in(question)
    if not situation or script.wants("example", question) or script.wants("elsewhere", question):
        return []
    heading = situation.heading.say(language_of(desk.language))
    general = [each for each in await _ranked(desk, heading) if each.is_headed(heading)][:1]
    if not (general and found):
        return general
    best = found[0]
    within = best.article == general[0].article
    narrower = within and (best.is_sure if situation.or_its_article else best.reaches(_CERTAIN))
    # The situation is only background if search is certain, or the sentence that asks leads elsewhere by itself.
    beside = not within and (
        (situation.or_its_article and best.reaches(_CERTAIN))
        or (
            best.reaches(_SURE)
            and not script.situation_in(point := point_of(question))
            and best in (await _search(desk, point))[:1]
        )
    )
    if beside and best.status == "uncovered":
        return []
    if best.is_the_firms or ((narrower or beside) and _fits(best, f"{question} {topic}")):
        return [best, *general]
    # A risk leads whatever search thinks. Other patterns also match in passing, and then it is better to decline.
    doubted = not within and best.reaches(_RIVAL) and not best.is_sure
    return [] if doubted and not isinstance(situation.told_by, str) else general


def _fits(passage: Passage, text: str) -> bool:
    """False for a passage that answers only for visas which the client has not named."""
    script = load_script()
    own = script.visas_in(passage.applies_to)
    return not own or not own.isdisjoint(script.visas_in(text))


def _own_scheme_first(found: list[Passage], text: str) -> list[Passage]:
    """One scheme's quota or deadline, quoted for another, is worse than a looser match."""
    script = load_script()
    asked = set(script.schemes_in(text))
    return sorted(found, key=lambda each: asked.isdisjoint(script.schemes_in(each.title) or asked))


async def _search(desk: Desk, query: str) -> list[Passage]:
    return [each for each in await _ranked(desk, query) if each.relevant]


async def _ranked(desk: Desk, query: str) -> list[Passage]:
    language = language_of(desk.language)
    hits = await desk.call("search_knowledge", query=query, limit=_CANDIDATES, language=language)
    blank: dict[str, Any] = {each.name: "" for each in fields(Passage)} | {"confidence": None}
    found = [Passage(*(hit.get(to_camel(name), missing) for name, missing in blank.items())) for hit in hits]
    # The articles on the rules exist in both languages, so one that matches only in the other is a stray.
    return [each for each in found if each.is_in(language) or each.is_the_firms]
