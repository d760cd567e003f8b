"""What the canary's judge is told of the log's events."""

import itertools
from datetime import timedelta

import pytest

from moot_agents.runs.team_blocks import BLOCK
from moot_bus.routes import choose
from moot_contracts import events as e
from moot_contracts.canaries import Canary, CanaryPlan
from moot_contracts.workers import Route, RouteTable
from moot_followup.canary.lots import lot_of
from moot_followup.canary.outcomes import TYPES, Outcomes
from tests.support.canary_simulation import START

CANARY = Canary(id="c", release="v2", incumbent="stable", plan=CanaryPlan(steps=[50]), started_at=START)
SPLIT = Route(weights={"stable": 50, "v2": 50}, canary=CANARY, by="test", at=START)
DRAWN = next(
    f"conv_{number}" for number in range(99) if choose(RouteTable(routes={"t": [SPLIT]}), "t", f"conv_{number}") == "v2"
)
TOKENS = e.Tokens()


def order(service="coordinator", release="v2", team="shop"):
    return e.RunOrdered(service=service, release=release, team=team, user_id="ann", conversation_id=DRAWN, at=START)


def claim():
    return e.RunClaimed(order=1, delivery=1, holder="h", release="v2", team_hash="x", agent_name="lead")


def delegation(agent):
    call = {"tool_use_id": agent, "coordinator_turn": 1, "task": "", "language": "en", "timeout_ms": 1}
    return e.AgentStart(agent_name=agent, display_name=agent, parent_run_id="turn", **call)


def result(agent, status="completed"):
    return e.AgentComplete(agent_name=agent, tool_use_id=agent, duration_ms=1, tokens_used=TOKENS, status=status)


def reply(cost):
    return e.ModelComplete(step="round:1", agent_name="a", model="m", status="completed", cost_usd=cost)


def failure(tool, code="failed"):
    return e.ToolError(tool_name=tool, tool_use_id=tool, duration_ms=1, code=code, message="")


def end():
    return e.End(reason="completed", total_tokens=TOKENS, total_cost_usd=0, turns_used=1, agents_called=[])


class Reader:
    def __init__(self, target, warm=True):
        table = RouteTable(routes={target: [SPLIT]})
        self.outcomes = Outcomes(lambda order, agent: lot_of(table, target, CANARY, order, agent), 60)
        self.numbers = itertools.count()
        for _ in range(3 * warm):
            self.short_run()

    def short_run(self, claimed_at=(0,)):
        """Of the agent `clerk`. Returns its seconds."""
        run = f"run_{next(self.numbers)}"
        begun = [(0, run, delegation("clerk")), (0, run, order("specialists"))]
        claims = [(second, run, claim()) for second in claimed_at]
        return self.read(*begun, *claims, (9, run, result("clerk")), turn_id=run)[0].seconds

    def read(self, *steps, conversation_id=DRAWN, turn_id="turn"):
        """Each step is (second, run, event)."""
        found = []
        for second, run_id, event in steps:
            where = {"conversation_id": conversation_id, "run_id": run_id, "turn_id": turn_id}
            found += self.outcomes.add(event.model_copy(update=where | {"at": START + timedelta(seconds=second)}))
        return found


def told(outcome):
    return set(outcome.errors), set(outcome.failed_tools), outcome.cost_usd, outcome.seconds


@pytest.mark.parametrize(
    ("target", "others", "service", "agent", "takes_part"),
    [
        ("coordinator", {}, "coordinator", None, True),
        ("coordinator", {}, "specialists", "clerk", False),
        ("coordinator", {"shop": "v2"}, "coordinator", None, False),
        ("specialists", {}, "specialists", "clerk", True),
        ("specialists", {"shop/clerk": "v2"}, "specialists", "clerk", False),
        ("shop", {"coordinator": "v2"}, "coordinator", None, True),
        ("shop", {}, "specialists", "clerk", True),
        ("shop/clerk", {}, "specialists", "clerk", True),
        ("shop/clerk", {"specialists": "v2"}, "specialists", "porter", False),
        ("club", {"shop": "v2"}, "coordinator", None, False),
    ],
)
def test_only_work_that_the_canarys_route_decides_takes_part(target, others, service, agent, takes_part):
    routes = {name: [Route(weights={release: 1}, by="test", at=START)] for name, release in others.items()}
    lot = lot_of(RouteTable(routes=routes | {target: [SPLIT]}), target, CANARY, order(service), agent)
    assert (lot and (lot.is_canary, lot.share)) == ((True, 0.5) if takes_part else None)


