"""What one conversation adds to the figures, in a form that can be added up and taken away again."""

import json
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from moot_audit.figures.attribution import Attribution, Counted
from moot_contracts import events as e

COST_UNITS = 10**15
"""In a dollar. Whole numbers leave no remainder when a conversation is taken away."""


class Cell(NamedTuple):
    team: str
    day: str
    dimension: str
    """`agent`, `release`, or `total` for all of a team's day."""
    key: str


@dataclass
class Sums:
    counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """By `NAME` or `NAME:WHAT`.

    A conversation and its stages count once in any range of days. So they are counted as `seen:DAY:` and
    `stage:DAY:STAGE`, with the last earlier day on which the same was counted, and a range with that DAY skips it.
    """
    latencies: "array[float]" = field(default_factory=lambda: array("f"))

    def change(self, added: "Sums", removed: "Sums") -> None:
        """Leaves the latencies in order."""
        counts = Counter(self.counts)
        counts.update(added.counts)
        counts.subtract(removed.counts)
        self.counts = {name: count for name, count in counts.items() if count}
        latencies = sorted(self.latencies + added.latencies)
        if removed.latencies:
            latencies = [*(Counter(latencies) - Counter(removed.latencies)).elements()]
        self.latencies = array("f", latencies)


Share = dict[Cell, Sums]


def share_of(team: str, events: Iterable[e.Event]) -> Share:
    attribution, share = Attribution(), defaultdict[Cell, Sums](Sums)
    once: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    found = [each for event in events for each in attribution.add(event)]
    for counted in (*found, *attribution.ratings()):
        day, event = _day(counted.event.at), counted.event
        stage = event.state.get("currentStage") if isinstance(event, e.StateUpdate) else None
        for dimension, keys in ("total", [""]), ("agent", counted.agents), ("release", counted.releases):
            for key in keys:
                _count(share[Cell(team, day, dimension, key)], counted, per_agent=dimension == "agent")
                if isinstance(stage, str):
                    once[dimension, key, "stage", stage].add(day)
    for cell in share:
        once[cell.dimension, cell.key, "seen", ""].add(cell.day)
    for (dimension, key, name, what), days in once.items():
        for earlier, day in zip(["", *sorted(days)], sorted(days), strict=False):
            share[Cell(team, day, dimension, key)].counts[f"{name}:{earlier}:{what}"] = 1
    return share


def encode(share: Share) -> str:
    cells = [[cell, {k: n for k, n in each.counts.items() if n}, [*each.latencies]] for cell, each in share.items()]
    return json.dumps(cells, separators=(",", ":"))


def decode(text: str) -> Share:
    return {Cell(*cell): Sums(counts, array("f", latencies)) for cell, counts, latencies in json.loads(text)}


def _count(sums: Sums, counted: Counted, *, per_agent: bool) -> None:
    counts, event = sums.counts, counted.event
    if counted.trouble:
        counts[f"trouble:{counted.trouble}"] += 1
    if work := counted.part if per_agent else counted.run:
        counts["runs"] += 1
        counts["failed"] += work.has_failed
        counts["troubled"] += work.has_trouble
        if per_agent or isinstance(event, e.End):
            sums.latencies.append(max(0, (event.at - work.began).total_seconds() * 1000))
            counts["errors"] += work.has_failed
    match event:
        case e.ModelComplete():
            counts[f"call:{event.status}"] += 1
            above, below = event.cost_usd.as_integer_ratio() if math.isfinite(event.cost_usd) else (0, 1)
            counts["cost"] += (above * COST_UNITS + below // 2) // below
            for kind, tokens in vars(event.usage).items():
                counts[f"tokens:{kind}"] += tokens
        case e.ToolComplete() | e.ActionComplete():
            counts[f"tool:{event.tool_name}"] += 1
        case e.ToolError() | e.ActionFailed():
            counts[f"tool:{event.tool_name}"] += 1
            counts[f"tool_error:{event.tool_name}"] += 1
        case e.AgentStart():
            counts[f"agent:{event.agent_name}"] += 1
        case e.TaskEnd():
            for agent in counted.agents:
                counts[f"agent:{agent}"] += 1
        case e.TurnRated():
            counts[f"rated:{event.rating}"] += 1
        case e.Error():
            counts[f"error:{event.code}"] += 1


def _day(at: datetime) -> str:
    return str((at.astimezone(UTC) if at.utcoffset() and 1 < at.year < 9999 else at).date())
