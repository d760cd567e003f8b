"""Runs the cases in a team's `evals/` folder against a real model, in a sandbox.

report = await evaluate(EvalPlan(Subject(Path("my-team")), repeat=3))
assert report.passed, report.problems
"""

from moot_backtest.evals.plan import EvalPlan, Subject
from moot_backtest.evals.report import EvalReport
from moot_backtest.evals.running import evaluate

__all__ = ["EvalPlan", "EvalReport", "Subject", "evaluate"]
