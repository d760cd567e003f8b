"""The figures by agent, against sums that are made here from the log."""

from collections import Counter, defaultdict

import pytest

from tests.support import crew
from tests.support.example_teams import ANSWERS, example_script
from tests.support.mode_script import calls, failing

MEASURES = ("turns", "errors", "modelCalls", "costUsd")


def figures(stack, team):
    rows = stack.call("GET", "/v1/stats", params={"by": "agent", "team": team})["by"]["agent"]
    return {
        agent: Counter({name: row[name] for name in MEASURES}, tools=sum(row["tools"].values()))
        for agent, row in rows.items()
    }


def gained(before, after):
    """Other tests use these teams too."""
    changes = {agent: row - before.get(agent, Counter()) for agent, row in after.items()}
    return {agent: rounded(row) for agent, row in changes.items() if rounded(row)}


def rounded(row):
    return {name: round(value, 6) for name, value in row.items() if round(value, 6)}


def summed(events):
    """A run is an agent's if that agent asked a model in it."""
    agent_of = {each["runId"]: each["agentName"] for each in events if each["type"] == "model_start"}
    sums = defaultdict(Counter)
    for each in events:
        if (agent := agent_of.get(each.get("runId"))) is None:
            continue
        if each["type"] == "model_complete":
            sums[agent].update(modelCalls=1, costUsd=each["costUsd"])
        elif each["type"] in ("tool_complete", "tool_error"):
            sums[agent].update(tools=1)
        elif each["type"] in ("end", "agent_complete", "task_end"):
            sums[agent].update(turns=1, errors=each.get("reason", each.get("status")) in ("error", "timeout"))
    return {agent: rounded(row) for agent, row in sums.items()}


@pytest.mark.parametrize("team", ANSWERS)
def test_they_are_equal_in_every_mode(stack, team):
    before, stack.model.script = figures(stack, team), example_script
    (chat := stack.chat(team)).ask("Please help me with this.")
    assert gained(before, figures(stack, team)) == summed(chat.events()) != {}


def test_they_are_equal_in_a_crew(stack):
    before = figures(stack, "crew")
    crew.script(stack.model, leader=[crew.hire("Ada", "Ben", role="engineer")])
    (chat := stack.chat("crew")).ask("Go")
    sums = summed(crew.at_rest(chat))
    assert (gained(before, figures(stack, "crew")), sums["engineer"]["turns"]) == (sums, 2)


def test_a_graphs_failure_is_charged_to_no_agent_that_did_its_part(stack, script):
    before = figures(stack, "graph")
    script(guide={"step": "search"})
    assert (chat := stack.chat("graph")).ask("raise").end["reason"] == "error"
    assert (sums := gained(before, figures(stack, "graph"))) == summed(chat.events())
    assert (list(sums), sums["guide"]["turns"], "errors" in sums["guide"]) == (["guide"], 1, False)


def test_a_stage_that_fails_is_charged_to_its_own_agent(stack, script):
    before = figures(stack, "flow")
    script(scout="Facts.", author=failing(400))
    assert (chat := stack.chat("flow")).ask("Go").end["reason"] == "error"
    assert (sums := gained(before, figures(stack, "flow"))) == summed(chat.events())
    assert {agent: (row["turns"], row.get("errors", 0)) for agent, row in sums.items()} == {
        "scout": (1, 0),
        "author": (2, 2),
    }


def test_a_form_is_no_agents_work_and_counts_for_its_release(stack, script):
    script(clerk=[calls(("refund", {"usd": 1})), "Done."])
    (chat := stack.chat("guarded")).ask("Go")
    stack.call("POST", f"{chat.path}/actions/refund", token=chat.token, json={"usd": 1})
    stats = stack.call("GET", "/v1/stats", params={"team": "guarded"})
    assert (list(stats["by"]["agent"]), list(stats["by"]["release"])) == (["clerk"], ["stable"])
    assert (
        stats["by"]["release"]["stable"]["tools"] == stats["total"]["tools"] != stats["by"]["agent"]["clerk"]["tools"]
    )
