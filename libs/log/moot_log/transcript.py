"""Folds a conversation into the messages that people read."""

import json
from collections.abc import Iterable
from typing import Any

from moot_contracts import events as e
from moot_contracts.http import AgentCall, Message, Transcript
from moot_contracts.visibility import public_state
from moot_log.decisions.authors import other_than_user


class Transcriber:
    def __init__(self, conversation_id: str, *, for_customer: bool = False) -> None:
        self._for_customer = for_customer
        self._transcript = Transcript(conversation_id=conversation_id)
        self._answer: Message | None = None
        self._texts: list[e.Text] = []
        self._cost = 0.0

    def add(self, events: Iterable[e.Event]) -> None:
        for event in events:
            self._transcript.seq = event.seq
            self._add_to_conversation(event)
            if self._answer and event.turn_id == self._answer.turn_id:
                self._add_to_answer(self._answer, event)

    def result(self) -> Transcript:
        self._join_text()
        self._transcript.total_cost_usd = None if self._for_customer else round(self._cost, 9)
        return self._transcript

    def _add_to_conversation(self, event: e.Event) -> None:
        transcript = self._transcript
        match event:
            case e.ConversationCreated():
                transcript.team, transcript.user_id = event.team, event.user_id
            case e.UserMessage() if event.visibility == "user":
                given = {"message_id": event.message_id, "attachments": event.attachments, "by": self._author(event)}
                self._say(event, event.content, role="user", **given)
            case e.HumanMessage():
                self._say(event, event.content, source="human", message_id=event.message_id)
            case e.WaitEnded(outcome="answered", message_id=None):
                self._say(event, as_written(event.answer), role="user", by=self._author(event))
            case e.HandoverEnded() if event.message:
                self._say(event, event.message, source="notice")
            case e.TurnStart():
                self._answer, self._texts = self._say(event, "", status="streaming", turn_id=event.turn_id), []
            case e.StateUpdate():
                transcript.state = public_state(event.state, event.public_fields) if self._for_customer else event.state
            case e.ModelComplete():
                self._cost += event.cost_usd

    def _add_to_answer(self, answer: Message, event: e.Event) -> None:
        match event:
            case e.Text():
                self._texts.append(event)
                answer.source = event.source
            case e.TextRetracted():
                self._texts = [t for t in self._texts if t.run_id != event.run_id or t.seq < event.from_seq]
            case e.AgentStart():
                answer.agents.append(
                    AgentCall(
                        agent_name=event.agent_name, display_name=event.display_name, tool_use_id=event.tool_use_id
                    )
                )
            case e.AgentComplete():
                for call in answer.agents:
                    if call.tool_use_id == event.tool_use_id and call.status == "running":
                        call.status, call.duration_ms = event.status, event.duration_ms
            case e.Error():
                answer.error = event.message
            case e.End():
                self._join_text()
                answer.reason, answer.source, answer.output = event.reason, event.source, event.output
                answer.status = (
                    "cancelled" if event.reason == "cancelled" else "failed" if event.reason == "error" else "complete"
                )
                self._answer = None

    def _author(self, event: e.Event) -> str | None:
        return other_than_user(event, self._transcript.user_id)

    def _say(self, event: e.Event, content: str, **fields: Any) -> Message:
        message = Message(content=content, seq=event.seq, **{"role": "assistant", "status": "complete", **fields})
        self._transcript.messages.append(message)
        return message

    def _join_text(self) -> None:
        if self._answer:
            self._answer.content = "".join(text.content for text in self._texts)


def as_written(answer: Any) -> str:
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
