"""The fold: a conversation's state as a pure function of its events.

It may begin at the first order of any turn. It then knows that turn and the later ones, and skips events of runs
that it has not seen.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import TypeGuard

from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.subjects import is_sandbox
from moot_log import crew_fold, flow_fold, history, people_fold
from moot_log.state import Approval, Call, Entry, Handover, Outcome, RunState, Shown, State, Turn, is_task

Input = e.UserMessage | e.HumanMessage | e.ActionComplete

# A `match` tries every class in turn, which is most of a fold's time. These sets skip it for the commonest events.
_UNFOLDED = {"usage", "agent_progress", "tool_status"}
_OF_A_STEP_ALONE = {"model_start", "model_complete", "tool_start", "tool_complete", *_UNFOLDED}
_OF_A_TURN_ALONE = {"text", "run_claimed", "turn_start", "context_injected", "agent_complete", "end", *_UNFOLDED}
_OF_A_RUN_ALONE = _OF_A_STEP_ALONE | _OF_A_TURN_ALONE


def fold(events: Iterable[e.Event], state: State | None = None) -> State:
    state = state.copy() if state else State()
    for event in events:
        apply(state, event)
    return state


def apply(state: State, event: e.Event) -> None:
    """Fold one event, in place."""
    state.seq = event.seq
    if state.crew and event.run_id and (task := state.crew.tasks.get(event.run_id)):
        state.crew.tasks[event.run_id] = task.copy()
    kind = event.type
    if kind in people_fold.EVENTS:
        people_fold.apply_to_people(state, event)
    if kind not in _OF_A_RUN_ALONE:
        _apply_to_conversation(state, event)
    if event.run_id and (turn := state.turn_of(event.run_id)) and (run := turn.runs.get(event.run_id)):
        if kind not in _OF_A_STEP_ALONE:
            _apply_to_turn(state, turn, run, event)
        if kind not in _OF_A_TURN_ALONE:
            _apply_step(state, turn, run, event)


def fingerprint(tool_name: str, arguments: Json) -> str:
    """The same for two calls that would have the same effect."""
    return hashlib.sha256(json.dumps([tool_name, arguments], sort_keys=True).encode()).hexdigest()[:16]


def _apply_to_conversation(state: State, event: e.Event) -> None:
    match event:
        case e.ConversationCreated():
            state.user_id, state.team, state.created_by = event.user_id, event.team, event.created_by
            # A long fork takes several commits, and one that was cut short has no `conversation_forked`.
            state.sandbox = is_sandbox(event.conversation_id)
            state.context = e.AppContext(metadata=event.metadata or {}, client_metadata=event.client_metadata or {})
        case e.UserMessage() if event.recipient_id:
            crew_fold.apply_to_crew(state, event)
        case e.UserMessage() | e.HumanMessage():
            state.inbox.append(_as_input(state, event))
            state.message_seqs[event.message_id] = event.seq
            # An admin may not write in the user's language.
            if isinstance(event, e.UserMessage) and event.message_source == "user" and not state.stranger(event.by):
                state.device = event.device_info or state.device
                sample = event.content[:200]
                if not state.language_sample or not sample.isascii() or len(sample.split()) > 2:
                    state.language_sample = sample
                if not sample.isascii():
                    state.chinese_sample = (state.chinese_sample + sample)[-200:]
        case e.ActionComplete():
            state.inbox.append(_as_input(state, event))
        case e.RunOrdered() if event.turn_id and event.run_id == event.turn_id and state.turn is None:
            state.user_id, state.team = event.user_id, event.team
            state.turn = Turn(event.turn_id, state.position, {event.turn_id: RunState(event.turn_id)})
        case e.AgentStart() if event.run_id and state.turn and (parent := state.run(event.parent_run_id)):
            call = parent.calls.get(event.tool_use_id) or Call(event.tool_use_id, event.agent_name, {})
            parent.calls[call.id] = replace(call, child_id=event.run_id)
            deadline = event.at.timestamp() + event.timeout_ms / 1000
            task = [*history.attachment_entries(event.attachments, 0), history.message_entry(event.task, 0)]
            state.turn.runs[event.run_id] = RunState(event.run_id, start=event, deadline=deadline, history=task)
            state.unknown_calls |= frozenset(event.unknown_calls)
        case e.StateUpdate():
            state.report = event.state
        case e.ApprovalRequested():
            state.approvals[event.decision_id] = Approval(event, claim=state.turn.own_run.claim if state.turn else None)
        case e.ApprovalDecided() if approval := state.approvals.get(event.decision_id):
            state.approvals[event.decision_id] = replace(approval, decision=event)
        case e.HandoverRequested():
            state.handover = Handover(event)
        case e.HandoverTaken() if state.handover:
            state.handover = replace(state.handover, taken_by=event.by)
        case e.HandoverEnded():
            state.handover = None
        case e.PaymentRecorded():
            state.payments |= {event.payment_id}
        case e.AnswerFlagged():
            state.flagged |= frozenset(event.found)
        case e.TurnRated():
            state.ratings = state.ratings | {event.turn_id: event}
        case e.HandedTo():
            state.handed_to = event
        case e.ClaimsChanged():
            state.context = state.context.model_copy(update={"claims": event.claims})
        case e.ChannelEvent():
            state.channel_seq = event.seq
        case e.NoticeAccepted():
            state.notice_accepted = True
        case e.ConversationForked():
            state.sandbox, state.run_tools = state.sandbox or bool(event.sandbox), tuple(event.run_tools or ())
        case e.ConversationErased():
            gone = State(seq=state.seq, position=state.position, erased=True)
            for each in fields(State):
                setattr(state, each.name, getattr(gone, each.name))
        case _ if event.type in flow_fold.EVENTS:
            flow_fold.apply_to_flow(state, event)
        case _ if event.type in crew_fold.EVENTS or (state.crew and event.type == "cancel_requested"):
            crew_fold.apply_to_crew(state, event)


def _apply_to_turn(state: State, turn: Turn, run: RunState, event: e.Event) -> None:
    match event:
        case e.RunOrdered():
            if run.awaits and run.deadline:
                # Waiting for a person does not count against an agent's time.
                run.deadline += event.at.timestamp() - run.suspended_at
            run.order, run.awaits = event, []
        case e.RunClaimed():
            run.claim = event
            run.idle_claims += 1
        case e.RunHandedBack():
            run.idle_claims = max(run.idle_claims - 1, 0)
        case e.RunSuspended():
            run.awaits, run.suspended_at = event.decision_ids, event.at.timestamp()
            run.note_progress()
        case e.TurnStart():
            turn.start, turn.input_index = event, len(state.history)
            state.context = event.context or state.context
            if event.run_tools is not None:
                state.sandbox, state.run_tools = True, tuple(event.run_tools)
            flow_fold.add_scheduled(state, event.scheduled or {})
            turn.messages = [item for item in state.inbox if isinstance(item, e.UserMessage)]
            state.history += [entry for item in state.inbox for entry in history.input_entries(item, event.seq)]
            state.unchecked += tuple(filter(_is_from_user, state.inbox))
            state.inbox = []
            state.turns += 1
            state.ratings = state.ratings | {turn.id: None}
        case e.GuardChecked() if event.input_seq:
            _apply_verdict(state, turn, event)
        case e.ContextInjected():
            entries = state.history_of(run)
            entry = history.context_entry(event.kind, event.content, _turn_seq(turn))
            if event.kind == history.NOTICE or run.rounds:
                entries.append(entry)
            elif run.start:
                entries.insert(-1, entry)
            else:  # Nothing has been built on this turn's messages yet, and a model reads best with them last.
                entries.insert(turn.input_index, entry)
                turn.input_index += 1
        case e.Compacted() | e.HistoryTrimmed():
            run.trimmed_seq, shorter = event.seq, history.shorten(state.history_of(run), event, _turn_seq(turn))
            if run.start:
                run.history = shorter
            else:
                state.history, turn.input_index = shorter, history.input_index(shorter, _turn_seq(turn))
        case e.Error(code="refusal"):
            state.history = history.mark_refused(state.history, _turn_seq(turn))
        case e.Text():
            turn.shown.append(Shown(event.seq, run.id, event.content))
        case e.TextRetracted():
            turn.shown = [shown for shown in turn.shown if shown.run_id != run.id or shown.seq < event.from_seq]
        case e.AgentComplete() if run.start and (parent := state.run(run.start.parent_run_id)):
            run.result, run.awaits, run.history = event, [], []
            _settle_call(state, turn, parent, event)
        case e.End():
            # What the user saw that is in no recorded reply: a cancelled answer, a reference answer, a closing note.
            if (text := "".join(shown.text for shown in turn.shown if shown.seq > turn.recorded_seq)).strip():
                blocks, cut_short = [{"type": "text", "text": text}], event.reason != "completed"
                state.history.append(Entry("assistant", blocks, _turn_seq(turn), cut_short=cut_short))
            last = run.failures[-1] if run.failures and event.reason != "cancelled" else None
            if last and last.failure == "rejected" and last.step.startswith("round:") and last.step not in run.replies:
                state.history = history.mark_rejected(state.history, _turn_seq(turn))
            state.turn = None
            # A worker of 0.1.0, which knows no flows, may have finished a built-in mode's.
            state.flow = None if state.flow and state.flow.turn_id == turn.id else state.flow
            state.unchecked = state.unchecked if event.reason in ("cancelled", "error", "timeout") else ()


def _as_input(state: State, event: Input) -> Input:
    stands_for_user = event.by and not (isinstance(event, e.HumanMessage) or state.stranger(event.by))
    return event.model_copy(update={"by": None}) if stands_for_user else event


def _is_from_user(item: object) -> TypeGuard[e.UserMessage | e.ActionComplete]:
    return isinstance(item, e.ActionComplete) or (isinstance(item, e.UserMessage) and item.message_source == "user")


def _apply_verdict(state: State, turn: Turn, event: e.GuardChecked) -> None:
    state.unchecked = tuple(each for each in state.unchecked if each.seq != event.input_seq)
    if event.content is None:
        return
    state.history = [history.guarded(entry, event) for entry in state.history]
    if event.verdict == "replaced":
        replaced = {"content": event.content}
        turn.messages = [m.model_copy(update=replaced) if m.seq == event.input_seq else m for m in turn.messages]
    else:
        turn.blocked += any(each.seq == event.input_seq for each in turn.messages)
        turn.messages = [each for each in turn.messages if each.seq != event.input_seq]
        turn.recorded_seq = event.seq  # What the user was just told may quote what was blocked.


def _apply_step(state: State, turn: Turn, run: RunState, event: e.Event) -> None:
    match event:
        case e.ModelQueued():
            run.queued_at, run.reached_model = run.queued_at or event.at.timestamp(), True
        case e.ModelAdmitted() if run.queued_at:
            # Waiting for a provider does not count against an agent's time.
            run.deadline = run.deadline and run.deadline + event.at.timestamp() - run.queued_at
            run.queued_at = None
        case e.ModelStart():
            run.open_call, run.reached_model = event, True
            state.unchecked = state.unchecked if is_task(run.id) else ()
        case e.ModelComplete() if start := run.open_call:
            run.open_call = None
            run.cost_usd += event.cost_usd
            state.cost_usd += event.cost_usd
            turn.cost_by_agent[event.agent_name] = turn.cost_by_agent.get(event.agent_name, 0) + event.cost_usd
            used = event.usage
            run.tokens = e.Tokens(
                input=run.tokens.input + used.prompt_tokens, output=run.tokens.output + used.output_tokens
            )
            if event.status == "failed":
                run.failures.append(event)
            elif event.status == "completed":
                run.replies[event.step] = event
                run.note_progress()
                if start.round is not None:
                    _add_reply(state, turn, run, start, event)
        case e.ToolStart():
            call = run.calls.get(event.tool_use_id) or Call(event.tool_use_id, event.tool_name, event.input)
            run.calls[call.id] = replace(call, start=event)
        case e.ApprovalRequested():
            call = run.calls.get(event.tool_use_id) or Call(event.tool_use_id, event.tool_name, event.input)
            run.calls[call.id] = replace(call, decision_id=event.decision_id)
        case e.ToolComplete() | e.ToolError():
            run.calls.setdefault(event.tool_use_id, Call(event.tool_use_id, event.tool_name, {}))
            _settle_call(state, turn, run, event)
        case e.StepComplete():
            run.steps[event.step] = event.value
            run.note_progress()


def _add_reply(state: State, turn: Turn, run: RunState, start: e.ModelStart, reply: e.ModelComplete) -> None:
    run.rounds += 1
    for block in reply.content:
        if block["type"] == "tool_use":
            run.calls[block["id"]] = Call(block["id"], block["name"], block["input"], asked=True)
    if any(block["type"] not in history.THINKING for block in reply.content):
        tokens = 0 if reply.estimated else reply.usage.prompt_tokens + reply.usage.output_tokens
        state.history_of(run).append(Entry("assistant", reply.content, _turn_seq(turn), start.prefix, tokens))
        if run.start is None:
            turn.recorded_seq = reply.seq


def _settle_call(state: State, turn: Turn, run: RunState, outcome: Outcome) -> None:
    call = run.calls[outcome.tool_use_id]
    if call.outcome:
        return
    run.calls[call.id] = replace(call, outcome=outcome)
    run.note_progress()
    if call.asked:
        state.history_of(run).append(history.result_entry(outcome, _turn_seq(turn)))
        if isinstance(outcome, e.ToolComplete) and outcome.attachments:
            state.history_of(run).extend(history.attachment_entries(outcome.attachments, _turn_seq(turn)))
    elif approval := state.approvals.get(call.id):
        # A call that outlived its turn is carried out under the id of its decision.
        state.approvals[call.id] = replace(approval, detached=False)
        state.history.append(history.late_result_entry(approval.request, outcome, _turn_seq(turn)))
    code = outcome.code if isinstance(outcome, e.ToolError) else None
    if code == "unknown":
        state.unknown_calls |= {fingerprint(call.name, call.input)}
    elif state.unknown_calls and isinstance(outcome, e.ToolComplete):
        # A person approved this repeat, so the earlier unknown outcome no longer matters.
        state.unknown_calls -= {fingerprint(call.name, call.input)}
    elif code == "pending" and call.decision_id:
        state.approvals[call.decision_id] = replace(state.approvals[call.decision_id], detached=True)


def _turn_seq(turn: Turn) -> int:
    return turn.start.seq if turn.start else 0
