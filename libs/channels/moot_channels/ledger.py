"""What has come and gone on a conversation's channel, and what waits to go. It is a fold of the log."""

from dataclasses import dataclass
from datetime import UTC, datetime

from moot_channels.adapter import KEPT, MESSAGE_LIMIT, OUTSIDE_WINDOW, Rules
from moot_channels.messages import Message, Messages, key_of_prompt
from moot_contracts import events as e

_NEVER = datetime.min.replace(tzinfo=UTC)
_RECENT = 200


@dataclass
class Delivery:
    start: e.DeliveryStarted
    last_try: e.DeliveryStarted
    platform_id: str | None = None
    failure: str | None = None
    """The code of the last."""

    @property
    def has_failed(self) -> bool:
        return self.failure not in (None, "unavailable")


@dataclass(frozen=True)
class Shown:
    """A question or an approval that has gone to the user, and is open."""

    message: Message
    delivery: e.DeliveryStarted


class Ledger:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._messages = rules, Messages(rules.has_styles)
        self.seq = 0
        self.channel_seq = 0
        """As in `State`: while the two agree, no decision that rests on this ledger is out of date."""
        self.received: set[str] = set()
        self.latest: e.ChannelReceived | None = None
        """By the platform's clock, so the window is measured from it."""
        self.notices: dict[str, e.ChannelNotice] = {}
        """The last of each kind."""
        self.accepted_notice: str | None = None
        self.waiting: list[Message] = []
        self.returned: list[Delivery] = []
        """Turned back by the platform until the user writes."""
        self.reported: set[int] = set()
        """The waiting messages that staff, or the user by a template, have been told of."""
        self.deliveries: dict[str, Delivery] = {}
        self.in_flight: Delivery | None = None
        self.template: Delivery | None = None
        """The last since the user wrote."""
        self.shown: dict[str, Shown] = {}
        """By the id of the event that asks."""
        self.used = 0
        """Replies since the user wrote."""
        self._closed: str | None = None

    @property
    def language(self) -> str:
        return self._messages.language

    def why_closed(self, moment: datetime) -> str | None:
        """Why nothing can be sent, if so."""
        if moment - (self.latest.sent_at if self.latest else _NEVER) >= self.rules.window:
            return OUTSIDE_WINDOW
        return MESSAGE_LIMIT if self.rules.messages and self.used >= self.rules.messages else self._closed

    def apply(self, event: e.Event) -> None:
        self.seq = event.seq
        if isinstance(event, e.ChannelEvent):
            self.channel_seq = event.seq
        match event:
            case e.ChannelReceived():
                self._receive(event)
            case e.ChannelNotice():
                self.notices[event.kind] = event
            case e.NoticeAccepted():
                self.accepted_notice = event.notice
            case e.ApprovalDecided():
                self._close_prompt(event.decision_id)
            case e.WaitEnded():
                self._close_prompt(event.wait_id)
            case e.DeliveryStarted():
                self._start(event)
            case e.DeliveryAccepted() if delivery := self.deliveries.get(event.delivery_id):
                delivery.platform_id = event.platform_id
                self._land(delivery)
            case e.DeliveryFailed():
                self._fail(event)
        self.waiting += self._messages.add(event)

    def _receive(self, event: e.ChannelReceived) -> None:
        self.received.add(event.message_id)
        self._messages.language = event.language
        if self.latest is None or event.sent_at >= self.latest.sent_at:
            self.latest, self.used, self._closed, self.template = event, 0, None, None

    def _close_prompt(self, key: str) -> None:
        def asks(message: Message) -> bool:
            return message.prompt is not None and key_of_prompt(message.prompt) == key

        self._messages.drop_prompt(key)
        self.shown = {id: each for id, each in self.shown.items() if not asks(each.message)}
        for message in [*filter(asks, self.waiting)]:
            if isinstance(message.prompt, e.ApprovalRequested) or not message.text[message.sent :].strip():
                self.waiting.remove(message)
            else:  # It may hold an answer too.
                message.prompt, message.choices = None, []

    def _start(self, event: e.DeliveryStarted) -> None:
        if known := self.deliveries.get(event.delivery_id):
            known.last_try = event
            return
        self.in_flight = self.deliveries[event.delivery_id] = Delivery(event, event)
        if len(self.deliveries) > _RECENT:
            del self.deliveries[next(iter(self.deliveries))]
        if event.template:
            self.template = self.in_flight
            self.reported.update(event.message_seqs)
            return
        self.used += 1
        if event.replaces:
            self.returned = [each for each in self.returned if each.start.delivery_id != event.replaces]
            for id, each in self.shown.items():
                self.shown[id] = Shown(each.message, event) if each.delivery.delivery_id == event.replaces else each
            return
        for message in [each for each in self.waiting if each.seq in event.message_seqs]:
            self.reported.discard(message.seq)
            if event.cut_at is not None and message.seq == event.message_seqs[-1]:
                message.sent = event.cut_at
                continue
            self.waiting.remove(message)
            if message.prompt:
                self.shown[message.prompt.id] = Shown(message, event)

    def _land(self, delivery: Delivery) -> None:
        self.in_flight = None if self.in_flight is delivery else self.in_flight

    def _fail(self, event: e.DeliveryFailed) -> None:
        if (delivery := self.deliveries.get(event.delivery_id or "")) is None:
            self.reported.add(event.message_seq)
            return
        delivery.failure = event.code
        if not delivery.has_failed:
            return
        self._land(delivery)
        if delivery.start.template:
            self.reported -= set(delivery.start.message_seqs) - {event.message_seq}
        elif event.code in KEPT:
            self.returned = sorted([*self.returned, delivery], key=lambda each: each.start.seq)
            # Unless the user has written again since.
            if self.latest and delivery.start.seq > self.latest.seq:
                self._closed = event.code
