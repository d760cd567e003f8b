"""The canary's judge. `tests/bench/canary.py` has the same simulation at full size."""

import itertools
import math
from datetime import timedelta

import pytest

from moot_contracts.canaries import Canary, CanaryPlan
from moot_followup.canary.betting import Gambler
from moot_followup.canary.judge import Evidence, Outcome, Rated, Situation, judge
from moot_followup.canary.measures import Lot
from tests.support.canary_simulation import START, Release, Traffic, simulate

LATER = START + timedelta(hours=1)
BROKEN = frozenset({"lookup"})


class Trial:
    def __init__(self, **plan):
        self.canary = Canary(id="c", release="new", incumbent="old", plan=CanaryPlan(**plan), started_at=START)
        self.evidence, self.numbers = Evidence(self.canary.plan), itertools.count()

    def lot(self, is_canary, user=None):
        number = next(self.numbers)
        return Lot(f"conv_{number}", user or f"user_{number}", self.canary.share / 100, is_canary)

    def serve(self, tens, own=None, others=None):
        """So many times one conversation of the canary's and nine of the incumbent's."""
        for is_canary in [*[False] * 9, True] * tens:
            self.evidence.add(Outcome(self.lot(is_canary), START, **(own if is_canary else others) or {}))

    def verdict(self, now=LATER, **situation):
        verdict = judge(self.canary, self.evidence, Situation(now, START, **situation))
        return verdict.action, verdict.reason


def test_a_gamblers_bets_are_fair_even_as_the_share_rises():
    """Summed over every way in which three conversations can be drawn, whatever is guessed about them."""
    expected = 0
    for draws in itertools.product([(0.05, 0.1), (0.3, 0.4), (0.9, 0.5)], repeat=3):
        gambler = Gambler(0.05)
        for share, ratios in ((0.1, (9, 2)), (0.1, (50, 50)), (0.5, (0.3, 500)), (0.1, (7, 7))):
            for number, (point, _) in enumerate(draws):
                gambler.bet(str(number), share, point < share, ratios)
        expected += gambler.evidence * math.prod(chance for _, chance in draws)
    assert expected == pytest.approx(1)


@pytest.mark.parametrize(
    "traffic",
    [Traffic(turns=6, cursed=0.1), Traffic(tail=1.1, outages=True, gap_s=100), Traffic(angry=0.2, rated=0.8)],
    ids=["dependent turns", "heavy tails and outages", "an angry client"],
)
def test_a_release_that_is_as_good_is_rolled_back_at_most_one_time_in_twenty(traffic):
    plan = CanaryPlan(steps=[10, 50], conversations=40, tolerance=0)
    endings = [simulate(seed, traffic, plan=plan).status for seed in range(40)]
    assert endings.count("promoted") >= 38


@pytest.mark.parametrize(
    ("release", "cause"),
    [
        (Release(broken_tool=0.1), "tool_failures"),
        (Release(broken_tool=1, from_step=2), "tool_failures"),
        (Release(errors=0.2), "errors"),
        (Release(hangs=0.3), "errors"),
        (Release(down=0.8), "ratings"),
        (Release(cost=4), "cost"),
        (Release(spikes=0.3), "cost"),
        (Release(latency=4), "latency"),
    ],
)
def test_a_worse_release_is_rolled_back_for_what_is_worse(release, cause):
    assert {simulate(seed, Traffic(), release).cause for seed in range(2)} == {cause}


def test_a_tool_that_is_always_broken_is_caught_within_30_turns():
    endings = [simulate(seed, Traffic(), Release(broken_tool=1)) for seed in range(40)]
    assert {(each.status, each.turns <= 30) for each in endings} == {("rolled_back", True)}


def test_one_conversation_is_one_draw_however_many_of_its_turns_fail():
    trial = Trial()
    trial.serve(3)
    lot = trial.lot(True)
    for _ in range(200):
        trial.evidence.add(Outcome(lot, START, failed_tools=BROKEN, cost_usd=50, seconds=500))
    assert trial.verdict() == ("wait", "conversations")


def test_one_client_cannot_roll_a_release_back_by_ratings_but_five_can_until_one_changes_their_mind():
    trial = Trial(steps=[1])
    for number in range(500):
        trial.evidence.add(Rated(trial.lot(True, "angry"), f"turn_{number}", is_down=True))
    for number in range(4):
        assert trial.verdict() == ("wait", "conversations")
        trial.evidence.add(Rated(lot := trial.lot(True), f"other_{number}", is_down=True))
    assert trial.verdict() == ("roll_back", "ratings")
    trial.evidence.add(Rated(lot, "other_3", is_down=False))
    assert trial.verdict() == ("wait", "conversations")


@pytest.mark.parametrize(("cost", "verdict"), [(1.2, ("advance", "")), (1.3, ("roll_back", "cost"))])
def test_a_release_may_cost_more_only_within_the_tolerance(cost, verdict):
    trial = Trial()
    trial.serve(50, {"cost_usd": cost, "seconds": 0.3}, {"cost_usd": 1, "seconds": 0.1})
    assert trial.verdict() == verdict


def test_a_step_needs_its_conversations_on_both_releases_its_open_turns_and_its_time():
    trial = Trial(conversations=20)
    assert trial.verdict(START + timedelta(days=400)) == ("wait", "conversations")
    for _ in range(30):
        trial.evidence.add(Outcome(trial.lot(True), START))
    assert trial.verdict() == ("wait", "conversations")
    trial.serve(2)
    assert trial.verdict(oldest_open=START) == ("wait", "open_turns")
    assert trial.verdict(START + timedelta(minutes=9)) == ("wait", "time")
    assert trial.verdict(oldest_open=LATER) == ("advance", "")


def test_a_doubt_makes_a_step_longer_but_not_endless():
    trial = Trial(conversations=20)
    trial.serve(1)
    trial.serve(1, {"failed_tools": BROKEN})
    assert trial.verdict() == ("wait", "more_evidence")
    trial.serve(6)
    assert trial.verdict() == ("advance", "")


def test_the_incumbents_successes_alone_say_nothing_against_the_canary():
    trial = Trial()
    for number in range(500):
        trial.evidence.add(Outcome(trial.lot(False), START, cost_usd=number, seconds=number % 7))
    assert trial.verdict() == ("wait", "conversations")


def test_nothing_is_rolled_back_to_an_incumbent_with_no_worker():
    trial = Trial()
    assert trial.verdict(canary_has_workers=False) == ("wait", "canary_worker")
    assert trial.verdict(canary_has_workers=False, is_abandoned=True) == ("roll_back", "no_worker")
    trial.serve(2, {"failed_tools": BROKEN})
    assert trial.verdict() == ("roll_back", "tool_failures")
    assert trial.verdict(incumbent_has_workers=False) == ("wait", "incumbent_worker")
