"""One try of a model call: reserved, streamed and settled."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from moot_agents.models.catalogue import SHORTEST_REPLY, Model
from moot_agents.models.failures import ModelFailed, window_in
from moot_agents.models.messages import attachments_in, build_request, history_share, prompt_tokens, read_attachment
from moot_agents.models.prefix import Prefix
from moot_agents.models.providers import DEFAULT
from moot_agents.models.stream import Reply
from moot_agents.models.tool_schemas import with_real_names
from moot_agents.phrases import notice
from moot_agents.runs import budget
from moot_agents.runs.hidden_text import Hidden
from moot_agents.runs.notices import notify
from moot_agents.runs.run import Run
from moot_agents.runs.streaming import ReplyStreamer
from moot_agents.teams.agent_files import Agent
from moot_contracts.base import Json
from moot_contracts.events import ModelComplete, ModelStart, StateUpdate
from moot_contracts.text import estimate_tokens
from moot_log.decisions.closing import settle_model_call
from moot_log.decisions.mail import read_mail
from moot_log.draft import Draft
from moot_log.history import THINKING, last_reply, text_of
from moot_log.state import Entry, State

CUT_OFF = ("max_tokens", "model_context_window_exceeded")
SLOWEST_TOKENS_PER_S = 30

_CALL_ID = re.compile(r"[A-Za-z0-9_-]{1,128}")
_MORE_ROOM, _MOST_ROOM = 4, 32_000


class OverBudget(Exception):
    """Not even a short reply fits."""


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


@dataclass(frozen=True)
class Attempt:
    run: Run
    question: Question
    model: Model
    prefix: Prefix
    failures: list[ModelComplete]
    """This model's, in this run."""

    @property
    def history(self) -> list[Entry]:
        return self.question.history(self.run.conversation.state, self.run.id)

    def max_tokens(self, prompt: int, *, once_more: bool = False) -> int:
        """The agent's own, and more each time that it was not enough, as far as the model goes."""
        own = self.question.agent.max_tokens
        times = once_more + sum(each.failure == "no_room" for each in self.failures)
        return self.model.reply_room(max(own, min(own * _MORE_ROOM**times, _MOST_ROOM)), prompt)

    def history_failure(self) -> ModelComplete | None:
        """This model's last failure, if the history caused it and has not changed since."""
        last = self.failures[-1] if self.failures else None
        is_about_it = last and last.failure in ("too_long", "attachment")
        return last if last and is_about_it and last.seq > self.run.state.trimmed_seq else None


async def make_call(attempt: Attempt, on_failure: Callable[[ModelFailed], None]) -> ModelComplete:
    """Raises OverBudget, or ModelFailed once that is recorded. `on_failure` sees it first, and may change its kind."""
    run, question, model = attempt.run, attempt.question, attempt.model
    start = await _start(attempt)
    history = attempt.history
    load = partial(read_attachment, run.workplace.log.blobs, run.conversation.id)
    request = await build_request(attempt.prefix, history, start.max_tokens, load)
    streamer = ReplyStreamer(run, question.hidden, start.seq)
    reply = Reply(streamer.hear if question.round else lambda _: None, _expected_s(run, start), streamer.start_again)
    run.unfinished_text = streamer.text
    try:
        await run.workplace.outside.model(run, request, reply, model)
        content = reply.content()
        _fail_if_cut_off(attempt, start, reply.stop_reason, content)
        guarded = await streamer.guarded() if question.round else None
    except ModelFailed as failed:
        streamer.stop()
        run.unfinished_text = str
        if failed.failure == "too_long" and _fits_with_shorter_reply(attempt, start, window_in(str(failed))):
            failed.failure = "adapted"
        on_failure(failed)
        outcome = _outcome(start, model, reply, failed)
        await run.write(lambda draft: settle_model_call(draft, run.id, outcome, retract=True))
        raise
    finally:
        streamer.stop()
    outcome = _outcome(start, model, reply, None)
    if (own := run.workplace.outside.chain(question.agent.model)[0].id) != model.id:
        outcome.fallback_from = own
    if guarded and guarded.is_blocked:
        # The agent's work ends here, and its history has what was shown.
        content, outcome.stop_reason = [{"type": "text", "text": guarded.text}], "end_turn"
    elif guarded and not run.speaks:
        said = [{"type": "text", "text": guarded.text}] if guarded.text.strip() else []
        thinking, calls = ([each for each in content if each["type"] in kinds] for kinds in (THINKING, ["tool_use"]))
        content = [*thinking, *said, *calls]
    outcome.content = with_usable_calls(content, history, start.seq, attempt.prefix)
    run.later(_settling(run, outcome, streamer, question.hidden))
    return outcome


def _fail_if_cut_off(attempt: Attempt, start: ModelStart, stop_reason: str | None, content: list[Json]) -> None:
    """A reply that was cut off counts as failed if another try can do better."""
    if stop_reason not in CUT_OFF or any(block["type"] == "tool_use" for block in content):
        return
    is_round, prompt = bool(attempt.question.round), start.estimated_input_tokens
    if stop_reason == "max_tokens":
        # If the budget set the limit, more room cannot be had.
        can_grow = attempt.max_tokens(prompt) <= start.max_tokens < attempt.max_tokens(prompt, once_more=True)
        if can_grow and not (is_round and text_of(content).strip()):
            raise ModelFailed("no_room", f"{start.max_tokens} tokens were used up before an answer was written")
    elif is_round and prompt > 2 * budget.ANSWER_TOKENS and history_share(attempt.prefix, attempt.history) > 0.5:
        raise ModelFailed("too_long", "the reply filled the context window")


