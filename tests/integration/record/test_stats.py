from datetime import UTC, date, datetime, timedelta

import pytest

from moot_audit.stats import compute_stats
from moot_contracts import events as e
from moot_contracts.audit import StatsQuery
from moot_log.forks import fork
from tests.support.record import model_call


def turn(day, ms, *events, release="stable", reason="completed"):
    began, run = datetime(2026, 3, day, 12, tzinfo=UTC), f"turn{day}-{ms}"
    claim = {"order": 1, "delivery": 1, "holder": "h", "team_hash": "x", "agent_name": "lead"}
    totals = {"total_tokens": e.Tokens(), "total_cost_usd": 0, "turns_used": 1, "agents_called": []}
    first = e.RunOrdered(service="coordinator", release=release, team="t", user_id="u")
    events = [first, e.RunClaimed(**claim, release=release), *events, e.End(**totals, reason=reason)]
    for event in events:
        event.at, event.turn_id, event.run_id = began, run, event.run_id or run
        if isinstance(event, e.AgentStart):
            event.parent_run_id = run
    events[-1].at += timedelta(milliseconds=ms)
    return events


def delegation(agent, *events):
    call = {"agent_name": agent, "tool_use_id": "d"}
    start = e.AgentStart(
        **call, display_name="", parent_run_id="", coordinator_turn=1, task="", language="en", timeout_ms=1
    )
    events = [start, *events, e.AgentComplete(**call, duration_ms=0, tokens_used=e.Tokens(), status="timeout")]
    return [event.model_copy(update={"run_id": "child"}) for event in events]


def stage(name):
    return e.StateUpdate(state={"currentStage": name})


@pytest.mark.both_databases
async def test_figures_add_up_by_day_team_agent_and_release_and_a_fork_counts_nothing_twice(record):
    look = {"tool_name": "look", "tool_use_id": "t", "duration_ms": 1}
    shop, desk = await record.create(team="shop"), await record.create(team="desk")
    expert = delegation("expert", *model_call("expert", 0.25, input_tokens=10), e.ToolComplete(**look, output=""))
    cached = model_call(cost=0.5, input_tokens=10, cache_read_tokens=60, cache_write_tokens=20, output_tokens=7)
    failure = [*model_call(cost=0.125, status="failed"), e.Error(code="model_down", message="")]
    history = {
        shop: [*turn(1, 100, *cached, stage("hello"), *expert), *turn(2, 300, stage("hello"), stage("paid"))],
        desk: turn(
            2,
            900,
            e.ToolError(**look, code="failed", message=""),
            stage("hello"),
            *failure,
            release="v2",
            reason="error",
        ),
    }
    for key, events in history.items():
        for event in events:
            await record.write(key, lambda draft, event=event: draft.add(event))
    await fork(record.log, shop, len(history[shop]), "olive")
    await record.copy.catch_up()

    stats = await compute_stats(record.copy.database, StatsQuery())
    total = stats.total
    assert (total.conversations, total.turns, total.errors, total.cost_usd) == (2, 3, 1, 0.875)
    assert (total.tokens.prompt_tokens, total.tokens.output_tokens, total.cache_hit_rate) == (100, 7, 0.6)
    assert (total.model_calls, total.failed_model_calls, total.error_codes) == (3, 1, {"model_down": 1})
    assert total.latency_ms.as_json() == {"p50": 300, "p95": 900, "p99": 900}
    assert (total.agents, total.tools, total.tool_errors) == ({"expert": 1}, {"look": 2}, {"look": 1})
    assert total.funnel == {"hello": 2, "paid": 1}
    assert {by: {key: (f.turns, f.cost_usd) for key, f in groups.items()} for by, groups in stats.by.items()} == {
        "day": {"2026-03-01": (1, 0.75), "2026-03-02": (2, 0.125)},
        "team": {"shop": (2, 0.75), "desk": (1, 0.125)},
        "agent": {"lead": (3, 0.625), "expert": (1, 0.25)},
        "release": {"stable": (2, 0.75), "v2": (1, 0.125)},
    }
    for query, expected in [
        ({"since": date(2026, 3, 2)}, (2, 0.125)),
        ({"until": date(2026, 3, 1)}, (1, 0.75)),
        ({"team": "desk"}, (1, 0.125)),
        ({"team": "'; --\0"}, (0, 0)),
    ]:
        total = (await compute_stats(record.copy.database, StatsQuery(**query))).total
        assert (total.turns, total.cost_usd) == expected
