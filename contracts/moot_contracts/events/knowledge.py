"""What a turn was given of the team's knowledge, and what staff did about a gap in it."""

from typing import Literal

from moot_contracts.base import Contract
from moot_contracts.events.envelope import Event


class FoundPassage(Contract):
    title: str
    source: str
    document: str
    """The name of its file in the team's knowledge."""
    text: str | None = None
    """With `relevant`, absent if the log has it already, in a context block or the result of `search_knowledge`."""
    relevant: bool | None = None


class PassagesFound(Event):
    """The outcome of one search of the knowledge, by a tool, a guard or for a context block."""

    type: Literal["passages_found"] = "passages_found"
    passages: list[FoundPassage]


class QuestionResolved(Event):
    """Staff have dealt with a question that a turn left unanswered."""

    type: Literal["question_resolved"] = "question_resolved"
    asked_in: str
    """That turn's id."""
    document: str | None = None
    """The name of their answer in the team's knowledge. Absent: it needed none."""
