"""Cost, use and speed, folded from the copy whenever they are asked for."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from sqlalchemy import Select, func, select

from moot_audit import tables
from moot_audit.attribution import TYPES, Attribution, Counted
from moot_audit.tables import to_record
from moot_contracts import events as e
from moot_contracts.audit import Dimension, Figures, Percentiles, Stats, StatsQuery
from moot_contracts.subjects import SANDBOX
from moot_sql.database import Database


@dataclass
class _Tally:
    conversations: int = 0
    errors: int = 0
    cost_usd: float = 0
    model_calls: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    latencies: "array[float]" = field(default_factory=lambda: array("f"))
    error_codes: Counter[str] = field(default_factory=Counter)
    agents: Counter[str] = field(default_factory=Counter)
    tools: Counter[str] = field(default_factory=Counter)
    tool_errors: Counter[str] = field(default_factory=Counter)
    funnel: Counter[str] = field(default_factory=Counter)
    runs: Counter[str] = field(default_factory=Counter)
    troubles: Counter[str] = field(default_factory=Counter)
    ratings: Counter[str] = field(default_factory=Counter)
    _conversation_id: str = ""
    _stages: set[str] = field(default_factory=set)

    def add(self, counted: Counted, *, per_agent: bool) -> None:
        """Events arrive one conversation after another."""
        event = counted.event
        if event.conversation_id != self._conversation_id:
            self._conversation_id, self._stages = event.conversation_id, set()
            self.conversations += 1
        if counted.trouble:
            self.troubles[counted.trouble] += 1
        if work := counted.part if per_agent else counted.run:
            self.runs.update(all=1, failed=work.has_failed, troubled=work.has_trouble)
            if per_agent or isinstance(event, e.End):
                self.latencies.append(max(0, (event.at - work.began).total_seconds() * 1000))
                self.errors += work.has_failed
        match event:
            case e.ModelComplete():
                self.model_calls[event.status] += 1
                self.cost_usd += event.cost_usd if math.isfinite(event.cost_usd) else 0
                self.tokens.update(vars(event.usage))
            case e.ToolComplete() | e.ActionComplete():
                self.tools[event.tool_name] += 1
            case e.ToolError() | e.ActionFailed():
                self.tools[event.tool_name] += 1
                self.tool_errors[event.tool_name] += 1
            case e.AgentStart():
                self.agents[event.agent_name] += 1
            case e.TaskEnd():
                self.agents.update(counted.agents)
            case e.TurnRated():
                self.ratings[event.rating] += 1
            case e.Error():
                self.error_codes[event.code] += 1
            case e.StateUpdate() if isinstance(stage := event.state.get("currentStage"), str):
                self.funnel[stage] += stage not in self._stages
                self._stages.add(stage)

    def figures(self) -> Figures:
        tokens = e.TokenUsage(**self.tokens)
        return Figures(
            conversations=self.conversations,
            turns=len(self.latencies),
            errors=self.errors,
            cost_usd=round(self.cost_usd, 9),
            tokens=tokens,
            cache_hit_rate=round(tokens.cache_read_tokens / (tokens.prompt_tokens or 1), 4),
            model_calls=self.model_calls.total(),
            failed_model_calls=self.model_calls["failed"],
            latency_ms=_percentiles(sorted(self.latencies)),
            error_codes=dict(self.error_codes.most_common()),
            agents=dict(self.agents.most_common()),
            tools=dict(self.tools.most_common()),
            tool_errors=dict(self.tool_errors.most_common()),
            funnel=dict(self.funnel.most_common()),
            runs=self.runs["all"],
            failed_runs=self.runs["failed"],
            troubled_runs=self.runs["troubled"],
            failed_tool_calls=self.troubles["tool_error"],
            fallbacks=self.troubles["fallback"],
            reference_answers=self.troubles["reference"],
            rated_up=self.ratings["up"],
            rated_down=self.ratings["down"],
        )


async def compute_stats(database: Database, query: StatsQuery) -> Stats:
    total = _Tally()
    groups: dict[Dimension, dict[str, _Tally]] = {dimension: defaultdict(_Tally) for dimension in query.by}
    first, last = str(query.since or date.min), str(query.until or date.max)
    async for team, counted in _counted(database, query):
        if first <= (day := _day(counted.event.at)) <= last:
            total.add(counted, per_agent=False)
            keys = {"day": [day], "team": [team], "agent": counted.agents, "release": counted.releases}
            for dimension, tallies in groups.items():
                for key in keys[dimension]:
                    tallies[key].add(counted, per_agent=dimension == "agent")
    by = {name: {key: tallies[key].figures() for key in sorted(tallies)} for name, tallies in groups.items()}
    return Stats(total=total.figures(), by=by)


async def _counted(database: Database, query: StatsQuery) -> AsyncIterator[tuple[str, Counted]]:
    """Each with its team."""
    conversation_id, team, attribution = "", "", Attribution()
    async with database.transaction() as connection:
        async for rows in (await connection.stream(_select(query))).partitions(1000):
            for row in rows:
                if row[1] != conversation_id:
                    for rating in attribution.ratings():
                        yield team, rating
                    team, conversation_id, attribution = row[0], row[1], Attribution()
                if type(event := e.parse_event(to_record(row[1:]))) is not e.Event:
                    event.at = event.at.replace(tzinfo=event.at.tzinfo or UTC)
                    for counted in attribution.add(event):
                        yield team, counted
    for rating in attribution.ratings():
        yield team, rating


def _select(query: StatsQuery) -> Select:  # type: ignore[type-arg]
    events, owners = tables.events.c, tables.conversations.c
    # What a fork copied has been paid for once, and is counted where it happened.
    forks = (
        select(events.conversation_id, func.max(events.seq).label("seq"))
        .where(events.type == "conversation_forked")
        .group_by(events.conversation_id)
        .subquery()
    )
    statement = (
        select(owners.team, tables.events)
        .join(tables.conversations, owners.conversation_id == events.conversation_id)
        .outerjoin(forks, forks.c.conversation_id == events.conversation_id)
        .where(events.type.in_(TYPES), events.seq > func.coalesce(forks.c.seq, 0))
        .where(~events.conversation_id.startswith(f"{SANDBOX}_", autoescape=True))
        .order_by(events.conversation_id, events.seq)
    )
    if query.team:
        statement = statement.where(owners.team == query.team)
    if query.since:
        recent = tables.events.alias()
        active = select(recent.c.conversation_id).where(recent.c.at >= str(query.since))
        statement = statement.where(events.conversation_id.in_(active))
    return statement


def _day(at: datetime) -> str:
    return str((at.astimezone(UTC) if at.utcoffset() and 1 < at.year < 9999 else at).date())


def _percentiles(ordered: list[float]) -> Percentiles | None:
    """By nearest rank, so each is a time that some turn really took."""
    if not ordered:
        return None
    p50, p95, p99 = (round(ordered[-(-len(ordered) * rank // 100) - 1]) for rank in (50, 95, 99))
    return Percentiles(p50=p50, p95=p95, p99=p99)
