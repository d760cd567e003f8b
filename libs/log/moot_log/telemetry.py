"""Metrics and spans, derived from events by the one process that stored them. Neither holds what anybody wrote."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

from moot_bus import tracing
from moot_bus.metrics import Count, Seconds
from moot_contracts import events as e
from moot_contracts.subjects import is_sandbox
from moot_log.state import State, Turn
from moot_log.troubles import TYPES as TROUBLE_TYPES
from moot_log.troubles import Troubles

if TYPE_CHECKING:
    from moot_bus.spans import Attributes, Spans

_MESSAGES = Count("moot_messages", "Messages from users.", "team")
_TURNS = Count("moot_turns", "Turns that ended.", "team", "release", "reason", "source")
_ERRORS = Count("moot_errors", "Errors shown to users.", "team", "release", "code")
_TURN_SECONDS = Seconds("moot_turn_seconds", "From a message to the end of its turn.", "team", "release")
_FIRST_TEXT_SECONDS = Seconds("moot_first_text_seconds", "From a message to its first text.", "team", "release")
_AGENT_RUNS = Count("moot_agent_runs", "Delegated runs that ended.", "team", "agent", "status")
_MODEL_CALLS = Count("moot_model_calls", "Model calls that ended.", "model", "status")
_MODEL_SECONDS = Seconds("moot_model_seconds", "The length of a model call.", "model")
_TOKENS = Count("moot_tokens", "Tokens: input, output, cache_read and cache_write.", "model", "kind")
_COST = Count("moot_cost_usd", "What model calls cost.", "team", "release", "model")
_TOOL_CALLS = Count("moot_tool_calls", "Tool calls that ended.", "team", "tool", "outcome")
_RUNS = Count("moot_runs", "Turns, delegations and tasks that ended, by the release that ran them.", "team", "release")
_TROUBLES = Count("moot_troubles", "What went wrong in turns, even if they ended well.", "team", "release", "kind")
_TAKEOVERS = Count("moot_takeovers", "Runs claimed from an order that was delivered again.", "team")

_UNCOUNTED = {"model_start", "usage", "agent_start", "agent_progress", "run_ordered", "context_injected", "turn_start"}
"""Half of a turn's events, which would each be matched against every class for nothing."""
_RUN_ENDS = ("end", "agent_complete", "task_end")


def open_turns(state: State, events: Iterable[e.Event]) -> dict[str | None, Turn]:
    """The running turn, and the sub-agents' tasks that these events are of. The events may end them."""
    tasks = state.crew.tasks if state.crew else {}
    found = [state.turn, *(tasks.get(event.run_id or "") for event in events if tasks)]
    return {turn.id: turn for turn in found if turn}


def observe(events: Iterable[e.Event], team: str, turns: dict[str | None, Turn]) -> None:
    """`turns` are from `open_turns`, before these events were stored."""
    troubles: dict[str | None, Troubles] = {}
    for event in events:
        turn = turns.get(key := event.turn_id or event.run_id)
        # A sandbox's model calls are paid for like any others. The rest says nothing of how the service is doing.
        if event.type not in _UNCOUNTED and (event.type == "model_complete" or not is_sandbox(event.conversation_id)):
            _count(event, team, turn)
        if event.type in TROUBLE_TYPES and not is_sandbox(event.conversation_id):
            has_flow = bool(turn and turn.has_flow and not turn.own_run.failures)
            if found := troubles.setdefault(key, Troubles(has_flow=has_flow)).add(event):
                _TROUBLES.add(team, _release(event, turn), found)
        if tracing.spans:
            _trace(tracing.spans, event, turn if event.turn_id else None)


def _release(event: e.Event, turn: Turn | None) -> str:
    """The one that ran the event's run. A specialist may be on another than its turn."""
    run = turn and (turn.runs.get(event.run_id or "") or turn.own_run)
    order = run and turn and (run.order or turn.own_run.order)
    return order.release if order else ""


