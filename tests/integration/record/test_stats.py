from datetime import UTC, date, datetime, timedelta

import pytest

from moot_audit.stats import compute_stats
from moot_bus import metrics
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


async def counted(record, *events):
    key = await record.create()
    for event in events:
        await record.write(key, lambda draft, event=event: draft.add(event))
    await record.copy.catch_up()
    return await compute_stats(record.copy.database, StatsQuery())


def health(figures):
    names = ("runs", "troubled_runs", "failed_runs", "failed_tool_calls", "fallbacks", "reference_answers")
    return {name: value for name in (*names, "rated_up", "rated_down") if (value := getattr(figures, name))}


def failure(code, name="look"):
    return e.ToolError(tool_name=name, tool_use_id=code, duration_ms=1, code=code, message="")


def answer(agent="lead", model="m", status="completed", step="round:1", **fields):
    return e.ModelComplete(step=step, agent_name=agent, model=model, status=status, **fields)


async def test_trouble_and_ratings_are_charged_to_the_release_that_ran_them(record):
    on_canary = e.RunOrdered(service="specialists", release="v2", team="t", user_id="u")
    expert = delegation("expert", on_canary, answer("expert", fallback_from="big"), failure("failed"))
    expert[-1].status, expert[-1].source = "completed", "reference"
    first, second = turn(1, 100, answer(), *expert), turn(1, 200, answer(), failure("denied"))
    rated = [(first, "up"), (second, "up"), (first, "down")]
    ratings = [e.TurnRated(turn_id=events[0].turn_id, rating=rating) for events, rating in rated]
    stats = await counted(record, *first, *second, *ratings, e.ActionFailed(tool_name="look", release="v3"))

    troubled = {"troubled_runs": 1, "failed_tool_calls": 1, "fallbacks": 1, "reference_answers": 1}
    on_v2, on_stable = {"runs": 1, **troubled, "rated_down": 1}, {"runs": 2, "rated_up": 1, "rated_down": 1}
    by = {name: {key: health(each) for key, each in stats.by[name].items()} for name in ("release", "agent")}
    assert by["release"] == {"stable": on_stable, "v2": on_v2, "v3": {"failed_tool_calls": 1}}
    assert by["agent"] == {"lead": on_stable, "expert": on_v2}
    assert health(stats.total) == on_stable | troubled | {"runs": 3, "failed_tool_calls": 2}


async def test_an_older_releases_fallback_counts_and_a_cancelled_call_or_a_flows_own_words_do_not(record):
    fell_back = turn(1, 1, answer(status="failed"), answer(model="small"), answer(model="tiny", step="compaction"))
    retried = turn(1, 2, answer(status="failed"), answer())
    cancelled = turn(1, 3, answer(), e.CancelRequested(by="ann"), failure("unknown"), reason="cancelled")
    flow = turn(1, 4, e.FlowStarted(flow_id="f", function="f", text="", language="en"))
    flow[-1].source = "reference"
    stats = await counted(record, *fell_back, *retried, *cancelled, *flow)
    assert health(stats.total) == {"runs": 4, "troubled_runs": 1, "fallbacks": 1}
    assert stats.by["agent"]["lead"].turns == 3


async def test_each_agent_that_speaks_in_a_turn_has_a_run_and_only_the_last_its_failure(record):
    events = turn(1, 1, answer(), answer("clerk", step="round:2"), failure("failed"), reason="error")
    agents = (await counted(record, *events)).by["agent"]
    assert {name: (each.turns, each.errors, each.tool_errors) for name, each in agents.items()} == {
        "lead": (1, 0, {}),
        "clerk": (1, 1, {"look": 1}),
    }


async def test_the_metrics_charge_a_specialists_trouble_to_its_own_release(record):
    on_canary = e.RunOrdered(service="specialists", release="v2", team="metered", user_id="u")
    events = turn(1, 1, *delegation("expert", on_canary, answer("expert", fallback_from="big"), failure("failed")))
    events[0].team, events[-1].source, key = "metered", "reference", await record.create(team="metered")
    for event in events:
        await record.write(key, lambda draft, event=event: draft.add(event))
    await metrics.answer_scrapes(record.bus.client, "test")
    [troubles] = [each for each in await metrics.gather(record.bus.client, 1) if each.name == "moot_troubles"]
    ours = [each for each in troubles.samples if each.labels["team"] == "metered"]
    assert {(each.labels["release"], each.labels["kind"]): each.value for each in ours} == {
        ("v2", "fallback"): 1,
        ("v2", "tool_error"): 1,
        ("v2", "error"): 1,
        ("stable", "reference"): 1,
    }


async def test_a_turn_that_a_crashed_guard_has_blocked_is_troubled(record):
    stats = await counted(record, *turn(1, 1, e.GuardChecked(guard="polite", kind="input", verdict="crashed")))
    assert health(stats.by["release"]["stable"]) == {"runs": 1, "troubled_runs": 1}
