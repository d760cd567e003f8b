"""Choosing a release, and which route a rollback returns to."""

from collections import Counter

from moot_bus.route_changes import not_undone
from moot_bus.routes import choose
from moot_contracts.base import now
from moot_contracts.workers import Route, RouteTable

CONVERSATIONS = [f"conv_{number}" for number in range(4000)]


def route(*, lacks=None, rollback=False, **weights):
    return Route(weights=weights, lacks=lacks or {}, rollback=rollback, by="test", at=now())


def choices(**weights):
    table = RouteTable(routes={"shop": [route(**weights)]})
    return [choose(table, "coordinator", each, "shop") for each in CONVERSATIONS]


def test_a_canary_gets_its_share_and_raising_it_moves_nobody_back():
    small, large = choices(stable=90, v2=10), choices(v2=50, stable=50)

    assert 340 < Counter(small)["v2"] < 460
    assert 1880 < Counter(large)["v2"] < 2120
    assert ("v2", "stable") not in set(zip(small, large, strict=True))


def test_the_most_specific_target_wins():
    table = RouteTable(routes={"specialists": [route(a=1)], "shop": [route(b=1)], "shop/clerk": [route(c=1)]})

    assert choose(table, "specialists", "x", "shop", "clerk") == "c"
    assert choose(table, "specialists", "x", "shop", "porter") == "b"
    assert choose(table, "specialists", "x", "club", "clerk") == "a"
    assert choose(table, "coordinator", "x", "club") == "stable"


def test_work_that_a_release_has_no_worker_for_follows_the_next_route():
    table = RouteTable(routes={"shop": [route(v2=1, lacks={"v2": ["specialists"]})]})

    assert choose(table, "coordinator", "x", "shop") == "v2"
    assert choose(table, "specialists", "x", "shop", "clerk") == "stable"


def test_a_rollback_never_returns_to_a_route_that_was_undone():
    history = [route(a=1), route(b=1), route(c=1), route(b=1, rollback=True), route(d=1)]

    assert [each.weights for each in not_undone(history)] == [{"a": 1}, {"b": 1}, {"d": 1}]
    assert not_undone([route(a=1), route(rollback=True)]) == []
