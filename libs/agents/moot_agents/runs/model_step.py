"""A model call as a step: reserved, streamed, settled, and retried down the list of models."""

import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from moot_agents.crew.limits import purse
from moot_agents.crew.progress import report_progress
from moot_agents.models.catalogue import Model, with_fallback
from moot_agents.models.failures import FATAL, ModelFailed
from moot_agents.models.messages import build_request, prompt_tokens
from moot_agents.models.prefix import Prefix
from moot_agents.models.stream import Reply
from moot_agents.phrases import notice
from moot_agents.runs import budget
from moot_agents.runs.notices import notify
from moot_agents.runs.run import Run
from moot_agents.runs.speaker import Speaker
from moot_agents.runs.state_tag import Hidden
from moot_agents.teams.agent_files import Agent
from moot_bus.errors import Refused
from moot_bus.settings import number
from moot_contracts.base import Json
from moot_contracts.events import ModelComplete, ModelStart, StateUpdate
from moot_contracts.text import estimate_tokens
from moot_log.decisions.mail import read_mail
from moot_log.decisions.settling import settle_model_call
from moot_log.draft import Draft
from moot_log.history import text_of
from moot_log.state import Entry, State, is_task

_SLOWEST_TOKENS_PER_S = 30
_CALL_ID = re.compile(r"[A-Za-z0-9_-]{1,128}")


class OverBudget(Exception):
    """Not even a short reply fits."""


class NoModel(Exception):
    """No model will answer. `code` is `no_model`, `model_unavailable`, or a failure that needs the operator."""

    def __init__(self, code: str, detail: str | None = None) -> None:
        self.code, self.detail = code, detail


@dataclass(frozen=True)
class Question:
    step: str
    agent: Agent
    round: int | None = None
    """For a call on the run's own history."""
    aside: list[Entry] | None = None
    """What a call outside that history is sent. The user is shown nothing of its reply."""
    is_last: bool = False
    hidden: Hidden = field(default_factory=Hidden)

    def history(self, state: State, run_id: str) -> list[Entry]:
        run = state.run(run_id)
        return self.aside or (state.history_of(run) if run else [])


async def ask_model(run: Run, question: Question) -> ModelComplete:
    """The reply, recorded or new. A new one is stored with the run's next write. Raises OverBudget or NoModel."""
    while (reply := run.state.replies.get(question.step)) is None:
        model = _next_model(run, question)
        try:
            return await _try(run, question, model)
        except ModelFailed as failed:
            if _next_model(run, question) == model:
                tries = sum(each.step == question.step and each.model == model.id for each in run.state.failures)
                backoff = number("MOOT_RETRY_BACKOFF", 0.5) * 2 ** (tries - 1) * random.uniform(1, 1.25)
                await asyncio.sleep(max(backoff, failed.retry_after_s))
    return reply


def _next_model(run: Run, question: Question) -> Model:
    """From the recorded failures, so that a run that is taken over goes on down the list where it was."""
    if not run.workplace.outside.has_model(run):
        raise NoModel("no_model")
    kind = question.step.partition(":")[0]
    failures = [each for each in run.state.failures if each.step.partition(":")[0] == kind]
    if failures and failures[-1].failure in FATAL:
        raise NoModel(str(failures[-1].failure), failures[-1].detail)
    tries = Counter((each.model, each.step) for each in failures)
    retries = question.agent.model_retries
    spent = {each.model for each in failures if each.failure == "rejected" or tries[each.model, each.step] > retries}
    if model := next((each for each in with_fallback(question.agent.model) if each.id not in spent), None):
        return model
    raise NoModel("model_unavailable", failures[-1].detail)


async def _try(run: Run, question: Question, model: Model) -> ModelComplete:
    delegation = run.state.start if question.round else None
    schema = delegation.output_schema if delegation else None
    crew = run.conversation.state.crew
    owner = run.conversation.id if crew and question.agent.name in crew.created_roles else ""
    prefix = await run.workplace.prefixes.of(run.team, question.agent, model.id, schema, owner)
    start = await _start(run, question, model, prefix)
    history = question.history(run.conversation.state, run.id)
    request = await build_request(prefix, history, start.max_tokens, lambda key: _attachment(run, key))
    speaker = Speaker(run, question.hidden, start.seq)
    reply = Reply(speaker.hear if question.round else lambda _: None, _expected_s(run, start))
    run.unfinished_text = speaker.text
    try:
        await run.workplace.outside.model(run, request, reply)
    except ModelFailed as failed:
        speaker.stop()
        run.unfinished_text = str
        outcome = _outcome(start, model, reply, failed)
        await run.write(lambda draft: settle_model_call(draft, run.id, outcome, retract=True))
        raise
    finally:
        speaker.stop()
    outcome = _outcome(start, model, reply, None)
    outcome.content = _with_usable_ids(reply.content(), history, start)
    run.later(_settling(run, outcome, speaker, question.hidden))
    return outcome


