"""One conversation, as the index knows it, and the rows that its events add."""

from dataclasses import dataclass, field
from datetime import datetime

from pydantic import Field

from moot_audit.index.turns import LONGEST_QUESTION, UNANSWERED, Source, Turn, Work
from moot_contracts import events as e
from moot_contracts.base import Contract, Json
from moot_contracts.http import ConversationSummary
from moot_log.listing import summary_of, title_of
from moot_log.state import is_task
from moot_log.transcript import as_written

CONTACT_FIELDS = ("name", "phone", "wechat", "email")

# Not the steps of a turn, or the list would be shuffled for as long as two answers stream.
_ACTIVITY = {
    *("conversation_forked", "user_message", "human_message", "action_complete", "end", "task_end", "wait_ended"),
    *("handover_requested", "handover_taken", "handover_ended", "approval_requested", "approval_decided"),
    *("payment_recorded", "channel_received"),
}
_BY_URGENCY = (
    *("needs_person", "held", "needs_approval", "missed"),
    *("answering", "crew_working", "waits_for_user", "waiting"),
)
_OF_A_HANDOVER = ("needs_person", "held", "missed")
_MOST_UNANSWERED = 10


class Contact(Contract):
    at: datetime
    is_stated: bool
    """By the client or by staff, rather than taken from a profile or a token."""
    fields: dict[str, str]


class Listed(Contract):
    summary: ConversationSummary
    seq: int = 0
    open: dict[str, str] = Field(default_factory=dict)
    """The status that each open run, approval, wait or handover stands for, by its id."""
    unanswered: dict[str, str] = Field(default_factory=dict)
    """The start of each message that no turn has taken yet, by its id."""
    question: str = ""
    """Of the latest turn that had one. A flow or a crew works on it over several."""
    declined: str = ""
    """As last reported. A model that is shown its last report may repeat it."""
    standing: list[int] = Field(default_factory=list)
    """The passages of the latest context block, which is not given again for as long as it stays the same."""

    def shown(self) -> ConversationSummary:
        statuses = set(self.open.values())
        status = next((each for each in _BY_URGENCY if each in statuses), "idle")
        return self.summary.model_copy(update={"status": status, "running": "answering" in statuses})

    def add(self, event: e.Event) -> None:
        summary, self.seq = self.summary, event.seq
        summary.updated_at = event.at
        if event.type in _ACTIVITY:
            summary.active_at = event.at
        match event:
            case e.UserMessage() if event.visibility == "user":
                text = event.content.strip() or " ".join(each.name for each in event.attachments[:1])
                summary.title = summary.title or title_of(text)
                kept = [*self.unanswered.items()][-_MOST_UNANSWERED:]
                self.unanswered = dict(kept) | {event.message_id: text[:LONGEST_QUESTION]}
            case e.TurnStart():
                asked = "\n".join(filter(None, map(self.unanswered.get, event.message_ids)))
                self.question, self.unanswered = asked[:LONGEST_QUESTION] or self.question, {}
            case e.ConversationForked():
                summary.created_at = event.at
            case _:
                self._follow_status(event)

    def _follow_status(self, event: e.Event) -> None:
        match event:
            case e.RunOrdered(run_id=str(run)) if run == event.turn_id or is_task(run):
                self.open[run] = "crew_working" if is_task(run) else "answering"
            case e.End(turn_id=str(key)) | e.RunSuspended(run_id=str(key)) | e.TaskEnd(run_id=str(key)):
                self.open.pop(key, None)
            case e.ApprovalRequested():
                self.open[event.decision_id] = "needs_approval" if event.approver == "operator" else "waits_for_user"
            case e.Wait():
                self.open[event.wait_id] = "waits_for_user" if isinstance(event, e.QuestionAsked) else "waiting"
            case e.ApprovalDecided(decision_id=key) | e.WaitEnded(wait_id=key):
                self.open.pop(key, None)
            case e.HandoverRequested() | e.HandoverTaken() | e.HandoverEnded():
                self.open = {key: each for key, each in self.open.items() if each not in _OF_A_HANDOVER}
                self.summary.held_by = event.by if isinstance(event, e.HandoverTaken) else None
                if not isinstance(event, e.HandoverEnded):
                    self.open[event.handover_id] = "held" if self.summary.held_by else "needs_person"
                elif event.leaves == "missed":
                    self.open[str(event.seq)] = "missed"
            case e.DealtWith():
                self.open = {key: each for key, each in self.open.items() if key not in map(str, event.seqs)}


