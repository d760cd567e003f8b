"""One conversation on a test's stack."""

from dataclasses import dataclass

import httpx2

from tests.support.stack_waiting import PATIENCE_S, wait_until


@dataclass
class Turn:
    events: list[dict]
    """As the operator sees them, up to the turn's `end`."""

    @property
    def end(self):
        return self.events[-1]

    @property
    def text(self):
        """With retractions applied."""
        kept = []
        for event in self.events:
            if event["type"] == "text":
                kept.append(event)
            elif event["type"] == "text_retracted":
                kept = [text for text in kept if text["runId"] != event["runId"] or text["seq"] < event["fromSeq"]]
        return "".join(text["content"] for text in kept)

    def of(self, type):
        return [event for event in self.events if event["type"] == type]


class Chat:
    def __init__(self, stack, id, token, user=None):
        self.stack, self.id, self.token, self.user = stack, id, token, user
        self.path = f"/v1/conversations/{id}"

    def send(self, content, **fields):
        """Returns `{"messageId", "seq"}`."""
        return self.stack.call("POST", f"{self.path}/messages", token=self.token, json={"content": content, **fields})

    def ask(self, content, **fields):
        """Send a message and wait for the `Turn` that answers it."""
        return self.answer(self.send(content, **fields))

    def answer(self, sent, timeout=PATIENCE_S):
        """Wait for the `Turn` that answers what `send` returned."""
        start = self.wait_for(
            "turn_start", after=sent["seq"], timeout=timeout, messageIds=lambda ids: sent["messageId"] in ids
        )
        end = self.wait_for("end", after=start["seq"], timeout=timeout, turnId=start["turnId"])
        events = self.events(after=sent["seq"])
        return Turn([e for e in events if e.get("turnId") == start["turnId"] and e["seq"] <= end["seq"]])

    def cancel(self):
        return self.stack.call("POST", f"{self.path}/cancel", token=self.token)

    def events(self, type=None, after=0):
        """As the operator sees them."""
        return self._events(self.stack.token, type, after)

    def customer_events(self, type=None, after=0):
        return self._events(self.token, type, after)

    def wait_for(self, type, *, after=0, timeout=PATIENCE_S, **fields):
        """The first event of this type with these camelCase fields, each a value or a test of one."""
        seen = []

        def matches(event):
            return event["type"] == type and all(
                name in event and (wanted(event[name]) if callable(wanted) else event[name] == wanted)
                for name, wanted in fields.items()
            )

        def look():
            try:
                seen.extend(self.events(after=seen[-1]["seq"] if seen else after))
            except (httpx2.TransportError, AssertionError):
                return None  # the gateway or NATS is restarting
            return next(filter(matches, seen), None)

        def described():
            kinds = [event["type"] + (f"({event['code']})" if "code" in event else "") for event in seen]
            return f"{type} {fields or ''} in {self.id}, which has: {' '.join(kinds[-60:])}"

        return wait_until(look, described, timeout)

    def transcript(self, at=None):
        """As the operator sees it."""
        return self.stack.call("GET", self.path, params={} if at is None else {"at": at})

    def _events(self, token, type, after):
        events = []
        while after is not None:
            page = self.stack.call("GET", f"{self.path}/events", token=token, params={"after": after})
            events += page["events"]
            after = page["next"]
        return [event for event in events if type in (None, event["type"])]