def test_work_from_before_the_canary_or_kept_on_its_old_release_takes_no_part():
    table, early = RouteTable(routes={"shop": [SPLIT]}), order().model_copy(update={"at": START - timedelta(seconds=1)})
    assert [lot_of(table, "shop", CANARY, each, None) for each in (early, order(release="stable"))] == [None, None]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("shop", [({"error"}, {"till", "(invalid call)"}, 7, 9)]),
        ("specialists", [(set(), {"till"}, 2, 3), ({"error"}, set(), 4, 6)]),
        ("shop/clerk", [(set(), {"till"}, 2, 3)]),
    ],
)
def test_a_target_answers_for_its_own_runs_and_those_that_they_delegate(target, expected):
    reader = Reader(target)
    found = reader.read(
        (0, "turn", order()),
        (1, "turn", reply(1)),
        (1, "turn", failure("made_up", "invalid")),
        (1, "turn", failure("refund", "denied")),
        *((1, agent, each) for agent in ("clerk", "porter") for each in (delegation(agent), order("specialists"))),
        (2, "clerk", reply(2)),
        (3, "clerk", failure("till")),
        (4, "clerk", result("clerk")),
        (5, "porter", reply(4)),
        (7, "porter", result("porter", "timeout")),
        (9, "turn", end()),
    )
    assert [*map(told, found)] == expected
    [rated] = reader.read((99, None, e.TurnRated(turn_id="turn", rating="down")))
    assert (rated.lot.user_id, rated.is_down) == ("ann", True)


def test_a_sub_agents_task_takes_part_by_its_role():
    hired = e.AgentHired(agent_id="a1", role_id="clerk", display_name="", language="en", release="v2")
    ended = e.TaskEnd(agent_id="a1", status="error", output="", duration_ms=1, tokens_used=TOKENS, cost_usd=0)
    steps = (0, "turn", hired), (0, "task", e.TaskStart(agent_id="a1")), (0, "task", order("specialists"))
    assert [*map(told, Reader("shop/clerk").read(*steps, (2, "task", ended)))] == [({"error"}, set(), 0, 2)]


def test_a_turn_that_stands_still_is_an_error_once_whether_it_is_watched_or_read_later():
    watched, later = Reader("shop"), Reader("shop")
    watched.read((0, "turn", order()))
    assert watched.outcomes.oldest_open() == START
    looks = [[*watched.outcomes.stalled(START + timedelta(seconds=second))] for second in (59, 61, 62)]
    assert ([len(each) for each in looks], watched.outcomes.oldest_open()) == ([0, 1, 0], None)
    assert told(looks[1][0]) == ({"stalled"}, set(), None, None)
    assert later.read((0, "turn", order()), (90, "turn", end())) == [*looks[1], *watched.read((90, "turn", end()))]


def test_waiting_for_a_person_is_no_stall_and_no_latency():
    reader = Reader("shop")
    reader.read((0, "turn", order()), (0, "turn", claim()), (2, "turn", e.RunSuspended(decision_ids=["d"])))
    assert ([*reader.outcomes.stalled(START + timedelta(days=1))], reader.outcomes.oldest_open()) == ([], None)
    [outcome] = reader.read((900, "turn", order()), (900, "turn", claim()), (903, "turn", end()))
    assert told(outcome) == (set(), set(), 0, 5)


@pytest.mark.parametrize("claimed_at", [[8], [0, 8]], ids=["queued", "taken over"])
def test_a_cold_start_and_the_first_three_restarts_are_not_counted_as_cost_or_latency(claimed_at):
    reader = Reader("shop", warm=False)
    assert [reader.short_run() for _ in range(4)] == [None, None, None, 9]
    restarts = [[reader.short_run(claimed_at), *(reader.short_run() for _ in range(3))] for _ in range(4)]
    assert restarts == [*[[None, None, None, 9]] * 3, [9] * 4]


def test_a_forks_copy_of_a_turn_and_its_rating_do_not_count_again():
    reader = Reader("shop")
    steps = (0, "turn", order()), (1, "turn", end()), (2, None, e.TurnRated(turn_id="turn", rating="down"))
    assert len(reader.read(*steps)) == 2
    assert [each for number in range(9) for each in reader.read(*steps, conversation_id=f"fork_{number}")] == []


@pytest.mark.parametrize(
    ("events", "errors"),
    [
        ([e.GuardChecked(guard="polite", kind="input", verdict="crashed"), end()], {"crash"}),
        ([e.ServiceUnavailable(service=f"{BLOCK}orders"), end()], {"crash"}),
        ([end().model_copy(update={"reason": "budget"})], {"unfinished"}),
        ([e.GuardChecked(guard="polite", kind="input", verdict="blocked"), end()], set()),
        ([e.ServiceUnavailable(service="memory"), end()], set()),
    ],
)
def test_a_crashed_guard_or_block_and_an_unfinished_answer_are_errors_though_the_turn_does_not_fail(events, errors):
    assert {each.type for each in events} <= {*TYPES}
    [outcome] = Reader("shop").read((0, "turn", order()), *((1, "turn", each) for each in events))
    assert outcome.errors == errors


def test_a_flows_turns_share_the_draw_that_began_it_and_an_older_flow_takes_no_part():
    reader, resumed = Reader("shop"), e.FlowResumed(flow_id="f")

    def lots(*events, release="v2"):
        run = f"turn_{next(reader.numbers)}"
        steps = [(0, run, each) for each in (order(release=release), *events, end())]
        return [each.lot for each in reader.read(*steps, turn_id=run)]

    assert (lots(resumed), reader.outcomes.oldest_open()) == ([], None)
    [first] = lots(e.FlowStarted(flow_id="f", function="f", text="", language="en"))
    assert lots(resumed, e.FlowEnded(flow_id="f", status="completed")) == [first]
    assert lots(release="stable") == []
