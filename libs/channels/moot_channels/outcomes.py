"""Recording how a delivery went, whether the platform says so at once or in a later callback."""

from moot_channels.adapter import OUTSIDE_WINDOW, Channel, Undelivered
from moot_channels.ledger import Ledger
from moot_contracts.events import DeliveryAccepted, DeliveryFailed
from moot_log.draft import Draft

_EXCERPT_CHARS = 200


def excerpt_of(text: str) -> str:
    return " ".join(text.split())[:_EXCERPT_CHARS]


def record_outcome(
    channel: Channel, delivery_id: str, outcome: str | Undelivered, ledger: Ledger, draft: Draft
) -> None:
    """The outcome is the platform's id for the message, or its failure. The same one again adds nothing."""
    if (delivery := ledger.deliveries.get(delivery_id)) is None or delivery.has_failed:
        return
    if isinstance(outcome, str):
        if delivery.platform_id is None:
            draft.add(DeliveryAccepted(channel=channel.name, delivery_id=delivery_id, platform_id=outcome))
        return
    code, reason, start = outcome.code, str(outcome), delivery.start
    if code == "unavailable" and (delivery.failure or delivery.platform_id):
        return
    text = start.text or next((each.text for each in ledger.waiting if each.seq in start.message_seqs), "")
    if start.template and code != "unavailable":
        code, reason = OUTSIDE_WINDOW, f"The reply window has closed, and the template failed: {reason}"
    draft.add(
        DeliveryFailed(
            channel=channel.name,
            delivery_id=delivery_id,
            message_seq=start.message_seqs[0 if start.template else -1],
            excerpt=excerpt_of(text),
            code=code,
            reason=reason,
        )
    )
