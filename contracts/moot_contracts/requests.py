"""Requests between services, each with its reply."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import Field

from moot_contracts.base import VERSION, Contract, Incoming, Json
from moot_contracts.events import FoundPassage


class Request(Incoming):
    v: int = VERSION


class Refusal(Contract):
    """Sent in place of a reply, with the header `Moot-Refused`."""

    code: str
    message: str


Q = TypeVar("Q", bound=Request)
R = TypeVar("R", bound=Contract)


@dataclass(frozen=True)
class Verb(Generic[Q, R]):
    service: str
    name: str
    request: type[Q]
    reply: type[R]
    timeout_s: float = 3

    def for_team(self, team: str) -> "Verb[Q, R]":
        """The same verb, received only by the workers that have this team."""
        return Verb(self.service, f"{self.name}.{team}", self.request, self.reply, self.timeout_s)


class SearchKnowledge(Request):
    team: str
    query: str = Field(max_length=32_000)
    limit: int = Field(5, ge=1, le=50)
    language: str | None = None
    """The language wanted, if it is not the query's."""


class Passage(Contract):
    text: str
    title: str
    source: str
    score: float
    relevant: bool = True
    """False if it shares too little with the query to be quoted as an answer."""
    url: str = ""
    date: str = ""
    status: str = ""
    """How well it is confirmed."""
    language: str = ""
    applies_to: str = ""
    """What it holds for, such as a kind of visa."""
    confidence: float | None = None
    """The chance that it answers the query, from 0 to 1. Only a passage that has `asked_as` gets one."""
    document: str = ""
    """The name of its file in the team's knowledge."""

    def for_the_log(self, *, with_text: bool = False) -> FoundPassage:
        text, relevant = (self.text, self.relevant) if with_text else (None, None)
        return FoundPassage(title=self.title, source=self.source, document=self.document, text=text, relevant=relevant)


class Passages(Contract):
    passages: list[Passage]


class Document(Contract):
    """A file in a team's knowledge."""

    name: str
    """Adding the same name again replaces the document."""
    passages: int
    bundled: bool = False
    """It is in the team's own folder, and is changed there."""
    added_at: datetime | None = None
    date: str | None = None
    """The latest day (YYYY-MM-DD) that its passages give."""
    review_after: str | None = None
    """The earliest day (YYYY-MM-DD) after which, it says, its content should be checked again."""
    warnings: list[str] = Field(default_factory=list)
    """What could not be read, and why."""


class Documents(Contract):
    documents: list[Document]
    next: int | None = None
    """The `offset` of the following page."""


MAX_DOCUMENT_BYTES = 100 * 2**20


class AddDocument(Request):
    team: str
    name: str = Field(min_length=1, max_length=1000)
    """A file's name or path. Its suffix says how to read it; citations show only its last part."""
    blob: str
    """The file in the Object Store. Only its passages are kept, so the caller deletes it afterwards."""


class ListDocuments(Request):
    team: str
    offset: int = Field(0, ge=0)


class RemoveDocument(Request):
    team: str
    name: str


class BuildContext(Request):
    team: str
    user_id: str
    query: str
    kinds: list[str]
    max_tokens: int
    given: dict[str, str] = Field(default_factory=dict)
    """Blocks that the caller made from the conversation. They count toward `maxTokens`."""


class ContextBlocks(Contract):
    blocks: dict[str, str]
    """By kind, most important first."""
    unavailable: list[str] = Field(default_factory=list)
    """Sources that did not answer: `memory`, `knowledge`."""
    passages: list[FoundPassage] = Field(default_factory=list)
    """Where those of the block `knowledge` are from."""


FactKind = Literal["profile", "goal", "preference", "note", "assessment", "order"]


class NewFact(Incoming):
    key: str = Field(min_length=1, max_length=200)
    """What the fact is about. Saving the same key again replaces the value."""
    value: Any
    kind: FactKind = "note"
    depends_on: list[str] | None = Field(None, max_length=100)
    """Keys of other facts. This one is forgotten when one of them is, or gets another value. Absent: as before."""

    @property
    def text(self) -> str:
        """The value as text, the same for the same value."""
        if isinstance(self.value, str):
            return self.value
        return json.dumps(self.value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


class Fact(NewFact):
    origin: str
    """The agent or form that saved it."""
    conversation_id: str | None = None
    saved_at: datetime
    outdated: bool | None = None
    """Of an assessment: a fact that it depends on has changed since."""
    by: str | None = None
    """Who wrote the message or the form that it came from, if not the user."""


class SaveFacts(Request):
    user_id: str = Field(min_length=1)
    facts: list[NewFact] = Field(max_length=100)
    origin: str
    conversation_id: str | None = None
    by: str | None = None


class CopyFacts(Request):
    user_id: str
    to: str
    """The id of a sandbox."""


class CopiedFacts(Contract):
    count: int


class RecallFacts(Request):
    user_id: str
    query: str | None = None
    """Absent: all of them, newest first."""
    kinds: list[FactKind] | None = None
    """Absent: of every kind."""
    limit: int = Field(1000, ge=1, le=1000)
    with_outdated: bool | None = None
    """Also an assessment that a changed fact has outdated. It is kept for staff, and no model is given it."""


class ForgetFacts(Request):
    user_id: str
    keys: list[str] | None = None
    """Absent: all of them."""
    erase: bool = False
    """Also rewrite the database's file, so that no trace is left in it. This can take a while."""


class Facts(Contract):
    facts: list[Fact]


class RunAction(Request):
    conversation_id: str
    tool: str
    input: Json
    language: str | None = None
    by: str | None = None
    """Who filled it in, if not the user."""


class ActionResult(Contract):
    seq: int
    output: Any = None


SEARCH_KNOWLEDGE = Verb("context", "search", SearchKnowledge, Passages, timeout_s=10)
BUILD_CONTEXT = Verb("context", "blocks", BuildContext, ContextBlocks, timeout_s=2)
ADD_DOCUMENT = Verb("context", "add", AddDocument, Document, timeout_s=300)
LIST_DOCUMENTS = Verb("context", "documents", ListDocuments, Documents, timeout_s=60)
REMOVE_DOCUMENT = Verb("context", "remove", RemoveDocument, Document, timeout_s=10)
SAVE_FACTS = Verb("memory", "save", SaveFacts, Facts)
RECALL_FACTS = Verb("memory", "recall", RecallFacts, Facts, timeout_s=1.5)
FORGET_FACTS = Verb("memory", "forget", ForgetFacts, Facts)
COPY_FACTS = Verb("memory", "copy", CopyFacts, CopiedFacts, timeout_s=10)
RUN_ACTION = Verb("coordinator", "action", RunAction, ActionResult, timeout_s=60)

VERBS: tuple[Verb[Any, Any], ...] = tuple(each for each in globals().values() if isinstance(each, Verb))
