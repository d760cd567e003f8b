"""A turn of a team with a flow: it begins the flow, goes on with it, or is answered beside it."""

from moot_agents.modes.flow_driver import run_teams_flow, start_flow
from moot_agents.modes.python import ATTENDANT, Python
from moot_agents.phrases import phrase
from moot_agents.runs.loop import answer_as_lead
from moot_agents.runs.run import Run
from moot_agents.runs.streaming import say
from moot_contracts.events import FlowResumed, QuestionAsked, UserMessage, WaitEnded
from moot_log.decisions.closing import Ending
from moot_log.draft import Draft
from moot_log.state import Flow, State, Turn


async def answer(run: Run) -> Ending:
    state, mode = run.conversation.state, run.team.orchestration
    if state.flow is None and not _turn(state).has_flow and _asked(state) and isinstance(mode, Python):
        await start_flow(run, mode.function, lasting=True)
    elif state.flow and not _turn(state).flow_took_messages and not run.state.rounds and _replies(state, state.flow):
        await run.write(lambda draft: _take_messages(draft, run.id))
    if state.flow and state.flow.turn_id == run.id:
        ending = await run_teams_flow(run)
        if ending.reason != "completed" or _turn(state).flow_took_messages or not _asked(state):
            return ending
        await run.flush()
    elif _turn(state).has_flow and (_turn(state).flow_took_messages or not _asked(state)):
        return Ending()
    return await _answer_beside(run)


async def _answer_beside(run: Run) -> Ending:
    if run.agent.name != ATTENDANT or run.workplace.outside.has_model(run):
        return await answer_as_lead(run)
    questions = [each for each in run.conversation.state.open_waits() if isinstance(each, QuestionAsked)]
    text = questions[0].question if questions else ""
    if questions and questions[0].answer_schema:
        text = phrase("flow_asks", run.language, question=text)
    if run.conversation.state.flow:
        run.later(lambda draft: say(draft, run, text or phrase("flow_waits", run.language), "reference"))
    return Ending(source="reference")


def _turn(state: State) -> Turn:
    assert state.turn
    return state.turn


def _asked(state: State) -> list[UserMessage]:
    return [each for each in _turn(state).messages if each.message_source != "decision"]


def _replies(state: State, flow: Flow) -> list[WaitEnded | FlowResumed]:
    """What the turn's messages mean to the flow, if they answer a question of its own or of one of its agents."""
    # What was written during a handover was for the person.
    if not (messages := [each for each in _asked(state) if each.message_source == "user" and each.starts_work]):
        return []
    resumed = FlowResumed(flow_id=flow.id, takes_messages=True)
    if any(not step.decision_ids for step in flow.interrupted):
        return [resumed]
    for wait in state.open_waits():
        is_plain = isinstance(wait, QuestionAsked) and flow.owns(wait.wait_id) and wait.answer_schema is None
        # A message that was sent before the question is no answer to it.
        if is_plain and wait.seq < messages[0].seq:
            text = "\n".join(each.content for each in messages)
            answered = WaitEnded(
                wait_id=wait.wait_id,
                outcome="answered",
                answer=text,
                message_id=messages[0].message_id,
                by=next((each.by for each in messages if each.by), None),
            )
            return [answered, resumed]
    return []


def _take_messages(draft: Draft, run_id: str) -> None:
    if flow := draft.state.flow:
        draft.add(*_replies(draft.state, flow), run_id=run_id)