async def _start(run: Run, question: Question, model: Model, prefix: Prefix) -> ModelStart:
    def rule(draft: Draft) -> ModelStart | float:
        """The event or, if the call does not fit, how much others have reserved."""
        if question.round:
            read_mail(draft, run.id)
        if (history := question.history(draft.state, run.id)) and history[-1].role == "assistant":
            # Recorded, because the reply's thinking will be bound to it.
            notify(draft, run.id, notice("go_on"))
        tokens = prompt_tokens(prefix, history)
        wanted, delegation = question.agent.max_tokens, draft.run(run.id).start
        room, reserved = purse(run.team, draft.state, run.id)
        room -= delegation.holdback_usd if delegation else 0
        may_go_on = "tools" in prefix.fields and not question.is_last
        answer_usd = budget.worst_case(model.price, tokens, min(wanted, budget.ANSWER_TOKENS)) if may_go_on else 0
        fitted = budget.reserve(model.price, tokens, wanted, room - answer_usd)
        if (fitted is None or fitted.max_tokens < wanted) and reserved:
            return reserved
        is_last = question.is_last or fitted is None
        if (fitted := fitted or budget.reserve(model.price, tokens, wanted, room)) is None:
            return 0.0
        if is_last and "tools" in prefix.fields:
            notify(draft, run.id, notice("last_round"))
        start = ModelStart(
            step=question.step,
            round=question.round,
            agent_name=question.agent.name,
            model=model.id,
            prefix=prefix.hash,
            max_tokens=fitted.max_tokens,
            reserved_usd=fitted.usd,
            estimated_input_tokens=tokens,
            input_price=model.price.input * model.price.factor(tokens),
            output_price=model.price.output * model.price.factor(tokens),
        )
        draft.add(start, run_id=run.id)
        return start

    while not isinstance(decided := await run.write(rule), ModelStart):
        if not decided:
            raise OverBudget
        await run.conversation.until(lambda state: purse(run.team, state, run.id)[1] != decided)
    return run.state.open_call or decided


def _expected_s(run: Run, start: ModelStart) -> float | None:
    """Streaming costs several times as much, so it is for a user who waits, or a deadline that may cut the reply."""
    longest_s = start.max_tokens / _SLOWEST_TOKENS_PER_S
    return None if run.speaks or longest_s > (run.state.deadline or 0) - time.time() else longest_s


def _outcome(start: ModelStart, model: Model, reply: Reply, failed: ModelFailed | None) -> ModelComplete:
    usage, estimated = reply.usage.model_copy(), False
    if reply.began and not usage.prompt_tokens:
        usage.input_tokens, estimated = start.estimated_input_tokens, True
    if reply.began and (failed or not usage.output_tokens) and (written := reply.written()):
        usage.output_tokens, estimated = min(estimate_tokens(written), start.max_tokens), True
    return ModelComplete(
        step=start.step,
        agent_name=start.agent_name,
        model=model.id,
        status="failed" if failed else "completed",
        stop_reason=None if failed else reply.stop_reason,
        usage=usage,
        cost_usd=model.price.cost(usage),
        estimated=estimated or bool(failed and reply.began),
        failure=failed.failure if failed else None,
        detail=str(failed) if failed else None,
    )


def _settling(run: Run, outcome: ModelComplete, speaker: Speaker, hidden: Hidden) -> Callable[[Draft], None]:
    report = hidden.report(text_of(outcome.content)) if run.speaks else None
    public = run.team.spec.state.public if run.team.spec.state else None

    def rule(draft: Draft) -> None:
        speaker.say_rest(draft)
        settle_model_call(draft, run.id, outcome, retract=False)
        if is_task(run.id):
            report_progress(draft, run.id, outcome, hidden)
        if report:
            draft.add(StateUpdate(state=report, public_fields=public), run_id=run.id)

    return rule


def _with_usable_ids(content: list[Json], history: list[Entry], start: ModelStart) -> list[Json]:
    """Compatible servers leave ids out or repeat them, and results are paired with calls by id."""
    if calls := [block for block in content if block["type"] == "tool_use"]:
        used = {block["id"] for entry in history for block in entry.blocks if block["type"] == "tool_use"}
        for index, call in enumerate(calls):
            if call["id"] in used or not _CALL_ID.fullmatch(call["id"]):
                call["id"] = f"call_{start.seq}_{index}"
            used.add(call["id"])
    return content


async def _attachment(run: Run, attachment_id: str) -> bytes:
    try:
        return await run.workplace.log.blobs.get(f"{run.conversation.id}/{attachment_id}")
    except Refused:
        return b""
