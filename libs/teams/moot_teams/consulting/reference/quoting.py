"""The policy expert's part: the passage that answers a question, with its source and date."""

from typing import Any

from moot_agents import Desk
from moot_search.language import to_script

from ..eligibility import Language, load_rulebook
from .script import load_script

Passage = dict[str, Any]

_SEARCHED = 2000
_RELATED = 2


async def quote(desk: Desk, question: str) -> str:
    script = load_script()
    language = script.language(desk.language)
    found = await desk.call("search_knowledge", query=question[:_SEARCHED])
    if not (passages := [each for each in found if each["relevant"]]):
        return script.not_found.say(language)
    best, *others = passages
    parts = [f"**{_heading(best)}**", best["text"], _citation(best, language)]
    if related := [f"- {_heading(each)}" for each in others[:_RELATED]]:
        parts += [script.related.say(language), "\n".join(related)]
    return to_script("\n\n".join(parts), language)


def _heading(passage: Passage) -> str:
    title: str = passage.get("title") or passage["source"]
    return title.partition(": ")[2] or title


def _citation(passage: Passage, language: Language) -> str:
    script, words = load_script(), load_rulebook().wording
    source = f"[{passage['source']}]({passage['url']})" if passage.get("url") else passage["source"]
    status = script.statuses.get(passage.get("status", ""))
    details = filter(None, [source, passage.get("date"), status and status.say(language)])
    return words.labelled.say(
        language, label=script.source.say(language), text=words.separator.say(language).join(details)
    )
