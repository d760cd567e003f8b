"""Saying who caused a decision, when it was not the conversation's own user."""

from moot_contracts.events import ApprovalDecided, Event, TurnStart, WaitEnded
from moot_log.draft import Draft

SCHEDULE = "schedule"
"""The `by` of a message that was sent because its time had come."""


def attribute(draft: Draft, by: str) -> None:
    """Give `by` to the draft's events that name nobody. A turn's start names whoever wrote its messages."""
    if draft.events and not _is_overdue(draft.events[0]):
        for event in draft.events:
            if event.by is None and not isinstance(event, TurnStart):
                event.by = by


def other_than_user(event: Event, user_id: str) -> str | None:
    """Its `by`, unless that names the user, as an answer's or a decision's does."""
    return None if event.by in (user_id, user_id.removeprefix("token:")) else event.by


def _is_overdue(event: Event) -> bool:
    """A late answer only records that the time had run out, which nobody caused."""
    return (isinstance(event, ApprovalDecided) and event.verdict == "expired") or (
        isinstance(event, WaitEnded) and event.outcome == "time"
    )
