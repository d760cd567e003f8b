"""The text of the tasks that a mode gives its agents."""

import html
import json
import re
from typing import TYPE_CHECKING, Any

from moot_agents.teams.wording import wording
from moot_log.history import NOTICE, latest_context, not_the_users, text_of

if TYPE_CHECKING:
    from moot_agents.runs.run import Run

_EARLIER_CHARACTERS = 8000
_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:request|message|result|condition|context|input|feedback|plan|state)\b)", re.I)


def instruction(key: str, **fields: object) -> str:
    return str(wording("tasks")[key]).format(**fields)


def tagged(tag: str, value: object, name: str = "") -> str:
    """What stands inside cannot close the tag, or open one that poses as another agent's."""
    label = f' name="{html.escape(name)}"' if name else ""
    return f"<{tag}{label}>\n{_OUR_TAGS.sub('&lt;', as_text(value))}\n</{tag}>"


def joined(*parts: object) -> str:
    return "\n\n".join(str(part) for part in parts if part)


def background(run: "Run") -> str:
    """What a lead would know besides the request: its context blocks, and the latest exchanges."""
    state = run.conversation.state
    assert state.turn
    said = [
        f"{entry.role}: {text}"
        for entry in state.history[: state.turn.input_index]
        if (text := entry.blocks[0].get("text") if entry.blocks[0]["type"] == "message" else text_of(entry.blocks))
    ]
    blocks = latest_context(state.history) | {"earlier_conversation": "\n\n".join(said)[-_EARLIER_CHARACTERS:]}
    if state.turn.start and state.turn.start.by:
        blocks["sender_of_the_request"] = not_the_users(state.turn.start.by)
    # A block that names its agents is given to each of them directly.
    left_out = {NOTICE, *(name for name, each in run.team.context_blocks.items() if each.agents)}
    return joined(*(tagged("context", text, kind) for kind, text in blocks.items() if text and kind not in left_out))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