def listed_of(created: e.ConversationCreated) -> Listed:
    return Listed(summary=summary_of(created).model_copy(update={"active_at": created.at}))


def turn_key(event: e.Event) -> str | None:
    """Of the turn, task or form that an event is part of, or about."""
    if isinstance(event, e.QuestionResolved):
        return event.asked_in
    if isinstance(event, e.ActionComplete):
        return f"form_{event.seq}"
    return event.run_id if is_task(event.run_id) else event.turn_id


@dataclass
class Change:
    """What a page of the log does to one conversation."""

    listed: Listed
    turns: dict[str, Turn] = field(default_factory=dict)
    texts: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By `seq`, each with its source."""
    contacts: dict[int, Contact] = field(default_factory=dict)
    sources: dict[int, Source] = field(default_factory=dict)
    uses: dict[tuple[str, int], str] = field(default_factory=dict)
    """How each source reached a turn, by the turn's key and the source's id."""
    is_fork: bool = False
    """Its turns so far were copies, and count where they happened."""

    def add(self, event: e.Event) -> None:
        self.listed.add(event)
        if self.listed.summary.sandbox:
            return
        if isinstance(event, e.ConversationForked):
            self.is_fork, self.turns, self.uses = True, {}, {}
        if said := _said(event):
            self.texts[event.seq] = said
        if contact := _contact(event):
            self.contacts[event.seq] = contact
        if key := turn_key(event):
            self._add_to_turn(key, event)

    def _add_to_turn(self, key: str, event: e.Event) -> None:
        if key not in self.turns and isinstance(event, e.RunOrdered | e.TaskStart | e.ActionComplete):
            question = self.listed.question if is_task(key) else ""
            self.turns[key] = Turn(seq=event.seq, at=event.at, question=question, work=Work())
        if (turn := self.turns.get(key)) is None:
            return
        turn.add(event)
        if (work := turn.work) is None:
            return
        match event:
            case e.TurnStart():
                turn.question = self.listed.question
            case e.StateUpdate() if UNANSWERED in event.state:
                declined = str(event.state[UNANSWERED] or "")[:LONGEST_QUESTION]
                if declined and declined != self.listed.declined:
                    turn.doubt("declined")
                self.listed.declined, work.has_reported = declined, True
            case e.RunSuspended():  # It may wait for days, and the user has read what it said so far.
                self._publish(key, turn, work, by_model=True)
            case e.End() | e.TaskEnd() | e.ActionComplete():
                self._publish(key, turn, work, by_model=not (isinstance(event, e.End) and event.source == "reference"))
                turn.work = None

    def _publish(self, key: str, turn: Turn, work: Work, *, by_model: bool) -> None:
        team = self.listed.summary.team
        if answer := work.answer:
            self.texts[turn.seq] = "answer", answer
        block = [work.source_of(each) for each in work.passages if each.via == "context"]
        if block:
            self.listed.standing = [each.id_in(team) for each in block]
            self.sources |= {each.id_in(team): each for each in block}
        elif by_model and not is_task(key) and any(kind == "model" for kind, _ in work.names):
            self.uses |= {(key, each): "context" for each in self.listed.standing}
        for source, via in work.rested_on(by_model=by_model).items():
            self.sources[source_id := source.id_in(team)] = source
            self.uses[key, source_id] = via


def _said(event: e.Event) -> tuple[str, str] | None:
    match event:
        case e.UserMessage() if event.visibility != "internal":
            source = "agent" if event.recipient_id else "staff" if event.by else "user"
            return source, "\n".join([event.content, *(each.name for each in event.attachments)])
        case e.ChannelReceived(content=str(refused)):
            return "user", refused
        case e.HumanMessage():
            return "staff", event.content
        case e.WaitEnded(outcome="answered", message_id=None):
            return "user", as_written(event.answer)
    return None


def _contact(event: e.Event) -> Contact | None:
    given: Json
    match event:
        case e.ConversationCreated(metadata=dict(given)) | e.ClaimsChanged(claims=given):
            is_stated = False
        case e.LeadRecorded() | e.ClientChanged():
            given, is_stated = event.as_json(), True
        case _:
            return None
    fields = {name: str(given[name])[:500] for name in CONTACT_FIELDS if type(given.get(name)) in (str, int)}
    return Contact(at=event.at, is_stated=is_stated, fields=fields) if fields else None
