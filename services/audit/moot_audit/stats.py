"""Cost, use and speed, added up from each day's sums."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import chain, repeat

from sqlalchemy import select

from moot_audit import tables
from moot_audit.figures import summing
from moot_audit.figures.shares import COST_UNITS, Sums
from moot_contracts.audit import Dimension, Figures, Percentiles, Stats, StatsQuery
from moot_contracts.events import TokenUsage
from moot_sql.database import Database


async def compute_stats(database: Database, query: StatsQuery) -> Stats:
    await summing.catch_up(database)
    sums, first = tables.sums.c, str(query.since or date.min)
    chosen = select(sums.team, sums.day, sums.dimension, sums.data, sums.latencies).order_by(sums.day)
    chosen = chosen.where(
        sums.day.between(first, str(query.until or date.max)), sums.dimension.in_(["total", *query.by])
    )
    async with database.transaction() as connection:
        rows = await connection.execute(chosen.where(sums.team == query.team) if query.team else chosen)
    groups: dict[str, dict[str, list[Sums]]] = defaultdict(lambda: defaultdict(list))
    for team, day, dimension, data, latencies in rows:
        key, cell = summing.read(data, latencies)
        groups[dimension][key].append(cell)
        if dimension == "total":
            groups["team"][team].append(cell)
            groups["day"][day].append(cell)

    def by(name: Dimension) -> dict[str, Figures]:
        return {key: _figures(groups[name][key], key if name == "day" else first) for key in sorted(groups[name])}

    return Stats(total=_figures(groups["total"][""], first), by={name: by(name) for name in query.by})


def _figures(cells: list[Sums], first_day: str) -> Figures:
    added: dict[str, int] = defaultdict(int)
    for name, count in chain.from_iterable(each.counts.items() for each in cells):
        added[name] += count
    of: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in added.items():
        kind, _, what = name.partition(":")
        earlier, _, what = what.partition(":") if kind in ("seen", "stage") else ("", "", what)
        if earlier < first_day:
            of[kind][what] += count
    tokens = TokenUsage(**of["tokens"])
    return Figures(
        conversations=of["seen"].total(),
        turns=sum(len(each.latencies) for each in cells),
        errors=added["errors"],
        cost_usd=round(added["cost"] / COST_UNITS, 9),
        tokens=tokens,
        cache_hit_rate=round(tokens.cache_read_tokens / (tokens.prompt_tokens or 1), 4),
        model_calls=of["call"].total(),
        failed_model_calls=of["call"]["failed"],
        latency_ms=_percentiles([each.latencies for each in cells if each.latencies]),
        error_codes=dict(of["error"].most_common()),
        agents=dict(of["agent"].most_common()),
        tools=dict(of["tool"].most_common()),
        tool_errors=dict(of["tool_error"].most_common()),
        funnel=dict(of["stage"].most_common()),
        runs=added["runs"],
        failed_runs=added["failed"],
        troubled_runs=added["troubled"],
        failed_tool_calls=of["trouble"]["tool_error"],
        fallbacks=of["trouble"]["fallback"],
        reference_answers=of["trouble"]["reference"],
        rated_up=of["rated"]["up"],
        rated_down=of["rated"]["down"],
    )


def _percentiles(ordered: Sequence[Sequence[float]]) -> Percentiles | None:
    """By nearest rank, so each is a time that some turn really took. Of several lists, without joining them."""
    if not ordered:
        return None
    count, times = sum(map(len, ordered)), range(round(max(each[-1] for each in ordered)) + 1)

    def within(ms: int) -> int:
        """How many round to so many milliseconds or fewer. Python rounds a half to the even number."""
        return sum(map(bisect_left, ordered, repeat(ms + (0.5 if ms % 2 else 0.5 + 1e-9))))

    p50, p95, p99 = (bisect_left(times, -(-count * rank // 100), key=within) for rank in (50, 95, 99))
    return Percentiles(p50=p50, p95=p95, p99=p99)