def _count(event: e.Event, team: str, turn: Turn | None) -> None:
    release = _release(event, turn)
    if event.type in _RUN_ENDS:
        _RUNS.add(team, release)
    match event:
        case e.Text():
            if turn and turn.messages and turn.shown and turn.shown[0].seq == event.seq:
                turns_release = turn.own_run.order.release if turn.own_run.order else ""
                _FIRST_TEXT_SECONDS.add((event.at - turn.messages[0].at).total_seconds(), team, turns_release)
        case e.UserMessage(message_source="user"):
            _MESSAGES.add(team)
        case e.End():
            _TURNS.add(team, release, event.reason, event.source)
            if turn and turn.messages:
                _TURN_SECONDS.add((event.at - turn.messages[0].at).total_seconds(), team, release)
        case e.Error():
            _ERRORS.add(team, release, event.code)
        case e.AgentComplete():
            _AGENT_RUNS.add(team, event.agent_name, event.status)
        case e.ModelComplete():
            _MODEL_CALLS.add(event.model, event.status)
            _MODEL_SECONDS.add(event.duration_ms / 1000, event.model)
            _COST.add(team, release, event.model, amount=event.cost_usd)
            for kind in ("input", "output", "cache_read", "cache_write"):
                _TOKENS.add(event.model, kind, amount=getattr(event.usage, f"{kind}_tokens"))
        case e.ToolComplete():
            _TOOL_CALLS.add(team, event.tool_name, "completed")
        case e.ToolError():
            _TOOL_CALLS.add(team, _tool_name(event, turn), event.code)
        case e.ActionFailed():
            _TROUBLES.add(team, event.release, "tool_error")
        case e.RunClaimed() if event.delivery > 1:
            _TAKEOVERS.add(team)


def _tool_name(event: e.ToolComplete | e.ToolError, turn: Turn | None) -> str:
    """The name of a call that never started comes from the model, and may be anything."""
    if isinstance(event, e.ToolComplete) or event.code in ("denied", "pending"):
        return event.tool_name
    run = turn.runs.get(event.run_id or "") if turn else None
    call = run.calls.get(event.tool_use_id) if run else None
    return event.tool_name if call and call.start else "not_started"


def _trace(spans: "Spans", event: e.Event, turn: Turn | None) -> None:
    """With the names of OpenTelemetry's conventions for generative AI."""

    def record(
        operation: str,
        subject: str,
        milliseconds: float,
        attributes: "Attributes",
        error: str | None = None,
        kind: str = "INTERNAL",
    ) -> None:
        ends_run = operation == "invoke_agent"
        named: Attributes = {} if operation == "send" else {"gen_ai.operation.name": operation}
        if ends_run:
            named = {**named, **_provider(next(reversed(run.replies.values()), None) if run else None)}
        spans.record(
            f"{operation} {subject}".strip(),
            event.turn_id or event.run_id or event.id,
            (event.at - timedelta(milliseconds=milliseconds), event.at),
            {**named, "gen_ai.conversation.id": event.conversation_id, **attributes},
            parent_run_id=(run.start.parent_run_id if run and run.start else None) if ends_run else event.run_id,
            run_id=event.run_id if ends_run else None,
            kind=kind,
            error=error,
        )

    run = turn.runs.get(event.run_id or "") if turn else None
    match event:
        case e.RunOrdered():
            record(
                "send", event.service, 0, {"messaging.system": "nats", "moot.release": event.release}, kind="PRODUCER"
            )
        case e.ModelComplete():
            attributes: Attributes = {
                **_usage(event.agent_name, event.usage.prompt_tokens, event.usage.output_tokens, event.cost_usd),
                **_provider(event),
                "gen_ai.request.model": event.model,
                "gen_ai.response.finish_reasons": [event.stop_reason] if event.stop_reason else None,
            }
            error = None if event.status == "completed" else event.failure or event.status
            record("chat", event.model, event.duration_ms, attributes, error, "CLIENT")
        case e.ToolComplete() | e.ToolError():
            name = _tool_name(event, turn)
            attributes = {"gen_ai.tool.name": name, "gen_ai.tool.call.id": event.tool_use_id}
            record("execute_tool", name, event.duration_ms, attributes, getattr(event, "code", None))
        case e.AgentComplete():
            attributes = _usage(event.agent_name, event.tokens_used.input, event.tokens_used.output, event.cost_usd)
            record("invoke_agent", event.agent_name, event.duration_ms, attributes, _failure(event.status))
        case e.TaskEnd():
            attributes = _usage(event.agent_id, event.tokens_used.input, event.tokens_used.output, event.cost_usd)
            record("invoke_agent", event.agent_id, event.duration_ms, attributes, _failure(event.status))
        case e.End():
            lead, began = run.agent if run else "", turn.messages[0].at if turn and turn.messages else event.at
            attributes = _usage(lead, event.total_tokens.input, event.total_tokens.output, event.total_cost_usd)
            record("invoke_agent", lead, (event.at - began).total_seconds() * 1000, attributes, _failure(event.reason))


def _usage(agent: str, input_tokens: int, output_tokens: int, cost_usd: float) -> "Attributes":
    return {
        "gen_ai.agent.name": agent or None,
        "gen_ai.usage.input_tokens": input_tokens,
        "gen_ai.usage.output_tokens": output_tokens,
        "moot.cost_usd": cost_usd,
    }


def _provider(call: e.ModelComplete | None) -> "Attributes":
    return {"gen_ai.provider.name": (call and call.provider) or "anthropic"}


def _failure(reason: e.Reason) -> str | None:
    return reason if reason in ("error", "timeout") else None
