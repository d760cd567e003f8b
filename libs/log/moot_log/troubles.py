"""What went wrong in a turn, even if it ended well. The figures, the metrics and the canary all count by this."""

from collections.abc import Iterable
from typing import Literal

from moot_contracts import events as e

Trouble = Literal["error", "tool_error", "fallback", "reference", "crash", "unfinished"]
"""`crash`: of a guard or a context block. `unfinished`: a run used up its budget or its rounds."""

TYPES = (
    *("model_complete", "tool_error", "agent_complete", "task_end", "end", "guard_checked", "service_unavailable"),
    *("cancel_requested", "flow_started", "flow_resumed"),
)
"""The only events that matter here."""

FAILED = ("error", "timeout")
_CUT_SHORT = ("budget", "max_turns")
_BROKEN = ("failed", "invalid", "timeout", "unknown")
"""A call that was denied, cancelled, refused by a limit or left to wait says nothing against its tool."""


class Troubles:
    """Is given one turn's events, in order."""

    def __init__(self, *, has_flow: bool = False) -> None:
        """`has_flow` is for a reader that begins in the middle of a turn."""
        self._failed_model: dict[tuple[str | None, str], str] = {}
        self._is_cancelled, self._has_flow = False, has_flow

    def add(self, event: e.Event) -> Trouble | None:
        """The trouble that this event shows. It belongs to the event's run, and so to that run's release."""
        match event:
            case e.CancelRequested():
                self._is_cancelled = True
            case e.FlowStarted() | e.FlowResumed():
                self._has_flow = True
            case e.ToolError() if event.code in _BROKEN and not self._is_cancelled:
                return "tool_error"
            case e.ModelComplete():
                # Release 0.1.0 wrote no `fallbackFrom`, but its failures show it.
                chain = event.run_id, event.step.partition(":")[0]
                if event.status == "failed":
                    self._failed_model.setdefault(chain, event.model)
                elif event.fallback_from or self._failed_model.get(chain, event.model) != event.model:
                    return "fallback"
            case e.GuardChecked(verdict="crashed"):
                return "crash"
            case e.ServiceUnavailable() if ":" in event.service:  # A context block's name has a prefix.
                return "crash"
            case e.End(reason=why) | e.AgentComplete(status=why) | e.TaskEnd(status=why) if why in FAILED + _CUT_SHORT:
                return "error" if why in FAILED else "unfinished"
            case e.AgentComplete(source="reference"):
                return "reference"
            # What a flow's own code says has that source too, though no model was wanted.
            case e.End(source="reference") if not self._has_flow or (event.run_id, "round") in self._failed_model:
                return "reference"
        return None


def troubles_of(events: Iterable[e.Event]) -> list[tuple[Trouble, e.Event]]:
    """Of one turn or one sub-agent's task, each with the event that shows it. A delegated run's error is one too."""
    troubles = Troubles()
    return [(found, event) for event in events if (found := troubles.add(event))]
