"""People in the loop: approvals and handovers."""

from datetime import datetime
from typing import Literal

from moot_contracts.base import Json
from moot_contracts.events.envelope import Event, FollowedUp

Approver = Literal["user", "operator"]
Verdict = Literal["approved", "denied", "expired", "cancelled"]


class ApprovalRequested(FollowedUp):
    """A tool call waits for a person."""

    type: Literal["approval_requested"] = "approval_requested"
    decision_id: str
    tool_name: str
    tool_use_id: str
    input: Json
    approver: Approver
    expires_at: datetime
    repeat: bool = False
    """The same call was made before, and whether it took effect is unknown."""
    question: str | None = None
    """What a user who is the approver is asked."""


class ApprovalDecided(Event):
    """The one outcome of an approval."""

    type: Literal["approval_decided"] = "approval_decided"
    decision_id: str
    verdict: Verdict
    by: str | None = None
    comment: str | None = None


class HandoverRequested(FollowedUp):
    """A person was asked for. The agents start no turn until the handover ends."""

    type: Literal["handover_requested"] = "handover_requested"
    handover_id: str
    by: str
    reason: str
    expires_at: datetime
    left_by: str | None = None
    """Who held the conversation until their token was revoked or expired. The same handover then waits again."""


class HandoverTaken(Event):
    """A person has the conversation."""

    type: Literal["handover_taken"] = "handover_taken"
    handover_id: str
    by: str


class HumanMessage(Event):
    """What that person writes."""

    type: Literal["human_message"] = "human_message"
    message_id: str
    content: str
    by: str


class HandoverEnded(Event):
    """The agents have the conversation again."""

    type: Literal["handover_ended"] = "handover_ended"
    handover_id: str
    outcome: Literal["returned", "timeout"]
    message: str | None = None
    """What the user is told."""
    leaves: str | None = None
    """What stays in the inbox: `missed` if nobody came, or `unseen` if the user has not seen the last reply."""


class RepliesSeen(Event):
    """The user has seen all that staff have written so far."""

    type: Literal["replies_seen"] = "replies_seen"


class DealtWith(Event):
    """A member of staff has cleared a missed request, an unseen reply or a failed delivery from the inbox."""

    type: Literal["dealt_with"] = "dealt_with"
    seqs: list[int]
    """The events that had put them there."""
