"""What a reference answer works from: the shape of `script.yaml`, and the state report that it reads and continues."""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from moot_agents import Desk
from moot_search.language import to_simplified

from ..eligibility.assessment import Scheme
from ..eligibility.rulebook import read_data
from ..eligibility.text import Data, Language, Text
from ..eligibility.wording import Plain, Valued, slots
from .risks import Cue, Sign, load_risks, risks_in

Intent = Literal[
    "greeting",
    "thanks",
    "who",
    "person",
    "contact",
    "price",
    "booking",
    "options",
    "eligibility",
    "own_stay",
    "example",
    "trouble",
    "definition",
    "elsewhere",
]
Detail = Literal["wechat", "phone", "email", "hours", "booking_url"]
AboutTheForm = Literal["use_the_form", "confirm_in_the_form", "from_saved_facts"]

# Enough to tell what a message wants, and it bounds the work on a pasted book.
_LISTENED_TO = 1000

_TOPIC, _HOLDS = "\n\nLast asked about: ", "\n\nHolds the visa: "
_START = {"currentStage": "greeting", "collectedFields": {}, "nextAction": "", "confidenceLevel": "low"}


class Situation(Data):
    # A risk of `risks.yaml`, or patterns of its own.
    told_by: str | Sign
    heading: Plain
    # The whole article is about the situation, so a passage of it that ranks first is the narrower answer.
    or_its_article: bool = False

    def is_in(self, plain: str, risks: list[str]) -> bool:
        return self.told_by in risks if isinstance(self.told_by, str) else self.told_by.is_in(plain)


class Visa(Data):
    name: Plain
    cue: Cue


class Script(Data):
    intents: dict[Intent, Cue]
    schemes: dict[Scheme, Cue]
    visas: dict[str, Visa]
    situations: dict[str, Situation]

    welcome: Plain
    welcome_back: Plain
    thanks: Plain
    who: Plain
    person_asked: Plain
    contact: Plain
    no_contact: Plain
    details: dict[Detail, Plain]
    price: Annotated[Text, slots("product", "price")]
    booking: Valued
    see_a_person: Plain

    overview: Plain
    found: Plain
    source: Plain
    statuses: dict[str, Plain]
    applies_to: Plain
    which_visa: Valued
    other_visa: Valued
    other_language: Plain
    related: Plain
    not_found: Plain
    nearest: Plain
    ask_again: Plain
    search_failed: Plain

    use_the_form: Plain
    confirm_in_the_form: Plain
    from_saved_facts: Plain
    your_position: Plain
    see_all: Plain
    facts_left_out: Valued
    assessment_failed: Plain
    not_saved: Plain
    in_a_chat_app: dict[AboutTheForm, Plain]

    def wants(self, intent: Intent, message: str) -> bool:
        return bool(self.intents[intent].search(_plain(message)))

    def subject_of(self, message: str) -> str | None:
        """Of a question such as "What is TTPS?"."""
        subject, found = self.intents["definition"].subn("", _plain(message).strip())
        return subject if found else None

    def situation_in(self, message: str) -> Situation | None:
        plain, risks = _plain(message), risks_in(message)
        return next((each for each in self.situations.values() if each.is_in(plain, risks)), None)

    def visas_in(self, text: str) -> set[str]:
        plain = _plain(text)
        return {key for key, visa in self.visas.items() if visa.cue.search(plain)}

    def schemes_in(self, message: str) -> list[Scheme]:
        plain = _plain(message)
        return [scheme for scheme, cue in self.schemes.items() if cue.search(plain)]

    def scheme_names_in(self, message: str) -> str:
        """The words by which it names them."""
        plain = _plain(message)
        return " ".join({found[0]: None for cue in self.schemes.values() if (found := cue.search(plain))})


def language_of(code: str) -> Language:
    return "zh-Hans" if code == "zh-Hans" else "zh-Hant" if code == "zh-Hant" else "en"


@cache
def load_script() -> Script:
    load_risks()
    return read_data(Path(__file__).with_name("script.yaml"), Script)


def script_for(desk: Desk) -> Script:
    script = load_script()
    if "channel" not in desk.metadata:
        return script
    return script.model_copy(update={str(name): text for name, text in script.in_a_chat_app.items()})


def _plain(message: str) -> str:
    """Lower case and Simplified, with one space for any run of punctuation."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", message[:_LISTENED_TO]).casefold())
    return to_simplified(" ".join(words))


def last_state(desk: Desk) -> dict[str, Any]:
    """A model may have written it, so it can be anything."""
    try:
        state = json.loads(desk.context.get("state", "{}"))
    except ValueError:
        state = {}
    return _START | state if isinstance(state, dict) else dict(_START)


def with_topic(message: str, state: dict[str, Any]) -> str:
    """A task for the policy expert, who sees nothing else of the conversation."""
    return f"{message}{_TOPIC}{state['topic']}" if state.get("topic") else message


def split_topic(task: str) -> tuple[str, str]:
    message, mark, topic = task.rpartition(_TOPIC)
    return (message, topic) if mark else (task, "")


def with_visa(task: str, facts: dict[str, object]) -> str:
    held = str(facts.get("current_visa"))
    return f"{task}{_HOLDS}{held}" if held in load_script().visas else task


def split_visa(task: str) -> tuple[str, str]:
    rest, mark, held = task.rpartition(_HOLDS)
    return (rest, held) if mark and held in load_script().visas else (task, "")
