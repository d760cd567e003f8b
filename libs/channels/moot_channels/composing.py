"""The next message of the chat app, made of what waits. Where replies are counted, each is filled."""

from dataclasses import dataclass, field

from moot_channels import questions
from moot_channels.adapter import Rules
from moot_channels.formatting import fitting_start
from moot_channels.messages import Message
from moot_channels.wording import say

_GAP = "\n\n"
_WORTH_FILLING = 200


@dataclass
class Bubble:
    text: str = ""
    message_seqs: list[int] = field(default_factory=list)
    cut_at: int | None = None
    buttons: dict[str, str] | None = None


def compose(waiting: list[Message], rules: Rules, language: str, *, is_last: bool) -> Bubble:
    """`is_last`: no other reply is allowed until the user writes."""
    bubble = _fill(waiting, rules, language, 0)
    if is_last and (bubble.cut_at is not None or len(bubble.message_seqs) < len(waiting)):
        ending = _GAP + say("more_waits", language)
        bubble = _fill(waiting, rules, language, rules.size(ending))
        bubble.text += ending
    return bubble


def _fill(waiting: list[Message], rules: Rules, language: str, reserved: int) -> Bubble:
    bubble, size, has_model = Bubble(), rules.size, False
    for message in waiting:
        # Under the label, the words of staff would pass for a model's.
        if bubble.text and (rules.messages is None or (has_model and message.kind == "staff")):
            break
        label = f"{say('ai_label', language)}\n" if message.kind == "model" else ""
        before, has_model = (bubble.text and bubble.text + _GAP) + label, has_model or bool(label)
        asking = before + message.text[message.sent :].lstrip()
        if asking and size(asking) + reserved <= rules.text_with_buttons and (buttons := _buttons(message, rules)):
            return Bubble(asking, [*bubble.message_seqs, message.seq], buttons=buttons)
        whole = message.text + (_GAP + questions.numbered(message.choices, language) if message.choices else "")
        rest, room = whole[message.sent :].lstrip(), rules.text - reserved - size(before)
        if size(rest) > room:
            fits_the_next = size(label + rest) <= rules.text
            if bubble.text and (fits_the_next or room < _WORTH_FILLING):
                break
            taken = fitting_start(rest, room, size)
            text, cut_at = before + rest[:taken].rstrip(), len(whole) - len(rest) + taken
            return Bubble(text, [*bubble.message_seqs, message.seq], cut_at)
        bubble = Bubble(before + rest, [*bubble.message_seqs, message.seq])
        if message.prompt:
            break
    return bubble


def _buttons(message: Message, rules: Rules) -> dict[str, str]:
    titles = [title for title, _ in message.choices]
    fit = all(title.strip() and rules.size(title) <= rules.button_title for title in titles)
    if message.prompt and fit and len(set(titles)) == len(titles) <= rules.buttons:
        return {f"{message.prompt.id}_{index}": title for index, title in enumerate(titles)}
    return {}
