"""What the benchmark prints: medians with their range, and the ratios between contestants against their targets."""

import statistics
from typing import NamedTuple

from rich.bar import Bar
from rich.table import Table

MOOT, LANGGRAPH, TUNED, BARE = "Moot", "LangGraph, SQLite", "LangGraph, SQLite, tuned", "Bare SDK, nothing stored"
BEST = "the best framework"

COLUMNS = {
    "cpu_alone_ms": "CPU-ms a turn, alone",
    "cpu_ms": "CPU-ms a turn, at 50",
    "turns_per_s": "Turns a second, at 50",
    "added_ms": "ms added to a paced turn, at 200",
    "in_flight_200_mb": "MB per 1,000 in flight, from 200",
    "in_flight_1000_mb": "MB with 1,000 in flight",
    "stored_mb": "MB stored after 100 turns",
}


class Target(NamedTuple):
    """Moot's figure, as a share of another contestant's in the same run."""

    measure: str
    column: str
    rival: str
    most: float
    in_each_run: bool = False

    def ratio(self, run):
        rivals = [name for name in run if name not in (MOOT, BARE)] if self.rival == BEST else [self.rival]
        theirs = [run[name][self.column] for name in rivals if self.column in run.get(name, ())]
        return run[MOOT][self.column] / min(theirs) if theirs and self.column in run[MOOT] else None


TARGETS = (
    Target("speed", "cpu_ms", LANGGRAPH, 0.25),
    Target("speed", "cpu_ms", TUNED, 0.40),
    Target("speed", "cpu_ms", BARE, 2.2),
    Target("speed", "cpu_alone_ms", LANGGRAPH, 0.33),
    Target("paced", "added_ms", BEST, 1 / 20, in_each_run=True),
    Target("in_flight_200", "in_flight_200_mb", TUNED, 1),
    Target("in_flight_1000", "in_flight_1000_mb", TUNED, 1),
)


def summary(values, digits=1):
    """The median and, of several, their range."""
    if not values:
        return ""
    median = f"{statistics.median(values):,.{digits}f}"
    return f"{median} ({min(values):,.{digits}f} to {max(values):,.{digits}f})" if len(values) > 1 else median


def report(runs):
    """The tables to print. A run holds each contestant's figures."""

    def values(name, column):
        return [run[name][column] for run in runs if column in run.get(name, ())]

    names, columns = [*runs[0]], [column for column in COLUMNS if values(MOOT, column)]
    table = Table("", *map(COLUMNS.get, columns))
    for name in names:
        table.add_row(name, *(summary(values(name, column)) for column in columns))
    yield table
    for column in columns:
        yield _chart(COLUMNS[column], {name: statistics.median(got) for name in names if (got := values(name, column))})
    if (verdicts := _verdicts(runs)).rows:
        yield verdicts


def _chart(title, values):
    bars = Table(title=title, title_justify="left", show_header=False, box=None)
    for name, value in values.items():
        bar = Bar(max(values.values()), 0, value, width=70, color="green" if name == MOOT else "default")
        bars.add_row(name, f"{value:,.1f}", bar)
    return bars


def _verdicts(runs):
    table = Table("Moot's", "As a share of", "Result", "Target", "")
    for target in TARGETS:
        if ratios := [ratio for run in runs if (ratio := target.ratio(run)) is not None]:
            judged = max(ratios) if target.in_each_run else statistics.median(ratios)
            wanted = f"{target.most:g}{', in each run' if target.in_each_run else ''}"
            verdict = "met" if judged <= target.most else "missed"
            table.add_row(COLUMNS[target.column], target.rival, summary(ratios, 3), wanted, verdict)
    return table
