"""Pass rates, their intervals, and the verdict."""

import random

import pytest

from moot_backtest.evals.report import Attempt, CaseResult, EvalReport, Side
from moot_backtest.evals.uncertainty import chance_of, interval

STATUS = {"P": "passed", "F": "failed", "?": "undecided"}


def side(*cases):
    """Each case is its attempts, such as "PPF". `!` makes it critical, and one with none was skipped."""
    results = [
        CaseResult(
            group="g",
            name=str(number),
            file="g.yaml",
            line=1,
            critical="!" in marks,
            attempts=[Attempt(status=STATUS[each], reasons=["why"]) for each in marks.strip("!")],
        )
        for number, marks in enumerate(cases)
    ]
    return Side(label="team", team_hash="", cases=results)


def concluded(subject, baseline=None, min_pass=0.9):
    (report := EvalReport(min_pass=min_pass, repeat=1, subject=subject, baseline=baseline)).conclude()
    return report


@pytest.mark.parametrize(
    ("subject", "baseline", "problem"),
    [
        (side(*"PPPPPPPPPF"), None, None),
        (side(*"PPPPPPPPFF"), None, "the pass rate is 80.0%"),
        (side(*"PPPPPPPPP", "F!"), None, "critical cases failed: 9"),
        (side(*"PPPPPPPPP?"), None, "1 of 10 attempts of team are undecided"),
        (side("", ""), None, "nothing ran"),
        (side("P"), side("?"), "undecided"),
        (side("P", ""), side("", "P"), "nothing was compared"),
        (side(*"P" * 46, *"FFFF"), side(*"P" * 50), None),
        (side(*"P" * 45, *"FFFFF"), side(*"P" * 50), "by more than chance"),
    ],
)
def test_the_verdict(subject, baseline, problem):
    report = concluded(subject, baseline)
    assert (report.passed, problem is None or problem in report.problems[0]) == (problem is None, True)


def test_the_figures_are_the_published_ones():
    assert interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998.
    assert (chance_of(8, 2), chance_of(0, 0)) == (56 / 1024, 1)


def test_repeats_do_not_narrow_the_interval():
    assert concluded(side("P" * 50, "F" * 50)).subject.pass_rate == concluded(side("P", "F")).subject.pass_rate


def test_intervals_cover_the_truth_and_an_equal_team_is_seldom_called_worse():
    """Cases differ in difficulty, so their repeats are alike."""
    chance, covered, zero_covered, called_worse = random.Random(1), 0, 0, 0
    for _ in range(200):
        rates = [chance.betavariate(0.8, 0.2) for _ in range(20)]
        sides = [side(*("".join(chance.choices("PF", [p, 1 - p], k=5)) for p in rates)) for _ in range(2)]
        report = concluded(*sides, min_pass=0.01)
        covered += report.subject.pass_rate.low <= 0.8 <= report.subject.pass_rate.high
        zero_covered += report.difference.change.low <= 0 <= report.difference.change.high
        called_worse += not report.passed
    assert (covered >= 190, zero_covered >= 190, called_worse <= 10) == (True, True, True)
