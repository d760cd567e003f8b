"""What `moot eval` prints."""

from collections import Counter
from collections.abc import Callable

from moot_backtest.evals import EvalPlan, EvalReport
from moot_backtest.evals.report import CHANCE, CaseResult, Difference, Rate, Side, Spread
from moot_backtest.evals.running import prepare
from moot_cli import console
from moot_cli.console import counted, one_line


def show_cases(plan: EvalPlan, as_json: bool) -> None:
    cases = prepare(plan).cases
    listed = [{"group": each.group, **each.case.model_dump(mode="json", exclude_defaults=True)} for each in cases]
    lines = [one_line(each.title) + " (critical)" * each.case.critical for each in cases]
    console.say_result(as_json, {"cases": listed}, "\n".join([*lines, f"{counted(len(cases), 'case')}. None was run."]))


def show_report(report: EvalReport) -> None:
    for case in (each for each in report.subject.cases if each.count("failed")):
        _show_failure(case)
    rows: dict[str, Callable[[Side], str]] = {
        "Cases": _counts,
        "Pass rate (95% interval)": lambda side: _rate(side.pass_rate),
        "Models": lambda side: ", ".join(side.models) or "-",
        "Cost": lambda side: f"US${side.cost_usd:,.4f}",
        "US$ an answer (median, p95)": lambda side: _spread(side.usd_per_answer, 4),
        "Seconds to first text": lambda side: _spread(side.first_text_s, 2),
        "Seconds to the end": lambda side: _spread(side.seconds, 2),
    }
    cells = ((name, *map(cell, report.sides)) for name, cell in rows.items())
    console.say_table(("", *(side.label for side in report.sides)), cells)
    console.say()
    for side in report.sides:
        _show_gaps(side, f" for {side.label}" if report.baseline else "")
    if report.difference:
        _show_difference(report.difference)
    if report.repeat > 1:
        console.say(f"Each case had {report.repeat} attempts. The interval counts cases, so only more cases narrow it.")
    console.say(f"Spent US${report.spent_usd:,.4f}{f', with {report.judge} as the judge' if report.judge else ''}.")
    if report.personal_data:
        console.say("Some cases hold personal data, and so may this report.")
    if report.passed:
        console.say("Passed.")


def _show_failure(case: CaseResult) -> None:
    failed = [each for each in case.attempts if each.status == "failed"]
    times = f", {len(failed)} of {len(case.attempts)} times" if len(case.attempts) > 1 else ""
    console.say(one_line(f"FAILED{' (critical)' * case.critical}{times}: {case.name} ({case.file}:{case.line})"))
    for reason in dict.fromkeys(reason for each in failed for reason in each.reasons):
        console.say(f"  - {one_line(reason)}")
    for answer in failed[0].answers[-1:]:
        console.say(f"  It answered: {one_line(answer.text)[:600] or '(nothing)'}")
    console.say()


def _counts(side: Side) -> str:
    def outcome(case: CaseResult) -> str:
        if case.skipped or case.count("undecided"):
            return "skipped" if case.skipped else "undecided"
        return "passed" if not case.count("failed") else "passed at times" if case.count("passed") else "failed"

    return ", ".join(f"{count} {name}" for name, count in Counter(map(outcome, side.cases)).most_common())


def _show_gaps(side: Side, whose: str) -> None:
    for cause, count in Counter(case.skipped for case in side.cases if case.skipped).items():
        console.say(f"Skipped {counted(count, 'case')}{whose}: {cause}.")
    undecided: dict[str, list[str]] = {}
    for case in side.cases:
        for cause in {each.reasons[0] for each in case.attempts if each.status == "undecided"}:
            undecided.setdefault(cause, []).append(case.name)
    for cause, (first, *others) in undecided.items():
        console.say(one_line(f"Undecided{whose}: {first}{f' and {len(others)} more' * bool(others)}: {cause}"))
    if names := sorted({name for case in side.cases for each in case.attempts for name in each.not_run}):
        console.say(f"Not run{whose}, since they may have effects and have no `results`: {', '.join(names)}.")
    if names := side.untested:
        console.say(f"Not tested{whose}, since the cases give their results and none has `run`: {', '.join(names)}.")


def _show_difference(difference: Difference) -> None:
    change = difference.change
    points = f"{change.value * 100:+.0f} points ({change.low * 100:+.0f} to {change.high * 100:+.0f})"
    console.say(f"Against the baseline, over {counted(difference.cases, 'case')}: {points}.")
    for word, names in (("Worse", difference.worse), ("Better", difference.better)):
        if names:
            console.say(one_line(f"{word} on {len(names)}: {'; '.join(names)}"))
    if difference.worse:
        verdict = "That is more than chance" if difference.chance < CHANCE else "Chance could explain that"
        console.say(f"{verdict} (sign test, p = {difference.chance:.2g}).")


def _rate(rate: Rate | None) -> str:
    return f"{rate.value:.1%} ({rate.low:.0%} to {rate.high:.0%})" if rate else "-"


def _spread(spread: Spread | None, places: int) -> str:
    return f"{spread.median:.{places}f}, {spread.p95:.{places}f}" if spread else "-"