def _fits_with_shorter_reply(attempt: Attempt, start: ModelStart, window: int | None) -> bool:
    """Whether the window that an error has just named was overrun only by the room for the reply."""
    prompt, model = start.estimated_input_tokens, replace(attempt.model, window=window)
    is_news = window is not None and window != attempt.model.window
    return is_news and SHORTEST_REPLY < model.reply_room(start.max_tokens, prompt) < start.max_tokens


async def _start(attempt: Attempt) -> ModelStart:
    run, question, model, prefix = attempt.run, attempt.question, attempt.model, attempt.prefix
    too_few = [
        each.usage.output_tokens
        for each in attempt.failures
        if each.step == question.step and each.failure == "no_room"
    ]

    def rule(draft: Draft) -> ModelStart | float:
        """The event or, if the call does not fit, how much others have reserved."""
        if question.round:
            read_mail(draft, run.id)
        if (history := question.history(draft.state, run.id)) and history[-1].role == "assistant":
            # Recorded, because the reply's thinking will be bound to it.
            notify(draft, run.id, notice("go_on"))
        tokens = prompt_tokens(prefix, history)
        wanted, delegation = attempt.max_tokens(tokens), draft.run(run.id).start
        room, reserved = run.hooks.remaining_budget(run.team, draft.state, run.id)
        room -= delegation.holdback_usd if delegation else 0
        may_go_on = "tools" in prefix.fields and not question.is_last
        answer_usd = budget.worst_case(model.price, tokens, min(wanted, budget.ANSWER_TOKENS)) if may_go_on else 0
        fitted = budget.reserve(model.price, tokens, wanted, room - answer_usd)
        if (fitted is None or fitted.max_tokens < wanted) and reserved:
            return reserved
        if too_few and fitted and fitted.max_tokens <= max(too_few):
            fitted = None
        is_last = question.is_last or fitted is None
        fitted = fitted or budget.reserve(model.price, tokens, wanted, room)
        if fitted is None or (too_few and fitted.max_tokens <= max(too_few)):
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
            output_price=model.price.output_at(tokens),
        )
        draft.add(start, run_id=run.id)
        return start

    while not isinstance(decided := await run.write(rule), ModelStart):
        if not decided:
            raise OverBudget
        await run.conversation.until(lambda state: run.hooks.remaining_budget(run.team, state, run.id)[1] != decided)
    return run.state.open_call or decided


def _expected_s(run: Run, start: ModelStart) -> float | None:
    """Streaming costs several times as much, so it is for a user who waits, or a deadline that may cut the reply."""
    longest_s = start.max_tokens / SLOWEST_TOKENS_PER_S
    return None if run.speaks or longest_s > (run.state.deadline or 0) - time.time() else longest_s


def _outcome(start: ModelStart, model: Model, reply: Reply, failed: ModelFailed | None) -> ModelComplete:
    usage, estimated = reply.usage.model_copy(), False
    broke_off = reply.began and reply.stop_reason is None
    if reply.began and not usage.prompt_tokens:
        usage.input_tokens, estimated = start.estimated_input_tokens, True
    if reply.stop_reason == "max_tokens" and not usage.output_tokens:
        usage.output_tokens, estimated = start.max_tokens, True
    elif reply.began and (broke_off or not usage.output_tokens) and (written := reply.written()):
        usage.output_tokens, estimated = min(estimate_tokens(written), start.max_tokens), True
    return ModelComplete(
        step=start.step,
        agent_name=start.agent_name,
        model=model.id,
        provider=None if model.provider.name == DEFAULT else model.provider.name,
        status="failed" if failed else "completed",
        stop_reason=None if failed else reply.stop_reason,
        usage=usage,
        cost_usd=model.price.cost(usage) if reply.cost_usd is None else round(reply.cost_usd, 9),
        estimated=estimated or broke_off,
        failure=failed.failure if failed else None,
        detail=str(failed) if failed else None,
    )


def _settling(run: Run, outcome: ModelComplete, streamer: ReplyStreamer, hidden: Hidden) -> Callable[[Draft], None]:
    report = hidden.report(text_of(outcome.content)) if run.speaks else None
    public = run.team.spec.state.public if run.team.spec.state else None

    def rule(draft: Draft) -> None:
        streamer.say_rest(draft)
        settle_model_call(draft, run.id, outcome, retract=False)
        run.hooks.after_reply(draft, run.id, outcome, hidden)
        if report:
            draft.add(StateUpdate(state=report, public_fields=public), run_id=run.id)

    return rule


def with_usable_calls(content: list[Json], history: list[Entry], seq: int, prefix: Prefix) -> list[Json]:
    """Compatible servers leave ids out or repeat them, and results are paired with calls by id."""
    if calls := [block for block in content if block["type"] == "tool_use"]:
        used = {block["id"] for entry in history for block in entry.blocks if block["type"] == "tool_use"}
        for index, call in enumerate(calls):
            if call["id"] in used or not _CALL_ID.fullmatch(call["id"]):
                call["id"] = f"call_{seq}_{index}"
            used.add(call["id"])
            if prefix.real_names and (given := with_real_names(call["input"], prefix.real_names)) != call["input"]:
                call |= {"input": given, "as_written": call["input"]}
    return content


def new_files(history: list[Entry]) -> list[Json]:
    """The attachments that have come since the last reply."""
    return attachments_in(history[last_reply(history) :])
