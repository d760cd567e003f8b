"""What is asked across conversations: the staff's list, the unanswered questions, and who was affected."""

from datetime import date, datetime
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import Field, StringConstraints, field_validator, model_validator

from moot_contracts.base import Contract, Incoming
from moot_contracts.http import Conversations
from moot_contracts.requests import Request, Verb

SourceKind = Literal["passage", "document", "tool", "model", "release"]
SOURCE_KINDS: tuple[SourceKind, ...] = get_args(SourceKind)

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


def client_of(user_id: str, conversation_id: str) -> str:
    """Whose contact a conversation gives. One of a named token's may be with anybody, so it stands alone."""
    return conversation_id if user_id.startswith("token:") else user_id


class PagedQuery(Request):
    teams: list[str] | None = None
    """Absent: all of them."""
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=500)


class ConversationQuery(PagedQuery):
    q: str = Field("", max_length=200)
    user_id: str | None = None


class QuestionQuery(PagedQuery):
    reason: str | None = None


class UnansweredQuestion(Contract):
    """One that staff should look at. Long texts are cut."""

    conversation_id: str
    turn_id: str
    user_id: str
    team: str
    at: datetime
    question: str
    answer: str
    reasons: list[str]
    """`declined`, `not_found` (no search found a relevant passage), `flagged` (by a guard) or `rated_down`."""
    found: list[str]
    """What guards flagged, such as unverified figures."""
    comment: str | None = None
    """The user's, with their rating."""


class Questions(Contract):
    questions: list[UnansweredQuestion]
    """Newest first."""
    next: int | None = None
    """The `offset` of the following page."""


class StaffAnswer(Incoming):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
    """As any client may read it. Erasure does not reach the knowledge, so leave out what is personal."""
    answer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]
    replace: bool = False
    """Whether it may replace an earlier answer to the same question."""


class ImpactFilter(Incoming):
    """A turn must fit all that is given."""

    passage: _Name | None = Field(None, description="Words that stand together in its title or its text.")
    document: _Name | None = Field(None, description="A file's name, a document's title, or the source that it cites.")
    tool: _Name | None = None
    model: _Name | None = Field(None, description="Its name, or a part of it.")
    release: _Name | None = None
    since: date | None = None
    until: date | None = Field(None, description="Both ends count.")
    timezone: str = Field("UTC", max_length=100, description="Of the days, and of the times in a spreadsheet.")
    team: str | None = Field(None, max_length=200)

    @property
    def named(self) -> dict[SourceKind, str]:
        return {kind: name for kind in SOURCE_KINDS if (name := getattr(self, kind))}

    @field_validator("timezone")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError("is not a time zone, such as Asia/Hong_Kong") from None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not self.named:
            raise ValueError("name a passage, document, tool, model or release")
        if self.since and self.until and self.since > self.until:
            raise ValueError("the first day is after the last")
        return self


class ImpactQuery(Request):
    filter: ImpactFilter
    teams: list[str] | None = None
    after: tuple[int, str, str] | None = None
    """As the page before gave it."""
    titles: list[str] = Field(default_factory=list)
    """The document's. Older turns recorded only these, and not its name."""


class Reliance(Contract):
    name: str
    """A passage's title, or the name of a tool, model or release."""
    via: str
    """For a passage `context`, `search` or `quoted` (in an answer that no model wrote). Otherwise its kind."""


class AffectedTurn(Contract):
    conversation_id: str
    turn_id: str
    """For a crew's task its run's id, and for a form `form_SEQ`."""
    at: datetime
    question: str
    rested_on: list[Reliance]
    """The first five of those that were asked about."""


class AffectedClient(Contract):
    user_id: str
    team: str
    name: str | None = None
    phone: str | None = None
    wechat: str | None = None
    email: str | None = None
    turns: list[AffectedTurn]
    """Oldest first."""


class ImpactPage(Contract):
    """Some turns, in the order of time."""

    clients: list[AffectedClient] = Field(default_factory=list)
    unknown: list[SourceKind] = Field(default_factory=list)
    after: tuple[int, str, str] | None = None


class Impact(Contract):
    clients: list[AffectedClient]
    """By name. Those without one come last."""
    client_count: int
    turn_count: int
    unknown: list[SourceKind] = Field(default_factory=list)
    """Those for which the name fits nothing that any answer has rested on. It may be misspelt."""
    next: int | None = None
    """The `offset` of the following page."""


class SourceQuery(PagedQuery):
    kind: SourceKind
    q: str = Field("", max_length=2000)


class SourceNames(Contract):
    names: list[str]


class DocumentQuery(Request):
    team: str | None = None
    name: str


class DocumentTitles(Contract):
    titles: list[str]


LIST_CONVERSATIONS = Verb("audit", "conversations", ConversationQuery, Conversations, timeout_s=3)
LIST_QUESTIONS = Verb("audit", "questions", QuestionQuery, Questions, timeout_s=30)
FIND_IMPACT = Verb("audit", "impact", ImpactQuery, ImpactPage, timeout_s=120)
LIST_SOURCES = Verb("audit", "sources", SourceQuery, SourceNames, timeout_s=30)
DOCUMENT_TITLES = Verb("context", "titles", DocumentQuery, DocumentTitles, timeout_s=60)
