"""What every mode gets from its steps: a cancel, a budget, and going on after a kill."""

from collections import Counter

import pytest

from tests.support.mode_script import agent_of, calls, plan, review, stalled, verdict
from tests.support.model_server import Reply
from tests.support.stack import wait_until

# Each team's replies; the one with `...` is where the test interrupts it. Then its answer, and its tools' effects.
MIDWAY = {
    "single": ({"helper": [calls("look"), ..., "Done."]}, "Done.", ["look"]),
    "talk": (
        {"pro": "For.", "con": [..., "Against."], "judge": verdict(True)},
        "**pro**\n\nFor.\n\n**con**\n\nAgainst.",
        [],
    ),
    "flow": (
        {"scout": "facts", "critic": [{"score": 2}, {"score": 9}], "author": ["one", ..., "two"], "editor": "Done."},
        "Done.",
        [],
    ),
    "auto": (
        {"planner": plan("a", "b"), "worker": ["did a", ..., "did b"], "reflector": review(1), "reporter": "Done."},
        "Done.",
        [],
    ),
    "graph": ({"guide": [{"step": "search"}, ..., {"step": "write"}], "author": "Done."}, "Done.", ["fetch"]),
}


def until_midway(stack, script, team):
    replies = {name: each if isinstance(each, list) else [each] for name, each in MIDWAY[team][0].items()}
    (slow,) = (name for name, each in replies.items() if ... in each)
    said = script(**{name: [stalled() if one is ... else one for one in each] for name, each in replies.items()})
    sent = (chat := stack.chat(team)).send(f"A request for {team}")
    wait_until(lambda: len(said.sent(slow)) > replies[slow].index(...), f"{slow} to be at work")
    return chat, sent, said, Counter({name: len(each) for name, each in replies.items()})


@pytest.mark.parametrize("team", MIDWAY)
def test_a_cancel_ends_every_run_and_the_next_turn_works(stack, script, team):
    chat, sent, said, _ = until_midway(stack, script, team)
    asked = len(said.order)
    chat.cancel()
    turn = chat.answer(sent)
    assert (turn.end["reason"], len(said.order)) == ("cancelled", asked)
    assert len(turn.of("agent_start")) == len(turn.of("agent_complete"))
    assert chat.ask("Once more").end["reason"] == "completed"


@pytest.mark.timeout(300)
def test_after_a_kill_every_mode_goes_on_and_repeats_only_the_call_in_flight(stack, script):
    """All in one, to pay for one restart."""
    scripts, running = {}, {}
    for team in MIDWAY:
        running[team] = until_midway(stack, script, team)
        scripts[team] = stack.model.script
    owners = {name: team for team, (replies, _, _) in MIDWAY.items() for name in replies}

    def by_team(request):
        from_graph = "<state>" in request.last_user_text
        return scripts[
            "graph" if from_graph else "flow" if agent_of(request) == "author" else owners[agent_of(request)]
        ](request)

    stack.model.script = by_team
    for service in ("coordinator", "specialists"):
        stack.kill(service)
    for team, (chat, sent, said, expected) in running.items():
        turn = chat.answer(sent, timeout=200)
        assert (turn.text, stack.effects(chat), turn.end["reason"]) == (*MIDWAY[team][1:], "completed"), team
        assert Counter(said.order) == expected, team
        assert len({each["holder"] for each in turn.of("run_claimed") if each["runId"] == each["turnId"]}) > 1
    stack.wait_until_up("specialists")


@pytest.mark.parametrize("team", MIDWAY)
def test_the_budget_ends_the_turn_within_its_cap(stack, script, team):
    def costly(value):
        return Reply([value, *[" "] * 900])

    script(
        helper=Reply(["Thinking", *[" "] * 900], calls=[("look", {})]),
        **dict.fromkeys(("pro", "con", "host", "scout", "author", "editor", "worker"), costly("Words")),
        critic=costly('{"score": 1}'),
        planner=plan("a", "b", "c"),
        guide=costly('{"step": "search"}'),
    )
    turn = stack.chat(f"{team}-poor").ask("Spend all that you can")
    assert turn.end["reason"] == "budget"
    assert 0.005 < turn.end["totalCostUsd"] <= 0.02
    assert "unfinished" in turn.text
