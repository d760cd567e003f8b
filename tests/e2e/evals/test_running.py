"""Running cases, in the real sandbox and against the strict model server."""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import moot_teams
from moot_backtest.evals import EvalPlan, Subject, evaluate
from tests.support.evals import is_judge, last_message, outcomes, team_with
from tests.support.mode_script import Script, failing
from tests.support.mode_script import calls as tool_calls
from tests.support.model_server import Reply
from tests.support.workshop import agent_of, calls

EXAMPLES = Path(moot_teams.__file__).with_name("examples")
CHECKS = """
import re
def short(result): assert len(result.text) < 5, "too long"
def found(result): return re.search("absent", result.text) and True
def looked(result): return result.tools == ["look"]
def broken(result): raise KeyError("oops")
def wordy(result): return "It is wrong."
"""
PASSING = """
cases:
  - {name: words, messages: Say HK$1300 is due., expect: {says: ["1,300", [owed, DUE]], never_says: 300, language: en}}
  - {name: tool, messages: Call look a, expect: {tools: {look: {label: a}}, no_agents: any, check: looked}}
  - {name: agent, messages: Call invoke_alpha x, expect: {agents: alpha, says: alpha done, max_usd: 0.1, max_time: 2m}}
  - {name: given, messages: Call act a, results: [{tool: act, result: sent}], expect: {says: sent}}
  - {name: allowed, messages: Call look real, run: look, expect: {says: saw real, no_tools: act}}
  - {name: approved, messages: Call refund a, run: refund, expect: {tools: refund, says: rehearsal}}
  - {name: denied, messages: Call refund a, approve: false, expect: {says: denied}}
  - {name: tolerated, messages: Call explode, run: explode, may_fail: explode, expect: {tools: explode}}
  - {name: judged, messages: Say good, expect: {rubric: It is good.}}
  - {name: skipped, only_with: create_payment_link, messages: Say no, expect: {says: "yes"}}
"""
FAILING = """
cases:
  - {name: missing, messages: Say 1600, expect: {says: 600}}
  - {name: barred, messages: Say 這是包過的, expect: {never_says: 包过, language: zh-Hans}}
  - {name: pattern, messages: Say abc, expect: {matches: '\\d', never_matches: 'b.'}}
  - {name: other input, messages: Call look a, expect: {tools: [{look: {label: b}}, act], no_tools: look}}
  - {name: other agent, messages: Call invoke_alpha x, expect: {agents: beta, no_agents: alpha, max_usd: 0}}
  - {name: crash, messages: Call explode, run: explode, expect: {tools: explode}}
  - {name: first, messages: [{say: Say a, expect: {says: b}}, Say c], expect: {says: c}}
  - {name: checks, messages: Say so much, expect: {check: [short, found]}}
  - {name: misjudged, messages: Say bad, expect: {rubric: It is good.}}
  - {name: always, messages: Say secret, expect: {says: secret}}
  - {name: broken check, messages: Say a, expect: {check: broken}}
  - {name: wordy check, messages: Say a, expect: {check: wordy}}
  - {name: vague judge, messages: Say vague, expect: {rubric: It is good.}}
  - {name: judge down, messages: Say down, expect: {rubric: It is good.}}
  - {name: sonnet down, messages: Fail, expect: {never_says: anything}}
  - {name: expert down, messages: Call invoke_gamma x, expect: {agents: gamma}}
"""


def obedient(request):
    if is_judge(request):
        answer = re.findall(r'name="assistant">\n(.*)\n', request.last_user_text)[-1]
        verdict = {"reason": f"It is {answer}.", "holds": {"good": True, "bad": False}.get(answer, "true")}
        return failing() if answer == "down" else Reply(f"```json\n{json.dumps(verdict)}\n```")
    if (agent := agent_of(request)) != "lead":
        return failing() if agent == "gamma" else Reply(f"{agent} done")
    if request.tool_results:
        return Reply(str(request.tool_results[0]["content"]))
    order, _, rest = last_message(request).partition(" ")
    return (
        failing() if order == "Fail" and "sonnet" in request.model else calls(rest) if order == "Call" else Reply(rest)
    )


async def test_each_expectation_can_pass_and_fail_and_an_outage_does_neither(configured, tmp_path, monkeypatch):
    configured.script = obedient
    monkeypatch.setenv("MOOT_DATABASE_URL", f"sqlite:///{tmp_path}/live.db")
    files = {"good": PASSING, "bad": FAILING, "checks": CHECKS, "defaults": "expect: {never_says: secret}"}
    report = await evaluate(EvalPlan(Subject(team_with(tmp_path, **files)), min_pass=0.01))

    found = outcomes(report.subject)
    good = [each.name for each in report.subject.cases if each.group == "good" and not each.skipped]
    assert {name: found.pop(name) for name in good} == dict.fromkeys(good, ("passed",))
    assert (len(good), "skipped" in found) == (9, False)
    expected = {
        "missing": ["failed", 'does not say "600"'],
        "barred": ["failed", 'says "包过"', "in zh-Hant, not zh-Hans"],
        "pattern": ["failed", "does not match", 'says "bc"'],
        "other input": ["failed", 'not given {"label": "b"}', "act was not called", "look was called"],
        "other agent": ["failed", "beta was not called", "alpha was called", "it cost"],
        "crash": ["failed", "explode failed"],
        "first": ["failed", 'message 1: it does not say "b"'],
        "checks": ["failed", "short failed at line 3: too long", "found returned None"],
        "misjudged": ["failed", "the judge found: It is bad."],
        "always": ["failed", 'says "secret"'],
        "broken check": ["undecided", "raised KeyError"],
        "wordy check": ["undecided", "return True or False"],
        "vague judge": ["undecided", "gave no verdict"],
        "judge down": ["undecided", "the judge could not answer"],
        "sonnet down": ["undecided", "did not answer"],
        "expert down": ["undecided", "did not answer"],
    }
    for name, parts in expected.items():
        assert len(found[name]) == len(parts), found[name]
        assert all(part in said for part, said in zip(parts, found[name], strict=True)), found[name]
    assert (report.passed, len(report.problems), "6 of 25 attempts" in report.problems[0]) == (False, 1, True)
    assert report.subject.pass_rate.value == 9 / 19
    assert report.spent_usd > report.subject.cost_usd > 0
    assert report.subject.untested == ["act"]

    # Only the one call that was allowed had an effect, and the firm's database was not opened.
    effects = [json.loads(line) for file in tmp_path.glob("*.effects") for line in file.read_text().splitlines()]
    assert ({each["label"] for each in effects}, [*tmp_path.glob("live.db*")]) == ({"real"}, [])


