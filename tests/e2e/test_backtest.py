"""`moot backtest`, over turns that the real services took."""

import json
import shutil
import threading

from tests.support.model_server import Fault, Reply
from tests.support.stack import TEAMS
from tests.support.workshop import calls, calls_of, decide, script


def backtest(stack, *args, chats, **options):
    chosen = [f"--conversation={chat.id}" for chat in chats]
    result = stack.moot("backtest", *args, *chosen, check=False, **options)
    assert result.stdout, result.stderr
    return result


def traces(stack, chats):
    """What the tools wrote, and the conversations as they stand."""
    return {path.name: path.read_text() for path in stack.folder.glob("*.effects")}, [chat.events() for chat in chats]


def test_an_unchanged_release_costs_nothing_and_shows_no_difference(stack):
    model, chat, other = stack.model, stack.chat("workshop"), stack.chat("workshop")
    large = ("produce", {"codes": [39321], "times": 60_000})
    first = calls("invoke_alpha x", "invoke_alpha x", "invoke_beta y", "act a", "explode", "dawdle", thinking="Hm.")
    twins = iter(["one", "another"])
    script(
        model,
        lead=[first, 'Done. <work_state>{"currentStage": "done"}</work_state>'],
        alpha=[lambda _: next(twins)],
        beta=[calls("look b"), "seen"],
    )
    chat.ask("everything at once")

    script(model, lead=[calls("refund r1", "subscribe s"), "Settled."])
    sent = chat.send("two approvals")
    decide(chat, chat.wait_for("approval_requested", toolName="refund"))
    decide(chat, chat.wait_for("approval_requested", toolName="subscribe"), False, comment="Not now.")
    chat.answer(sent)

    script(model, lead=[calls("refund r2")])
    sent = chat.send("one that outlives its turn")
    chat.wait_for("run_suspended", after=sent["seq"])
    script(model, lead=["Still waiting."])
    turn = chat.ask("and meanwhile?")
    decide(chat, chat.wait_for("approval_requested", after=sent["seq"]))
    chat.wait_for("end", after=turn.end["seq"])

    script(model, lead=[calls(large), "Long."])
    model.faults.append(Fault("status", status=400))
    assert [each["status"] for each in other.ask("after a fallback").of("model_complete")][:2] == [
        "failed",
        "completed",
    ]
    script(model, lead=["Short."])
    assert other.ask("after a compaction").of("compacted")
    script(model, lead=[Reply(["Never ", "ends"], hold=(hold := threading.Event()), hold_after=1)])
    other.wait_for("text", after=other.send("cancelled")["seq"])
    other.cancel()
    hold.set()

    model.script = None
    (consulting := stack.chat("consulting")).ask("高才通B类需要什么条件？")
    (graph := stack.chat("code-qa")).ask("Where is the log?")

    before, asked = traces(stack, [chat, other]), len(model.calls)
    result = backtest(stack, "--release=stable", "--json", chats=[chat, other, consulting, graph])
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["differences"]) == (0, "", []), result.stderr
    assert (report["turns"], report["skipped"]) == (9, {"it was cancelled": 1})
    assert (report["newCalls"], report["spentUsd"], len(model.calls)) == (0, 0, asked)
    assert report["costAfterUsd"] == report["costBeforeUsd"] > 0
    assert traces(stack, [chat, other]) == before


def test_a_changed_release_is_compared_side_by_side_and_has_no_effect(stack, tmp_path):
    model, chat = stack.model, stack.chat("workshop")
    script(model, lead=["Hello."])
    chat.ask("needs no specialist")
    script(
        model,
        lead=[calls("invoke_alpha x"), lambda request: f"Alpha says {request.tool_results[0]['content']}."],
        alpha=[calls("look old"), "yes"],
        **{"alpha. Be bold": [calls("look old", "pay new", "refund new"), "no"]},
    )
    chat.ask("what does alpha say?")
    folder = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop")
    (folder / "agents/alpha.md").write_text((folder / "agents/alpha.md").read_text().rstrip() + " Be bold.")
    stack.serve("coordinator", "v2", teams=[folder])
    before, asked = traces(stack, [chat]), len(model.calls)

    result = backtest(stack, "--release=v2", "--json", chats=[chat])
    report = json.loads(result.stdout)
    [turn] = report["differences"]
    assert (result.returncode, report["turns"], turn["changed"]) == (1, 2, ["answer", "tools", "cost"])
    assert (turn["before"]["answer"], turn["after"]["answer"]) == ("Alpha says yes.", "Alpha says no.")
    assert turn["standIns"] == ["pay", "refund"]
    assert "saw old" in calls_of(model, "alpha. Be bold")[-1].request.text
    assert (report["reusedCalls"], report["newCalls"], len(model.calls) - asked) == (2, 3, 3)
    assert 0 < report["spentUsd"] < report["costAfterUsd"]
    assert traces(stack, [chat]) == before

    result = backtest(stack, "--release=v3", f"--teams={folder}", "--fail-on=errors", "--run-tool=pay", chats=[chat])
    assert (result.returncode, result.stderr) == (0, "")
    assert ["answer", "Alpha", "says", "yes.", "Alpha", "says", "no."] in map(str.split, result.stdout.splitlines())
    assert "for want of a recorded result: refund." in result.stdout


def test_a_backtest_that_could_not_be_made_never_passes(stack):
    chat = stack.chat("workshop")
    script(stack.model, lead=["Hello."])
    chat.ask("hi")
    arguments = ("--release=alone", "--fail-on=agents")
    result = backtest(stack, *arguments, chats=[chat], env={"ANTHROPIC_API_KEY": None})
    assert (result.returncode, "needs ANTHROPIC_API_KEY" in result.stderr) == (1, True)
    assert "is served by the release v9" in stack.moot_error("backtest", "--release=v9")


def test_a_broken_tool_fails_whether_or_not_it_is_run(stack, tmp_path):
    script(stack.model, lead=[calls("look shelf", "pay rent"), "Done."])
    (chat := stack.chat("workshop")).ask("Look, and pay")
    tools = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop") / "tools.py"
    source = tools.read_text().replace('return f"saw {label}"', 'raise RuntimeError("broken")')
    tools.write_text(source.replace("return _work(ctx, label, unsafe=False)", 'return f"paid {label}"'))
    arguments = ("--release=next", f"--teams={tools.parent}")

    result = backtest(stack, *arguments, "--fail-on=cost", "--allow-not-run=pay", chats=[chat])
    assert (result.returncode, "was not run (look)" in result.stderr) == (1, True)
    assert "Changed and not run: the tool look of workshop (look in tools.py)." in result.stdout
    assert "Changed and not run, as allowed: the tool pay" in result.stdout

    result = backtest(stack, *arguments, "--run-tool=look", "--run-tool=pay", "--json", chats=[chat])
    report = json.loads(result.stdout)
    look, pay = report["differences"][0]["reruns"]
    assert (result.returncode, report["notRun"], {"errors", "results"} <= {*report["failedOn"]}) == (1, [], True)
    assert (look["before"], "RuntimeError" in look["after"]) == ("saw shelf", True)
    assert pay == {"name": "pay", "input": {"label": "rent"}, "before": "did rent", "after": "paid rent"}
