"""One turn, as the index knows it: what its answer rested on, and whether staff should look at it."""

import hashlib
from datetime import datetime
from typing import NamedTuple

from pydantic import Field

from moot_audit.index.passages import Given, in_block, in_result
from moot_audit.index.words import letters
from moot_contracts import events as e
from moot_contracts.base import Contract

UNANSWERED = "unanswered"
"""The key of a team's state report that holds a question which it could not answer."""
LONGEST_QUESTION = 500


class Source(NamedTuple):
    kind: str
    name: str
    cites: str = ""
    document: str = ""
    text: str = ""

    def id_in(self, team: str) -> int:
        return int.from_bytes(hashlib.sha256(repr((team, *self)).encode()).digest()[:8]) >> 1


class Work(Contract):
    """What is kept of a turn only until it ends."""

    pieces: list[tuple[int, str | None, str]] = Field(default_factory=list)
    """Of the answer, each with its `seq` and run."""
    names: set[tuple[str, str]] = Field(default_factory=set)
    passages: list[Given] = Field(default_factory=list)
    documents: dict[str, str] = Field(default_factory=dict)
    """By a passage's title and what it cites."""
    has_searched: bool = False
    has_reported: bool = False
    """The team has said whether it could answer."""

    @property
    def answer(self) -> str:
        return "".join(text for *_, text in self.pieces)

    def add(self, event: e.Event) -> None:
        match event:
            case e.Text():
                self.pieces.append((event.seq, event.run_id, event.content))
            case e.TextRetracted():
                self.pieces = [each for each in self.pieces if each[1] != event.run_id or each[0] < event.from_seq]
            case e.RunClaimed() | e.TurnStart():
                self.names.add(("release", event.release))
            case e.ModelComplete() if event.status != "failed":
                self.names.add(("model", event.model))
            case e.ToolStart() | e.ActionComplete():
                self.names.add(("tool", event.tool_name))
            case e.ToolComplete():
                self.names.add(("tool", event.tool_name))
                if event.tool_name == "search_knowledge" and (found := in_result(event.output)) is not None:
                    self.passages += found
                    self.has_searched = True
            case e.ContextInjected(kind="knowledge"):
                self.passages += in_block(event.content)
            case e.PassagesFound():
                self._add_found(event.passages)

    def _add_found(self, found: list[e.FoundPassage]) -> None:
        self.has_searched = True
        for each in found:
            title = each.title or each.source
            self.documents[f"{title}\n{each.source}"] = each.document
            if each.text is not None:
                relevant = each.relevant is not False
                self.passages.append(
                    Given(title=title, cites=each.source, text=each.text, via="search", relevant=relevant)
                )

    def source_of(self, given: Given) -> Source:
        document = self.documents.get(f"{given.title}\n{given.cites}", "")
        return Source("passage", given.title, given.cites, document, given.text)

    def rested_on(self, *, by_model: bool) -> dict[Source, str]:
        """Each with how it reached the turn. A model may have used whatever it read; without one, the answer quotes."""
        found = {Source(kind, name): kind for kind, name in self.names}
        if by_model:
            return found | {self.source_of(each): each.via for each in self.passages}
        answer = letters(self.answer)
        return found | {self.source_of(each): "quoted" for each in self.passages if each.is_quoted_in(answer)}


class Turn(Contract):
    """Also a crew's task, or a form."""

    seq: int
    at: datetime
    question: str = ""
    work: Work | None = None
    doubts: list[str] = Field(default_factory=list)
    found: list[str] = Field(default_factory=list)
    rated_down: bool = False
    comment: str | None = None
    is_resolved: bool = False

    @property
    def reasons(self) -> list[str]:
        return [] if self.is_resolved else [*self.doubts, *(["rated_down"] if self.rated_down else [])]

    def doubt(self, reason: str) -> None:
        self.doubts = [*dict.fromkeys([*self.doubts, reason])]

    def add(self, event: e.Event) -> None:
        match event:
            case e.TurnRated():
                is_down = event.rating == "down"
                comment = f"{event.by}: {event.comment}" if event.by and event.comment else event.comment
                # A complaint that staff have not seen brings it back.
                self.is_resolved &= not is_down or (self.rated_down and comment == self.comment)
                self.rated_down, self.comment = is_down, comment
            case e.QuestionResolved():
                self.is_resolved = True
            case e.AnswerFlagged():
                self.found = [*dict.fromkeys([*self.found, *event.found])]
                self.doubt("flagged")
            case e.Error(code="refusal"):
                self.doubt("declined")
            case e.End(reason="completed") if (work := self.work) and work.has_searched and not work.has_reported:
                if self.question and not any(each.relevant for each in work.passages):
                    self.doubt("not_found")
            case _ if self.work:
                self.work.add(event)
