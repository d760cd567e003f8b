"""What a sub-agent says while it works."""

from moot_agents.runs.state_tag import Hidden
from moot_contracts.events import ModelComplete
from moot_log.decisions.mail import letter
from moot_log.draft import Draft
from moot_log.history import text_of
from moot_log.state import LEADER


def report_progress(draft: Draft, run_id: str, reply: ModelComplete, hidden: Hidden) -> None:
    """The text of a reply that also calls tools goes to the leader, and wakes nobody."""
    text = hidden.visible(text_of(reply.content)).strip()
    if text and any(block["type"] == "tool_use" for block in reply.content):
        draft.add(letter(draft.state, draft.state.agent_of(run_id) or "", LEADER, "progress", text), run_id=run_id)
