"""What a conversation waits for: an answer, a signal or a time."""

from datetime import datetime
from typing import Any, Literal

from moot_contracts.base import Json
from moot_contracts.events.envelope import Event, FollowedUp

SIGNAL_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"


class Wait(FollowedUp):
    wait_id: str
    until: datetime | None = None
    """When it ends with the outcome `time`."""


class QuestionAsked(Wait):
    """A flow or an agent waits for the user's answer. The question has also been shown as text."""

    type: Literal["question_asked"] = "question_asked"
    question: str
    answer_schema: Json | None = None
    """JSON Schema. Absent: the answer is text."""
    tool_use_id: str | None = None
    """An agent's call. Its turn is suspended, and goes on with the answer."""


class WaitStarted(Wait):
    """A flow sleeps, or waits for a signal."""

    type: Literal["wait_started"] = "wait_started"
    signal: str | None = None


class MessageScheduled(Wait):
    """At `until`, the team is given this message and answers it."""

    type: Literal["message_scheduled"] = "message_scheduled"
    content: str
    name: str | None = None
    consent: str | None = None
    """The user's own words, if they asked for it. That makes it a reminder, whose `content` is worded for them."""


class ReminderDue(FollowedUp):
    """A reminder's time has come. The firm is told, since the user may never open the conversation again."""

    type: Literal["reminder_due"] = "reminder_due"
    wait_id: str
    content: str


class WaitEnded(Event):
    """The one outcome of a question, a wait or a scheduled message."""

    type: Literal["wait_ended"] = "wait_ended"
    wait_id: str
    outcome: str
    """`answered`, `signal`, `time` or `cancelled`."""
    answer: Any = None
    message_id: str | None = None
    """The user's message, if that was the answer."""
    signal_seq: int | None = None
    by: str | None = None


class SignalReceived(Event):
    """News from the application. It is kept until a flow waits for its name."""

    type: Literal["signal_received"] = "signal_received"
    signal_id: str
    name: str
    data: Any = None
    by: str
