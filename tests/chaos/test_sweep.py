"""Any process may die at any write."""

import pytest

from tests.chaos.sweep import sweep
from tests.support.checker import violations
from tests.support.model_server import Reply
from tests.support.stack import TEAMS
from tests.support.workshop import calls, outcomes, script

DEPTHS = [
    pytest.param({"points": ["after_append"]}, id="quick"),
    pytest.param({}, id="whole", marks=pytest.mark.chaos),
]


@pytest.mark.parametrize("depth", DEPTHS)
def test_a_turn_with_a_payment_and_a_nested_agent_survives_a_kill_at_every_write(battered, depth):
    script(
        battered.model,
        lead=[calls("pay p", "invoke_alpha a", thinking="Hm."), Reply(["All ", "is ", "done."], delta_s=0.04)],
        alpha=[calls("invoke_beta b"), "Alpha's advice."],
        beta=[calls("act x"), "Beta's advice."],
    )
    try:
        trials = sweep(battered, "workshop", TEAMS / "workshop", "Go", **depth)
    finally:
        battered.call("POST", "/v1/routes", json={"target": "workshop", "weights": {"stable": 1}, "force": True})

    assert violations([trial.record for trial in trials], battered.model) == []
    assert {(trial.turn.text, trial.turn.end["reason"]) for trial in trials} == {("All is done.", "completed")}
    assert {outcome for trial in trials for outcome in outcomes(trial.turn)} == {
        ("pay", "complete"),
        ("act", "complete"),
        ("act", "unknown"),
    }
    assert sum(trial.killed for trial in trials) > 15
    print(f"{sum(trial.killed for trial in trials)} kills")
