"""Running the chosen cases, for the subject and then for its baseline."""

import asyncio
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from moot_agents.authoring.cases import Located, Suite, read_suite
from moot_agents.models.catalogue import find_model
from moot_agents.models.client import ModelClient
from moot_agents.teams.team import Team
from moot_agents.workers.worker import models_of
from moot_backtest.evals.attempt import Examiner
from moot_backtest.evals.judge import judge_team
from moot_backtest.evals.plan import EvalPlan, check_names, chosen_cases, lacking, load_subject, require_model
from moot_backtest.evals.python_checks import Check, load_checks
from moot_backtest.evals.rehearsal import Rehearsal
from moot_backtest.evals.report import Attempt, CaseResult, EvalReport, Side
from moot_backtest.sandbox import sealed_sandbox
from moot_backtest.spending import Spending
from moot_bus.errors import MootError

_MOST_UNDECIDED = 8
"""In a row. The rest would only wait for the same outage."""


@dataclass(frozen=True)
class Prepared:
    suite: Suite
    cases: list[Located]
    checks: dict[str, Check]
    team: Team


def prepare(plan: EvalPlan) -> Prepared:
    """All that needs no model. Raises MootError."""
    team, suite = load_subject(plan.subject), read_suite(plan.subject.folder)
    check_names(suite, team, plan.may_run)
    return Prepared(suite, chosen_cases(suite, plan.only), load_checks(suite), team)


async def evaluate(plan: EvalPlan, progress: Callable[[int, int], None] = lambda done, total: None) -> EvalReport:
    """Raises MootError, before anything is spent, for a mistake in the plan or a case. Needs asyncio's own loop."""
    prepared, spending = prepare(plan), Spending(plan.max_usd)
    teams = [prepared.team, *([load_subject(plan.baseline)] if plan.baseline else [])]
    for team in teams:
        if team.servers_down:
            raise MootError(f"the MCP server {team.servers_down[0]} is down, so {team.name} lacks its tools")
        for agent in (*team.agents.values(), *team.roles.values()):
            require_model(agent.model)
    labels = [each.label for each in (plan.subject, plan.baseline) if each]
    labels[1:] = [f"{each} (baseline)" if each == labels[0] else each for each in labels[1:]]
    sides = [_side(label, team, prepared.cases) for label, team in zip(labels, teams, strict=True)]
    judge = _judges_model(plan, prepared)
    total = plan.repeat * sum(not case.skipped for side in sides for case in side.cases)

    def on_attempt() -> None:
        progress(sum(len(case.attempts) for side in sides for case in side.cases), total)

    with tempfile.TemporaryDirectory(prefix="moot-judge-") as folder:
        judges = [judge_team(judge, Path(folder))] if judge else []
        for team, side in zip(teams, sides, strict=True):
            async with ModelClient.configured(models_of([team, *judges])) as models:
                assert models
                rehearsal = Rehearsal(models, spending, plan.may_run)
                async with sealed_sandbox([team, *judges], rehearsal) as log:
                    examiner = Examiner(log, team, rehearsal, prepared.checks, prepared.suite.defaults.expect)
                    await _attempt_all(plan, examiner, [*zip(prepared.cases, side.cases, strict=True)], on_attempt)
    report = EvalReport(
        min_pass=plan.min_pass or prepared.suite.defaults.min_pass,
        repeat=plan.repeat,
        judge=judge and find_model(judge).id,
        spent_usd=round(spending.spent_usd, 9),
        personal_data=any(each.personal_data for each in prepared.cases),
        subject=sides[0],
        baseline=next(iter(sides[1:]), None),
    )
    report.conclude()
    return report


def _side(label: str, team: Team, cases: Sequence[Located]) -> Side:
    results = [
        CaseResult(
            group=each.group,
            name=each.case.name,
            file=str(each.source.path),
            line=each.source.line("cases", each.index),
            critical=each.case.critical,
            skipped=(name := lacking(team, each)) and f"it is only for a team with {name}",
        )
        for each in cases
    ]
    return Side(label=label, team_hash=team.hash, cases=results)


def _judges_model(plan: EvalPlan, prepared: Prepared) -> str | None:
    """The same for both sides. None if no case has a rubric."""
    cases, defaults = [each.case for each in prepared.cases], prepared.suite.defaults
    expected = [defaults.expect, *(each.expect for each in cases), *(x.expect for each in cases for x in each.messages)]
    if not any(each.rubric for each in expected):
        return None
    usual = "sonnet" if find_model("sonnet").provider.is_set_up else prepared.team.lead.model
    require_model(model := plan.judge or defaults.judge or usual)
    return model


async def _attempt_all(
    plan: EvalPlan, examiner: Examiner, cases: list[tuple[Located, CaseResult]], on_attempt: Callable[[], None]
) -> None:
    """Round by round, so that a run which is cut short has tried as many cases as it could."""
    waiting = iter([(found.case, result) for _ in range(plan.repeat) for found, result in cases if not result.skipped])
    undecided: list[Attempt] = []

    async def work() -> None:
        for case, result in waiting:
            if len(undecided) >= _MOST_UNDECIDED:
                attempt = Attempt(status="undecided", reasons=undecided[-1].reasons)
            elif (attempt := await examiner.attempt(case)).status == "undecided":
                undecided.append(attempt)
            else:
                undecided.clear()
            result.attempts.append(attempt)
            on_attempt()

    async with asyncio.TaskGroup() as group:
        for _ in range(plan.at_once):
            group.create_task(work())
