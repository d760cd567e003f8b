"""A canary's progress and figures, as `moot route` prints them."""

from typing import TYPE_CHECKING

from moot_cli import console

if TYPE_CHECKING:
    from moot_contracts.canaries import Canary, CanaryStatus, Figure, Reading

_WAITS = {
    "canary_worker": "The canary lacks a live worker. It is rolled back unless one comes soon.",
    "incumbent_worker": "The incumbent lacks a live worker. Nothing changes until it has one.",
    "conversations": "It waits for more conversations.",
    "more_evidence": "A measure is in doubt, so it waits for more turns.",
    "open_turns": "It waits for turns that have not ended.",
    "time": "It waits for the step's time to pass.",
}


def standing(canary: "Canary") -> str:
    if canary.is_running:
        return f"at step {canary.step + 1} of {len(canary.plan.steps)}"
    return " for ".join(filter(None, (canary.status, canary.cause))).replace("_", " ")


def describe(status: "CanaryStatus") -> str:
    canary, progress = status.canary, status.progress
    lines = [
        f"{status.target}: {canary.release} against {canary.incumbent}, {standing(canary)} ({canary.share}%). "
        f"By {status.by}, {status.at:%Y-%m-%d %H:%M:%S} UTC."
    ]
    if progress:
        sides = (canary.release, progress.canary), (canary.incumbent, progress.incumbent)
        counts = ", ".join(f"{release} {quota.seen:,} of {quota.needed:,}" for release, quota in sides)
        lines.append(f"{_WAITS.get(progress.waits_for, '')} Conversations in this step: {counts}.")
    elif canary.is_running:
        lines.append("This step has not been judged lately. If that lasts, check that the followup service runs.")
    if figures := progress.figures if progress else canary.figures:
        lines.append(console.table(("MEASURE", canary.release, canary.incumbent, "EVIDENCE"), map(_row, figures)))
    return "\n".join(lines)


def _row(figure: "Figure") -> tuple[str, ...]:
    name = figure.measure.replace("_", " ") + (f": {figure.detail}" if figure.detail else "")
    readings = (_reading(figure.measure, each) for each in (figure.canary, figure.incumbent))
    return name, *readings, f"{figure.evidence:,.1f} (limit {figure.limit:,.0f})"


def _reading(measure: str, reading: "Reading") -> str:
    if not reading.of:
        return "-"
    if reading.median is None or reading.p95 is None:
        noun = "user" if measure == "ratings" else "conversation"
        return f"{reading.bad:,} of {console.counted(reading.of, noun)}" + (" down" if measure == "ratings" else "")
    median, p95 = (f"${each:.4f}" if measure == "cost" else f"{each:.1f} s" for each in (reading.median, reading.p95))
    return f"median {median}, p95 {p95}"
