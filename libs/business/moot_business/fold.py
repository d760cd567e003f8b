"""How an event changes a row of `records`.

Across partitions, and after a restore, conversations do not come in the order of time, and the rows may be there
already. So the result must be the same in any order of conversations, and when an event is folded again.
"""

from datetime import timedelta
from functools import reduce
from typing import NamedTuple

from moot_business.contracts import (
    ClientChange,
    ClientNote,
    Contact,
    Filed,
    Payment,
    Payments,
    RefusedNotification,
    Reminder,
)
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.subjects import is_sandbox, key_of

EVENTS: tuple[str, ...] = ("lead_recorded", "payment_link_created", "payment_recorded")
EVENTS += ("payment_link_closing", "client_noted", "client_changed", "message_scheduled")
EVENTS += ("notification_refused", "notification_retried")

_FILED: dict[str, type[Filed]] = {
    "note": ClientNote,
    "change": ClientChange,
    "reminder": Reminder,
    "refusal": RefusedNotification,
}
"""The kinds of row that hold one event: the latest with their key. So two writers at once never share a row."""

_SAME_MOMENT = timedelta(minutes=1)


class Change(NamedTuple):
    event: e.Event
    user_id: str
    team: str


def is_folded(record: Json) -> bool:
    if record["type"] == "message_scheduled":
        return bool(record.get("consent")) and not is_sandbox(record["conversationId"])
    return record["type"] in EVENTS


def row_key(change: Change) -> str:
    """One row holds a user's contact for a team, all of their payments for a product, or one event."""
    match event := change.event:
        case e.PaymentLink() | e.PaymentRecorded() | e.PaymentLinkClosing():
            name = f"payments.{key_of(event.product)}"
        case e.ClientNoted():
            name = f"note.{key_of(f'{event.by} {event.note_id}')}"
        case e.ClientChanged():
            name = f"change.{key_of(event.id)}"
        case e.MessageScheduled():
            name = f"reminder.{key_of(event.wait_id)}"
        case e.NotificationRefused() | e.NotificationRetried():
            name = f"refusal.{key_of(f'{event.conversation_id} {event.about_seq} {event.channel}')}"
        case _:
            name = f"lead.{change.team}"
    return f"{key_of(change.user_id)}.{name}"


def kind_of(key: str) -> str:
    return key.split(".")[1]


def fold_row(changes: list[Change], row: bytes | None) -> bytes:
    """The changes all have this row's key, and are in the log's order."""
    if model := _FILED.get(kind_of(row_key(changes[0]))):
        filed = (each.event.as_json() | {"userId": each.user_id, "team": each.team} for each in changes)
        return _latest(model, *(model.model_validate(each).encode() for each in filed), row)
    if isinstance(changes[0].event, e.LeadRecorded):
        contacts = sorted(map(_contact, changes), key=lambda each: each.recorded_at)
        return _merge_contacts(Contact.model_validate_json(row) if row else None, reduce(_corrected, contacts)).encode()
    payments = Payments.model_validate_json(row).payments if row else []
    for change in changes:
        payments = _payments(change, payments)
    return Payments(payments=payments).encode()


def merge_rows(key: str, imported: bytes, row: bytes | None) -> bytes:
    """Each may have what the other lacks, since retention has erased the events."""
    if row is None:
        return imported
    if model := _FILED.get(kind_of(key)):
        return _latest(model, imported, row)
    if kind_of(key) == "lead":
        return _merge_contacts(*map(Contact.model_validate_json, (imported, row))).encode()
    payments = [each for source in (row, imported) for each in Payments.model_validate_json(source).payments]
    payments.sort(key=lambda each: ("open", "expired", "paid").index(each.status))
    return Payments(payments=[*{each.payment_id: each for each in payments}.values()]).encode()


def _latest(model: type[Filed], *rows: bytes | None) -> bytes:
    return max(filter(None, rows), key=lambda row: model.model_validate_json(row).at)


def _contact(change: Change) -> Contact:
    given = change.event.model_dump(include=set(Contact.model_fields), by_alias=False)
    return Contact(**given, user_id=change.user_id, team=change.team, recorded_at=change.event.at)


def _corrected(older: Contact, newer: Contact) -> Contact:
    return older.model_copy(update={name: value for name, value in newer if value is not None})


def _merge_contacts(known: Contact | None, new: Contact) -> Contact:
    if known is None or new.recorded_at < known.recorded_at:
        return _corrected(new, known or new)
    merged = _corrected(known, new)
    # Release 0.1.0 wrote the row a moment before the event.
    is_repeat = dict(merged) | {"recorded_at": known.recorded_at} == dict(known)
    return known if is_repeat and new.recorded_at < known.recorded_at + _SAME_MOMENT else merged


def _payments(change: Change, known: list[Payment]) -> list[Payment]:
    event = change.event
    if isinstance(event, e.PaymentLinkClosing):
        closing = {"close_problem": event.problem}
        return [each.model_copy(update=closing) if each.payment_id == event.payment_id else each for each in known]
    assert isinstance(event, e.PaymentLink | e.PaymentRecorded)
    if (payment := next((each for each in known if each.payment_id == event.payment_id), None)) is None:
        given = event.model_dump(include=set(Payment.model_fields), by_alias=False)
        known = [payment := Payment(**given, user_id=change.user_id, team=change.team, created_at=event.at), *known]
    if isinstance(event, e.PaymentRecorded) and payment.status != "paid":
        payment.status, payment.paid_at, payment.by = "paid", event.at, event.by
    if any(each.status == "paid" for each in known):
        # Whoever records a payment closes the open link, or records that it could not.
        known = [each.model_copy(update={"status": "expired"}) if each.status == "open" else each for each in known]
    return known
