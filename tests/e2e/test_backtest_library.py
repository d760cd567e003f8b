"""`moot_backtest`, called as a program would call it."""

import os
import shutil

from moot_backtest import Plan, backtest
from tests.support.stack import TEAMS
from tests.support.workshop import calls, script


async def test_a_program_gets_a_judged_report_and_keeps_its_settings(stack, tmp_path, monkeypatch):
    script(stack.model, lead=["Noted."])
    (chat := stack.chat("workshop")).ask("Remember this")
    folder = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop")

    async with stack.bus() as bus:
        monkeypatch.setenv("MOOT_NATS_REPLICAS", "3")
        report = await backtest(bus, Plan("next", [folder], conversation_ids=[chat.id]))

    assert (report.passed, report.turns, report.reused_calls, report.new_calls) == (True, 1, 1, 0)
    assert os.environ["MOOT_NATS_REPLICAS"] == "3"


async def test_changed_code_passes_once_it_has_run_with_the_same_results(stack, tmp_path):
    script(stack.model, lead=[calls(("produce", {"codes": [65]})), "Done."])
    (chat := stack.chat("workshop")).ask("Write a letter")
    tools = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop") / "tools.py"
    tools.write_text(tools.read_text().replace('"".join(map(chr, codes))', '"".join(chr(each) for each in codes)'))

    async with stack.bus() as bus:
        report = await backtest(bus, Plan("next", [tools.parent], conversation_ids=[chat.id], may_run=["produce"]))

    assert (report.passed, report.not_run, report.differences, report.new_calls) == (True, [], [], 0)


async def test_a_call_that_had_failed_differs_only_if_it_now_crashes_in_another_way(stack, tmp_path):
    script(stack.model, lead=[calls(("explode", {}), ("produce", {"codes": [-1]})), "Sorry."])
    (chat := stack.chat("workshop")).ask("Try both")
    tools = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop") / "tools.py"
    tools.write_text(tools.read_text().replace('KeyError("no such shelf")', "KeyEror()"))

    async with stack.bus() as bus:
        plan = Plan("next", [tools.parent], conversation_ids=[chat.id], may_run=["explode", "produce"])
        [turn] = (await backtest(bus, plan)).differences

    assert [(each.name, each.before.split()[1], each.after.split()[1]) for each in turn.reruns] == [
        ("explode", "KeyError", "NameError")
    ]


async def test_a_changed_line_that_the_replay_does_not_reach_is_named(stack, tmp_path):
    (chat := stack.chat("flows")).ask("greet")
    tools = shutil.copytree(TEAMS / "flows", tmp_path / "flows") / "tools.py"
    source = tools.read_text().replace("text.split()[0]", "text.split(None)[0]")
    tools.write_text(source.replace('KeyError("a secret")', 'KeyError("another")'))
    line = source.splitlines().index('    raise KeyError("a secret")') + 1

    async with stack.bus() as bus:
        report = await backtest(bus, Plan("next", [tools.parent], conversation_ids=[chat.id]))

    assert (report.failed_on, report.differences) == (["not_run"], [])
    assert [(each.kind, each.name, each.changes) for each in report.not_run] == [
        ("flow", "by_name", [f"broken in tools.py:{line}"])
    ]


async def test_changed_code_is_named_in_a_team_that_had_no_turn_replayed(stack, tmp_path):
    script(stack.model)
    stack.chat("workshop").ask("Hello")
    stack.chat("flows").ask("greet")
    tools = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop") / "tools.py"
    tools.write_text(tools.read_text().replace('return f"saw {label}"', 'raise RuntimeError("broken")'))

    async with stack.bus() as bus:
        report = await backtest(bus, Plan("next", [tools.parent, TEAMS / "flows"], limit=1))

    assert (report.turns, report.failed_on) == (1, ["not_run"])
    assert [(each.team, each.name) for each in report.not_run] == [("workshop", "look")]
