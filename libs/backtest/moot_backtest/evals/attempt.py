"""One attempt at one case, as a new user."""

from dataclasses import dataclass, replace

from moot_agents.authoring.cases import Case, Expect
from moot_agents.teams.team import Team
from moot_backtest.evals.expectations import faults, unmet
from moot_backtest.evals.history import opening
from moot_backtest.evals.judge import objection
from moot_backtest.evals.python_checks import Check, failure_of
from moot_backtest.evals.rehearsal import Rehearsal, Stage
from moot_backtest.evals.report import Answer, Attempt
from moot_backtest.evals.talking import Exchange, Undecided, begin, exchange
from moot_bus.errors import MootError
from moot_contracts import events as e
from moot_contracts import requests as r
from moot_contracts.base import new_id
from moot_contracts.subjects import memory_owner
from moot_log.log import Log
from moot_log.transcript import as_written

# Memory shares this process with every running case, and no client is waiting for it.
_SAVE, _RECALL = replace(r.SAVE_FACTS, timeout_s=30), replace(r.RECALL_FACTS, timeout_s=30)
_FACTS_AT_ONCE = 100


@dataclass(frozen=True)
class Examiner:
    log: Log
    team: Team
    rehearsal: Rehearsal
    checks: dict[str, Check]
    always: Expect
    """Of every answer."""

    async def attempt(self, case: Case) -> Attempt:
        """It stops at the first answer that fails, since later messages were written for a good one."""
        attempt, stage = Attempt(status="undecided"), Stage(case)
        try:
            attempt.reasons = await self._play(stage, attempt.answers)
            attempt.status = "failed" if attempt.reasons else "passed"
        except (Undecided, MootError) as error:
            attempt.reasons = [str(error)]
        attempt.not_run = sorted(set(stage.not_run))
        attempt.ran, attempt.given = sorted(stage.ran), sorted(stage.given)
        return attempt

    async def _play(self, stage: Stage, answers: list[Answer]) -> list[str]:
        case, bus = stage.case, self.log.bus
        events = opening(case, self.team, user_id := new_id("user"))
        key, position = await begin(self.log, events, self.rehearsal.to_decide(self.team, case))
        owner = memory_owner(user_id, key)
        # Those that depend on others come last, or saving the others would outdate them.
        remembered = [
            r.NewFact.model_validate(dict(each)) for each in sorted(case.memory, key=lambda x: bool(x.depends_on))
        ]
        for facts in (remembered[at : at + _FACTS_AT_ONCE] for at in range(0, len(remembered), _FACTS_AT_ONCE)):
            await bus.request(_SAVE, r.SaveFacts(user_id=owner, facts=facts, origin="case"), owner)
        self.rehearsal.stages[key] = stage
        said = [(role, text) for each in case.history for role, text in each if isinstance(text, str)]
        state = dict(case.state)
        for number, message in enumerate(case.messages, 1):
            if (done := await exchange(self.log, key, position, message, approve=case.approve)) is None:
                return [f"message {number} is an answer, but no question was open"]
            answers.append(answer := _answer(message.say or as_written(message.answer), done))
            if cause := stage.unfinished or done.outage():
                raise Undecided(cause)
            said += [("user", answer.message), ("assistant", answer.text)]
            state = next((each.state for each in reversed(done.events) if isinstance(each, e.StateUpdate)), state)
            expected = [self.always, message.expect, *([case.expect] if number == len(case.messages) else [])]
            memory = {}
            if any(each.remembers for each in expected):
                recalled = await bus.request(_RECALL, r.RecallFacts(user_id=owner), owner)
                memory = {each.key: each.value for each in recalled.facts}
            reasons = [*faults(case, done), *(text for each in expected for text in unmet(each, done, state, memory))]
            if reasons := reasons or await self._examine(expected, done, said):
                return [f"message {number}: {each}" if len(case.messages) > 1 else each for each in reasons]
        return []

    async def _examine(self, expected: list[Expect], done: Exchange, said: list[tuple[str, str]]) -> list[str]:
        """The judge comes last, and is not paid for an answer that has failed already."""
        failures = [await failure_of(name, self.checks[name], done.result) for each in expected for name in each.check]
        if not any(failures):
            failures = [await objection(self.log, rubric, said, done) for each in expected for rubric in each.rubric]
        return [each for each in failures if each]


def _answer(message: str, done: Exchange) -> Answer:
    text, output = done.result.text, "" if done.result.output is None else as_written(done.result.output)
    return Answer(
        message=message,
        text=text if output in text else f"{text}\n{output}".strip(),
        tools=[each.tool_name for each in done.calls],
        agents=done.agents,
        models=sorted({each.model for each in done.model_calls}),
        cost_usd=done.cost_usd,
        seconds=done.seconds,
        first_text_s=done.first_text_s,
    )
