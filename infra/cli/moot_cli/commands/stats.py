"""`moot stats`."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from moot_bus.options import data_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.options import DAY, json_option, on_stack

if TYPE_CHECKING:
    from moot_contracts.audit import Figures

_DIMENSIONS = ("day", "team", "agent", "release")
_COLUMNS = ("TURNS", "ERRORS", "COST US$", "TOKENS IN", "TOKENS OUT", "CACHE HITS", "P50 MS", "P95 MS", "P99 MS")
_HEALTH = ("RUNS", "TROUBLED", "FAILED", "TOOL ERRORS", "FALLBACKS", "REFERENCE", "RATED UP", "RATED DOWN")


@click.command("stats")
@click.option("--by", type=click.Choice(_DIMENSIONS), multiple=True, default=_DIMENSIONS, help="[default: each]")
@click.option("--days", type=click.IntRange(1, 36500), metavar="N", help="Only the last N days, today included.")
@click.option("--since", type=DAY, metavar="DAY", help="The first day, as YYYY-MM-DD in UTC.")
@click.option("--until", type=DAY, metavar="DAY", help="The last day.")
@click.option("--team", help="Only this team.")
@json_option
@data_option
def command(
    by: tuple[str, ...],
    days: int | None,
    since: datetime | None,
    until: datetime | None,
    team: str | None,
    as_json: bool,
    data: DataFolder,
) -> None:
    """Report cost, tokens, latency, what went wrong, ratings, the use of agents and tools, and the stage funnel."""
    from moot_contracts.audit import STATS, StatsQuery, first_of_last

    query = StatsQuery.model_validate({"by": by, "since": since or first_of_last(days), "until": until, "team": team})
    stats = on_stack(data, lambda bus: bus.request(STATS, query, ""))
    if as_json:
        return console.say_json(stats.as_json())
    total = stats.total
    console.say_table(("", *_COLUMNS), [_row("Total", total)])
    for dimension, groups in stats.by.items():
        _section((dimension.upper(), *_COLUMNS), [_row(*group) for group in groups.items()])
    _section(("HEALTH", *_HEALTH), [_health("Total", total)])
    for dimension, groups in stats.by.items():
        _section((dimension.upper(), *_HEALTH), [_health(*group) for group in groups.items()])
    _section(("SPECIALIST", "CALLS"), [*total.agents.items()])
    _section(
        ("TOOL", "CALLS", "FAILED"), [(name, n, total.tool_errors.get(name, 0)) for name, n in total.tools.items()]
    )
    _section(("ERROR", "TURNS"), [*total.error_codes.items()])
    return _section(("STAGE", "CONVERSATIONS"), [*total.funnel.items()])


def _section(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> None:
    if rows:
        console.say()
        console.say_table(header, rows)


def _row(name: str, figures: "Figures") -> tuple[object, ...]:
    tokens, latency = figures.tokens, figures.latency_ms
    return (
        *(name, f"{figures.turns:,}", f"{figures.errors:,}", f"{figures.cost_usd:,.4f}"),
        *(f"{tokens.prompt_tokens:,}", f"{tokens.output_tokens:,}", f"{figures.cache_hit_rate:.0%}"),
        *((f"{ms:,}" for ms in (latency.p50, latency.p95, latency.p99)) if latency else "---"),
    )


def _health(name: str, figures: "Figures") -> tuple[object, ...]:
    counts = (
        *(figures.runs, figures.troubled_runs, figures.failed_runs, figures.failed_tool_calls),
        *(figures.fallbacks, figures.reference_answers, figures.rated_up, figures.rated_down),
    )
    return (name, *(f"{count:,}" for count in counts))
