"""The part of the fold that keeps what staff still have to deal with, and whether the user has seen their reply."""

from collections.abc import Callable

from moot_contracts import events as e
from moot_contracts.events.channels import LIMITS
from moot_log.state import State, Unresolved

EVENTS = {
    *("human_message", "user_message", "replies_seen", "handover_taken", "handover_ended", "channel_received"),
    *("delivery_failed", "delivery_started", "delivery_accepted", "dealt_with", "conversation_forked"),
}
_KEPT = ("outside_window", "message_limit")
"""Such a message goes out by itself when the user next writes."""
_MOST_OVER_LIMIT = 10


def apply_to_people(state: State, event: e.Event) -> None:
    """Called before the rest of the fold, while a handover that ends is still in the state."""
    match event:
        case e.HumanMessage():
            state.unseen_reply = event
        case e.UserMessage(message_source="user", by=None) | e.RepliesSeen():
            state.unseen_reply = None
            _drop(state, "unseen")
        case e.ChannelReceived() if event.refused in LIMITS:
            _keep_over_limit(state, Unresolved("over_limit", event.seq, event.at, event.content or ""))
        case e.HandoverTaken():
            _drop(state, "missed", "unseen")
        case e.HandoverEnded(leaves="missed") if state.handover:
            _drop(state, "missed")
            request = state.handover.request
            state.unresolved += (Unresolved("missed", event.seq, request.at, request.reason),)
        case e.HandoverEnded(leaves="unseen") if reply := state.unseen_reply:
            _drop(state, "unseen")
            state.unresolved += (Unresolved("unseen", event.seq, reply.at, reply.content),)
        case e.DeliveryFailed():
            _stop_trying(state, event.delivery_id)
            state.unresolved += (Unresolved("undelivered", event.seq, event.at, event.excerpt, event),)
        case e.DeliveryStarted() if not event.template:
            whole = event.message_seqs if event.cut_at is None else event.message_seqs[:-1]
            _drop_failures(state, lambda failure: failure.code in _KEPT and failure.message_seq in whole)
        case e.DeliveryAccepted():
            _stop_trying(state, event.delivery_id)
        case e.DealtWith():
            state.unresolved = tuple(each for each in state.unresolved if each.seq not in event.seqs)
        case e.ConversationForked():
            state.unresolved, state.unseen_reply = (), None


def _keep_over_limit(state: State, item: Unresolved) -> None:
    """Only the latest few, so that a flood cannot fill the inbox."""
    dropped = [each.seq for each in state.unresolved if each.kind == item.kind][: 1 - _MOST_OVER_LIMIT]
    state.unresolved = (*(each for each in state.unresolved if each.seq not in dropped), item)


def _stop_trying(state: State, delivery_id: str | None) -> None:
    _drop_failures(state, lambda failure: failure.code == "unavailable" and failure.delivery_id == delivery_id)


def _drop_failures(state: State, is_over: Callable[[e.DeliveryFailed], bool]) -> None:
    state.unresolved = tuple(each for each in state.unresolved if not (each.failure and is_over(each.failure)))


def _drop(state: State, *kinds: str) -> None:
    state.unresolved = tuple(each for each in state.unresolved if each.kind not in kinds)