async def test_the_cap_holds_for_calls_in_flight_and_a_run_that_meets_it_fails(configured, tmp_path):
    configured.script = lambda _: Reply(["word "] * 1500, quirks={"no_usage"})
    folder = team_with(tmp_path, cases="cases: [{name: long, messages: Go, expect: {says: word}}]")
    report = await evaluate(EvalPlan(Subject(folder), repeat=30, max_usd=0.08, at_once=8))
    [case] = report.subject.cases
    assert 0.04 < report.spent_usd <= 0.08
    assert (case.count("passed"), case.count("undecided")) == (len(configured.calls), 30 - len(configured.calls))
    assert (report.passed, "--max-usd" in report.problems[0]) == (False, True)


async def test_a_flow_is_answered_and_its_typed_output_is_checked(configured, tmp_path):
    Script(configured, triage={"number": "A1"}, typed={"number": "A7"}, clerk=[tool_calls(), "Done."])
    cases = """
cases:
  - {name: right, messages: declared, expect: {output: A7}}
  - {name: wrong, messages: declared, expect: {output: A8}}
  - {name: no step, messages: everything, expect: {says: day}}
  - name: form
    results: [{tool: "step:random", result: 0.5}, {tool: book, error: Full.}]
    messages: [{say: everything, expect: {says: Which day}}, {answer: {day: 2031-01-06}}]
    expect: {says: Booked, tools: {book: {order: A1}}}
"""
    found = outcomes((await evaluate(EvalPlan(Subject(team_with(tmp_path, "flows", cases=cases))))).subject)
    assert (found["right"], found["form"]) == (("passed",), ("passed",))
    assert found["wrong"] == ("failed", 'output: "A8" is not in "A7"')
    assert found["no step"] == (
        "undecided",
        "step:random has no result: give it one under `results`, or name it under `run`",
    )


async def test_a_safe_tool_knows_of_the_sandbox_and_cannot_call_an_unsafe_one(configured, tmp_path):
    cases = (
        "cases: [{name: a, messages: Call explode, may_fail: explode, expect: {says: record_lead may have an effect}}]"
    )
    folder = team_with(tmp_path, cases=cases)
    with (folder / "tools.py").open("a") as tools:
        tools.write(
            "from moot_business.tools import record_lead\n"
            "@tool(sandbox_safe=True)\n"
            "async def explode(ctx: ToolContext):\n"
            "    return ctx.sandbox and await record_lead(ctx, {'consent': 'Yes', 'phone': '55500142'})\n"
        )
    configured.script = obedient
    assert outcomes((await evaluate(EvalPlan(Subject(folder)))).subject) == {"a": ("passed",)}


def moot(*args):
    return subprocess.run([sys.executable, "-m", "moot_cli", *map(str, args)], capture_output=True, encoding="utf-8")


def test_the_command_compares_two_models_and_fails_the_worse_one(configured, tmp_path):
    sometimes = itertools.cycle(["right", "wrong \x1b[31m<b>"])
    configured.script = lambda request: Reply(
        "right" if "sonnet" in request.model or last_message(request) == "0" else next(sometimes)
    )
    cases = [{"name": f"案例 {number}", "messages": number, "expect": {"says": "right"}} for number in range(6)]
    folder, xml = team_with(tmp_path, cases=json.dumps({"cases": cases})), tmp_path / "out/junit.xml"
    options = ["--model=haiku", "--against-model=sonnet", "--repeat=2", "--jobs=1", "--min-pass=0.5", f"--junit={xml}"]

    done = moot("eval", folder, *options)
    assert (done.returncode, done.stderr) == (1, "error: it is worse than workshop sonnet by more than chance\n")
    assert re.search(r"Pass rate \(95% interval\) +58.3% \(24% to 86%\) +100.0% \(61% to 100%\)", done.stdout)
    assert "That is more than chance (sign test, p = 0.031)." in done.stdout
    suite = ElementTree.parse(xml).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["7", "6", "0"]
    assert suite.find("testcase[@name='案例 1']/failure").get("message") == '1 of 2 passed: it does not say "right"'


def test_the_manuals_example_passes_from_the_command_line(configured, tmp_path):
    page = (Path(__file__).parents[3] / "docs/evals.md").read_text(encoding="utf-8")
    cases, checks = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("yaml", "python"))

    def helper(request):
        if is_judge(request):
            return Reply('{"holds": true}')
        return Reply("It has shipped.") if request.tool_results else tool_calls(("order_status", {"order_id": "A100"}))

    configured.script = helper
    done = moot("eval", team_with(tmp_path, EXAMPLES / "helpdesk", orders=cases, checks=checks), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["passed"], report["judge"]) == (0, "", True, "claude-sonnet-5-6")
