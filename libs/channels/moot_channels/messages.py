"""What a user is sent of the log. A chat app cannot take text back, so an answer goes once it is whole."""

from dataclasses import dataclass, field
from typing import Literal

from moot_business.money import money
from moot_channels import questions
from moot_channels.formatting import as_chat_text, without_anchors
from moot_channels.wording import say
from moot_contracts import events as e

Prompt = e.ApprovalRequested | e.QuestionAsked

SETTLING = frozenset(
    {
        "end",
        "run_suspended",
        "human_message",
        "handover_ended",
        "approval_requested",
        "payment_link_created",
        "payment_recorded",
        "channel_notice",
    }
)
"""The events that may make a message ready."""


@dataclass
class Message:
    seq: int
    text: str
    kind: Literal["model", "staff", "notice", "courtesy", "other"] = "other"
    """A courtesy is not worth a template, or the time of staff."""
    prompt: Prompt | None = None
    choices: questions.Choices = field(default_factory=list)
    sent: int = 0
    """How many of its characters."""


class Messages:
    """A fold of a conversation's events."""

    def __init__(self, has_styles: bool) -> None:
        self.language = "en"
        self._has_styles = has_styles
        self._texts: list[e.Text] = []
        self._after_the_answer: list[e.Event] = []

    def add(self, event: e.Event) -> list[Message]:
        """Those that this event makes ready."""
        match event:
            case e.Text():
                self._texts.append(event)
            case e.TextRetracted():
                self._texts = [t for t in self._texts if t.run_id != event.run_id or t.seq < event.from_seq]
            case e.End(reason="cancelled"):
                self._texts = []
                return self._settle()
            case e.End():
                return self._settle()
            case e.RunSuspended() if event.run_id == event.turn_id:
                return self._settle()
            case e.Error() | e.QuestionAsked() | e.ApprovalRequested() | e.PaymentLinkCreated() if event.turn_id:
                self._after_the_answer.append(event)
            case _ if message := self._message(event):
                return [message]
        return []

    def drop_prompt(self, key: str) -> None:
        """It has had its outcome before the answer was ready."""
        self._after_the_answer = [
            each for each in self._after_the_answer if not (isinstance(each, Prompt) and key_of_prompt(each) == key)
        ]

    def _settle(self) -> list[Message]:
        texts, others, self._texts, self._after_the_answer = self._texts, self._after_the_answer, [], []
        ready = []
        if answer := as_chat_text("".join(each.content for each in texts), self._has_styles):
            ready.append(Message(texts[0].seq, answer, "model" if any(t.source == "model" for t in texts) else "other"))
        asked = [each for each in others if isinstance(each, e.QuestionAsked)]
        if ready and len(asked) == 1:
            # The answer ends with the question.
            others.remove(asked[0])
            self._ask(ready[0], asked[0])
        for event in others:
            is_said = isinstance(event, e.PaymentLinkCreated) and event.url in answer
            message = None if is_said else self._message(event)
            if message and (message.prompt or all(message.text != each.text for each in ready)):
                ready.append(message)
        return ready

    def _message(self, event: e.Event) -> Message | None:
        seq, language = event.seq, self.language
        match event:
            case e.HumanMessage():
                return Message(seq, event.content.strip(), "staff")
            case e.ChannelNotice(kind="notice"):
                text = as_chat_text(event.content, self._has_styles)
                return Message(seq, f"{text}\n{say('agree_by_writing', language)}", "notice")
            case e.ChannelNotice():
                return Message(seq, event.content, "courtesy")
            case e.Error() | e.HandoverEnded() if event.message:
                return Message(seq, event.message)
            case e.PaymentLinkCreated():
                price = money(event.amount, event.currency)
                return Message(seq, say("payment_link", language, product=event.product, price=price, url=event.url))
            case e.PaymentRecorded():
                price = money(event.amount, event.currency)
                return Message(seq, say("paid", language, product=event.product, price=price), "courtesy")
            case e.ApprovalRequested(approver="user"):
                text = say("please_confirm", language, question=without_anchors(event.question or event.tool_name))
                return Message(seq, text, prompt=event, choices=questions.approval_choices(language))
            case e.ApprovalRequested():
                return Message(seq, say("awaits_staff", language), "courtesy")
            case e.QuestionAsked():
                return self._ask(Message(seq, as_chat_text(event.question, self._has_styles)), event)
        return None

    def _ask(self, message: Message, question: e.QuestionAsked) -> Message:
        message.prompt, schema = question, question.answer_schema or {}
        message.choices = questions.choices_of(schema, self.language)
        if not message.choices:
            message.text = f"{message.text}\n{questions.how_to_answer(schema, self.language)}".strip()
        return message


def key_of_prompt(prompt: Prompt) -> str:
    return prompt.decision_id if isinstance(prompt, e.ApprovalRequested) else prompt.wait_id
