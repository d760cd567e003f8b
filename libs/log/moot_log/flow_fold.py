"""The part of the fold that knows flows, waits and signals."""

from dataclasses import replace

from moot_contracts import events as e
from moot_log.state import Flow, State, Wait

EVENTS = {"flow_started", "flow_step_start", "flow_step_end", "flow_paused", "flow_resumed", "flow_ended"}
EVENTS |= {"question_asked", "wait_started", "message_scheduled", "wait_ended", "signal_received"}
EVENTS |= {"conversation_forked", "reminder_due"}


def apply_to_flow(state: State, event: e.Event) -> None:
    turn = state.turn
    match event:
        case e.QuestionAsked() | e.WaitStarted() | e.MessageScheduled():
            state.waits = state.waits | {event.wait_id: Wait(event)}
        case e.WaitEnded() if wait := state.waits.get(event.wait_id):
            signal = next((each for each in state.signals if each.seq == event.signal_seq), None)
            state.waits = state.waits | {event.wait_id: replace(wait, end=event, signal=signal)}
            state.signals = tuple(each for each in state.signals if each.seq != event.signal_seq)
        case e.ReminderDue() if wait := state.waits.get(event.wait_id):
            state.waits = state.waits | {event.wait_id: replace(wait, is_due=True)}
        case e.SignalReceived():
            # Between two flows it is late news of the first.
            is_late = state.has_had_flow and not (state.flow or state.turn or state.inbox)
            state.signals += () if is_late else (event,)
            state.signal_seqs = state.signal_seqs | {event.signal_id: event.seq}
        case e.ConversationForked():
            state.signals = ()
        case e.FlowStarted() if turn:
            state.flow = Flow(event, turn.own_run.claim, turn.id, context=state.context)
            turn.has_flow = turn.flow_took_messages = True
        case _ if state.flow:
            _advance(state, state.flow, event)


def add_scheduled(state: State, names: dict[str, str]) -> None:
    """For a fold that began at this turn: enough of the earlier ones for a tool to replace or drop them."""
    for wait_id in names.keys() - state.waits.keys():
        known = e.MessageScheduled(wait_id=wait_id, name=names[wait_id] or None, content="")
        state.waits = state.waits | {wait_id: Wait(known)}


def _advance(state: State, flow: Flow, event: e.Event) -> None:
    turn = state.turn
    match event:
        case e.FlowStepStart():
            state.flow = replace(flow, steps=(*flow.steps, event))
        case e.FlowStepEnd():
            state.flow = replace(_without(flow, {event.number}), outcomes=(*flow.outcomes, event))
            if wait := state.waits.get(key := flow.id_of(event.number)):
                state.waits = {name: each for name, each in state.waits.items() if name != key}
                if wait.signal and event.error:
                    # The code had stopped waiting for it, so it is there for the next wait.
                    state.signals = tuple(sorted((*state.signals, wait.signal), key=lambda each: each.seq))
                if isinstance(wait.start, e.QuestionAsked):
                    state.waits[key] = replace(wait, is_read=True)
        case e.FlowResumed() if turn:
            state.flow = replace(flow, claim=turn.own_run.claim or flow.claim, turn_id=turn.id)
            turn.has_flow, turn.flow_took_messages = True, turn.flow_took_messages or event.takes_messages
        case e.FlowPaused():
            others = _without(flow, {each.number for each in event.interrupted}).interrupted
            state.flow = replace(flow, turn_id=None, interrupted=(*others, *event.interrupted))
        case e.FlowEnded():
            state.flow, state.signals, state.has_had_flow = None, (), True
            if turn and turn.id == event.turn_id:
                turn.output = event.output


def _without(flow: Flow, numbers: set[int]) -> Flow:
    return replace(flow, interrupted=tuple(each for each in flow.interrupted if each.number not in numbers))
