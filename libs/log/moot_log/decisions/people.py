"""What people do in a conversation: decide an approval, take the conversation over, or cancel a turn."""

from datetime import timedelta

from moot_contracts import events as e
from moot_contracts.base import new_id, now
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.messages import accept_message, answer_waiting_messages
from moot_log.decisions.ordering import order_run, wake_member
from moot_log.decisions.tasks import stop_tasks
from moot_log.draft import Draft
from moot_log.state import State, is_task


def any_decided(state: State, decision_ids: list[str]) -> bool:
    return any(map(state.is_settled, decision_ids))


def suspend_run(draft: Draft, run_id: str, decision_ids: list[str], release: str) -> None:
    """Release a run until one of the decisions is made, unless one just was."""
    if not any_decided(draft.state, decision_ids):
        draft.add(e.RunSuspended(decision_ids=decision_ids), run_id=run_id)
        if draft.run(run_id).start is None:
            answer_waiting_messages(draft, release)


def decide_approval(draft: Draft, decision: e.ApprovalDecided, release: str) -> None:
    """Record the first decision. It wakes the turn, which in turn wakes the agent that asked."""
    approval = draft.state.approvals[decision.decision_id]
    if approval.decision:
        return
    if approval.detached:
        draft.add(decision.model_copy())
        accept_message(draft, _news(decision.decision_id, decision.verdict), release)
        return
    draft.add(decision.model_copy(), run_id=approval.request.run_id)
    if is_task(approval.request.run_id):
        wake_member(draft)
    elif decision.decision_id in draft.turn.own_run.awaits:
        order_run(draft, draft.turn.id, "coordinator", release)


def _news(message_id: str, verdict: str) -> e.UserMessage:
    return e.UserMessage(message_id=message_id, content=verdict, message_source="decision", visibility="internal")


def approved_and_not_run(state: State) -> list[e.ApprovalRequested]:
    """The calls that outlived their turn, and that the next one will run."""
    detached = [each for each in state.approvals.values() if each.detached]
    return [each.request for each in detached if each.decision and each.decision.verdict == "approved"]


def request_handover(draft: Draft, by: str, reason: str, timeout_s: float) -> None:
    if draft.state.handover is None:
        expires_at = now() + timedelta(seconds=timeout_s)
        draft.add(e.HandoverRequested(handover_id=new_id("handover"), by=by, reason=reason, expires_at=expires_at))


def take_handover(draft: Draft, by: str, release: str) -> None:
    """A person takes the conversation, asked or not. The agents stop at once."""
    request_handover(draft, by, "", 0)
    handover = draft.state.handover
    if handover and handover.taken_by != by:
        draft.add(e.HandoverTaken(handover_id=handover.request.handover_id, by=by))
        if (turn := draft.state.turn) and turn.own_run.awaits:
            end_turn(draft, Ending(keep_approvals=True), release)
        else:
            cancel_turn(draft, by, release)


def reopen_handover(draft: Draft, left_by: str | None, timeout_s: float) -> None:
    """The conversation waits for a person again, unless somebody else has taken it meanwhile."""
    if (handover := draft.state.handover) and handover.taken_by and handover.taken_by == left_by:
        asked, expires_at = handover.request, now() + timedelta(seconds=timeout_s)
        draft.add(
            e.HandoverRequested(
                handover_id=asked.handover_id, by=left_by, reason=asked.reason, expires_at=expires_at, left_by=left_by
            )
        )


def reply_is_unseen(state: State) -> bool:
    """Only a visitor's page says what was seen. A chat app or an application brings a reply to its user by itself."""
    is_an_applications = state.created_by or state.user_id.startswith("token:")
    return state.unseen_reply is not None and not is_an_applications and "channel" not in state.context.metadata


def see_replies(draft: Draft, up_to: int) -> None:
    if (reply := draft.state.unseen_reply) and reply.seq <= up_to:
        draft.add(e.RepliesSeen())


def deal_with(draft: Draft, seqs: list[int], by: str) -> None:
    """Only what is named, so that nothing which came after the person last looked is cleared."""
    if cleared := [each.seq for each in draft.state.unresolved if each.seq in seqs]:
        draft.add(e.DealtWith(seqs=cleared, by=by))


def end_handover(draft: Draft, release: str, timeout_message: str | None = None) -> None:
    """The agents answer whatever the user said that no person answered."""
    if handover := draft.state.handover:
        draft.add(
            e.HandoverEnded(
                handover_id=handover.request.handover_id,
                outcome="timeout" if timeout_message else "returned",
                message=timeout_message,
                leaves="missed" if timeout_message else "unseen" if reply_is_unseen(draft.state) else None,
            )
        )
        answer_waiting_messages(draft, release)
        if draft.state.turn is None and approved_and_not_run(draft.state):
            # The takeover cancelled the turn that was to run it.
            accept_message(draft, _news(new_id("msg"), "approved"), release)


def cancel_turn(draft: Draft, by: str, release: str) -> None:
    """The workers stop when they see that their runs are over, so a cancel waits for none of them."""
    if turn := draft.state.turn:
        draft.add(e.CancelRequested(by=by), run_id=turn.id)
    stop_tasks(draft, by)
    end_turn(draft, Ending("cancelled"), release)
