"""The outcome of each attempt, the figures that sum them up, and the verdict."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Literal, Self

from pydantic import Field

from moot_backtest.evals.uncertainty import chance_of, interval, interval_of_difference
from moot_contracts.base import Contract

CHANCE = 0.05


class Answer(Contract):
    message: str
    text: str
    tools: list[str]
    agents: list[str]
    models: list[str]
    cost_usd: float
    seconds: float
    first_text_s: float | None = None


class Attempt(Contract):
    status: Literal["passed", "failed", "undecided"]
    """`undecided`: a model, the judge or a check gave no answer, or the money ran out."""
    reasons: list[str] = Field(default_factory=list)
    answers: list[Answer] = Field(default_factory=list)
    not_run: list[str] = Field(default_factory=list)
    """Tools and context blocks that had no result, and were not allowed to run."""
    ran: list[str] = Field(default_factory=list)
    """Tools whose code ran."""
    given: list[str] = Field(default_factory=list)
    """Tools whose result came from the case."""


class Rate(Contract):
    value: float
    low: float
    """With `high`, its 95% interval."""
    high: float

    @classmethod
    def of(cls, shares: Sequence[float]) -> Self | None:
        if not shares:
            return None
        low, high = interval(value := fmean(shares), len(shares))
        return cls(value=value, low=low, high=high)


class Spread(Contract):
    median: float
    p95: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self | None:
        return cls(median=median(values), p95=sorted(values)[math.ceil(0.95 * len(values)) - 1]) if values else None


class CaseResult(Contract):
    group: str
    name: str
    file: str
    line: int
    critical: bool = False
    skipped: str | None = None
    attempts: list[Attempt] = Field(default_factory=list)
    pass_rate: Rate | None = None
    """Of the attempts that were decided."""

    def count(self, status: str) -> int:
        return sum(each.status == status for each in self.attempts)


class Side(Contract):
    """One team, release and model."""

    label: str
    team_hash: str
    cases: list[CaseResult]
    pass_rate: Rate | None = None
    """The mean of the cases' rates. Its interval counts cases, however often each was repeated."""
    models: list[str] = Field(default_factory=list)
    cost_usd: float = 0
    """Without the judge's."""
    usd_per_answer: Spread | None = None
    seconds: Spread | None = None
    first_text_s: Spread | None = None
    untested: list[str] = Field(default_factory=list)
    """Tools that only ever had their results from cases, so a pass says nothing of their code."""

    def sum_up(self) -> None:
        for case in self.cases:
            case.pass_rate = Rate.of([each.status == "passed" for each in case.attempts if each.status != "undecided"])
        self.pass_rate = Rate.of([case.pass_rate.value for case in self.cases if case.pass_rate])
        attempts = [each for case in self.cases for each in case.attempts]
        ran = {name for each in attempts for name in each.ran}
        self.untested = sorted({name for each in attempts for name in each.given} - ran)
        self.cost_usd = round(sum(answer.cost_usd for each in attempts for answer in each.answers), 9)
        answers = [answer for each in attempts if each.status != "undecided" for answer in each.answers]
        self.models = sorted({model for each in answers for model in each.models})
        self.usd_per_answer = Spread.of([each.cost_usd for each in answers])
        self.seconds = Spread.of([each.seconds for each in answers])
        self.first_text_s = Spread.of([each.first_text_s for each in answers if each.first_text_s is not None])


class Difference(Contract):
    """The subject's pass rate less the baseline's, over the cases that both ran."""

    cases: int
    change: Rate
    worse: list[str]
    better: list[str]
    chance: float
    """Of so many worse cases, if the two were equally good."""

    @classmethod
    def of(cls, subject: Side, baseline: Side) -> Self | None:
        changes = {
            f"{ours.group}: {ours.name}": ours.pass_rate.value - theirs.pass_rate.value
            for ours, theirs in zip(subject.cases, baseline.cases, strict=True)
            if ours.pass_rate and theirs.pass_rate
        }
        if not changes:
            return None
        worse, better = ([name for name, each in changes.items() if each * sign > 0] for sign in (-1, 1))
        low, high = interval_of_difference([*changes.values()])
        change = Rate(value=(value := fmean(changes.values())), low=min(low, value), high=max(high, value))
        return cls(
            cases=len(changes), change=change, worse=worse, better=better, chance=chance_of(len(worse), len(better))
        )


class EvalReport(Contract):
    passed: bool = False
    problems: list[str] = Field(default_factory=list)
    """Why it did not pass."""
    min_pass: float
    repeat: int
    judge: str | None = None
    spent_usd: float = 0
    personal_data: bool = False
    """A case's file says that it holds some, and so this report does."""
    subject: Side
    baseline: Side | None = None
    difference: Difference | None = None

    @property
    def sides(self) -> list[Side]:
        return [self.subject, *([self.baseline] if self.baseline else [])]

    def conclude(self) -> None:
        for side in self.sides:
            side.sum_up()
        self.difference = Difference.of(self.subject, self.baseline) if self.baseline else None
        self.problems = [*self._problems()]
        self.passed = not self.problems

    def _problems(self) -> Iterator[str]:
        for side in self.sides:
            attempts = [each for case in side.cases for each in case.attempts]
            if causes := [each.reasons[0] for each in attempts if each.status == "undecided"]:
                yield f"{len(causes)} of {len(attempts)} attempts of {side.label} are undecided: {causes[0]}"
            elif not attempts:
                yield f"every case was skipped for {side.label}, so nothing ran"
        # Rounded, so that nine cases of ten reach 0.9.
        if (rate := self.subject.pass_rate) and round(rate.value, 9) < self.min_pass:
            yield f"the pass rate is {rate.value:.1%}, and {self.min_pass:.1%} is needed"
        if critical := [case.name for case in self.subject.cases if case.critical and case.count("failed")]:
            yield f"critical cases failed: {'; '.join(critical)}"
        if self.baseline and self.difference is None:
            yield "no case ran on both sides, so nothing was compared"
        elif self.baseline and self.difference and self.difference.chance < CHANCE:
            yield f"it is worse than {self.baseline.label} by more than chance"
