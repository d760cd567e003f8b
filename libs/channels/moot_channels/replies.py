"""Whether what a user sent decides an approval or answers a question."""

import contextlib
from datetime import timedelta
from typing import Any

from moot_channels import questions
from moot_channels.adapter import Incoming
from moot_channels.ledger import Ledger, Shown
from moot_channels.messages import Prompt, key_of_prompt
from moot_contracts.base import now
from moot_contracts.events import ApprovalDecided, ApprovalRequested, QuestionAsked, WaitEnded
from moot_log.decisions.people import decide_approval
from moot_log.decisions.waits import end_wait
from moot_log.draft import Draft
from moot_log.state import State

_CLOCK_ERROR = timedelta(seconds=3)

Reply = tuple[Prompt, Any]


def reply_in(message: Incoming, ledger: Ledger, state: State) -> Reply | None:
    """The open prompt that it answers, and the value."""
    if message.button is not None:
        prompt_id, _, index = message.button.partition("_")
        shown = ledger.shown.get(prompt_id)
        if shown and message.button in (shown.delivery.buttons or {}) and (prompt := _open(shown, state)):
            return prompt, shown.message.choices[int(index)][1]
        return None
    # What is written during a handover is for the person.
    if message.file or message.unsupported or state.handover:
        return None
    for shown in reversed(ledger.shown.values()):
        if (prompt := _open(shown, state)) and message.sent_at > shown.delivery.at - _CLOCK_ERROR:
            with contextlib.suppress(ValueError):
                return prompt, _typed(message.text, prompt, shown, ledger)
    return None


def _open(shown: Shown, state: State) -> Prompt | None:
    prompt = shown.message.prompt
    assert prompt
    until = prompt.expires_at if isinstance(prompt, ApprovalRequested) else prompt.until
    return None if state.is_settled(key_of_prompt(prompt)) or (until and until <= now()) else prompt


def _typed(text: str, prompt: Prompt, shown: Shown, ledger: Ledger) -> Any:
    if isinstance(prompt, ApprovalRequested):
        # After any other message, in either direction, a "yes" may be about something else.
        is_last = next(reversed(ledger.deliveries)) == shown.delivery.delivery_id
        if not (is_last and ledger.latest and ledger.latest.seq < shown.delivery.seq):
            raise ValueError("the conversation has moved on")
        return questions.chosen(shown.message.choices, text, by_number=not shown.delivery.buttons)
    if shown.message.choices:
        return questions.chosen(shown.message.choices, text)
    if prompt.answer_schema is None and prompt.tool_use_id is None:
        raise ValueError("a flow takes an ordinary message for its answer")
    return questions.answer_in(text, prompt.answer_schema or {"type": "string"})


def take_reply(draft: Draft, reply: Reply, release: str) -> None:
    (prompt, value), by = reply, draft.state.user_id
    if isinstance(prompt, QuestionAsked):
        end_wait(draft, WaitEnded(wait_id=prompt.wait_id, outcome="answered", answer=value, by=by), release)
    else:
        decision = ApprovalDecided(decision_id=prompt.decision_id, verdict="approved" if value else "denied", by=by)
        decide_approval(draft, decision, release)
