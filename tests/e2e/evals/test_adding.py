"""A real turn becomes a case, and that case sends a model what the turn did."""

import json
import stat

import pytest
import yaml

from moot_backtest.evals import EvalPlan, Subject, evaluate
from tests.support.consulting.office import TEAM, agent_of
from tests.support.consulting.scenarios import FACTS, INTRODUCTION
from tests.support.consulting.stand_in import consultant
from tests.support.evals import is_judge, outcomes, team_with
from tests.support.model_server import Reply
from tests.support.workshop import calls, last_request, script


def as_read(request):
    """Without ids, thinking and the marks of the cache."""
    kept = ("type", "text", "name", "input", "content", "is_error")
    parts = (each for each in request.prompt if each.role in ("user", "assistant") and "thinking" not in each.block)
    return [(each.role, {key: each.block[key] for key in kept if key in each.block}) for each in parts]


def judging(script):
    return lambda request: Reply('{"holds": true}') if is_judge(request) else script(request)


async def test_a_case_has_the_history_and_the_tool_results_of_its_turn(stack, configured, tmp_path):
    chat, folder = stack.chat("workshop"), team_with(tmp_path)
    script(stack.model, lead=[calls("look 010", text="Looking."), calls("explode"), "　Seen:\n  - it"])
    chat.ask("1e3")
    script(stack.model, lead=[calls("act twice"), "Acted."])
    turn = chat.ask("yes: act\u00a0now # 請\n\n\ttwice")
    sent = last_request(stack.model)
    chat.ask("later")
    rating = {"turnId": turn.end["turnId"], "rating": "down", "comment": "Too curt."}
    stack.call("POST", f"{chat.path}/feedback", token=chat.token, json=rating)

    added = stack.moot_json("eval", "add", chat.id, "--turn=2", f"--to={folder}")
    file = folder / "evals" / f"{chat.id}-turn-2.yaml"
    assert (added["file"], stat.S_IMODE(file.stat().st_mode)) == (str(file), 0o600)
    assert file.read_text().startswith("# PERSONAL DATA")
    assert stack.call("GET", f"{chat.path}/turns/{turn.end['turnId']}/case")["text"] == file.read_text()

    configured.script = judging(stack.model.script)
    report = await evaluate(EvalPlan(Subject(folder)))
    assert (report.passed, report.personal_data, [*tmp_path.glob("*.effects")]) == (True, True, [])
    assert as_read(last_request(configured)) == as_read(sent)
    assert "rated this answer down, saying: Too curt." in configured.calls[-1].request.last_user_text


async def test_a_case_has_the_memory_of_its_time(stack, configured, tmp_path):
    stack.model.script = consultant
    (first := stack.chat()).ask(INTRODUCTION)
    (chat := stack.chat(user=first.user)).ask("你好")
    stack.call("POST", f"{chat.path}/actions/assess_eligibility", token=chat.token, json={"age": 30})
    chat.ask(FACTS)

    text = stack.call("GET", f"{chat.path}/turns/1/case")["text"]
    remembered = {each["key"]: each["value"] for each in yaml.safe_load(text)["cases"][0]["memory"]}
    assert remembered == {"age": 29, "bachelor_university": "浙江大学"}

    folder = team_with(tmp_path, TEAM, first=text, second=stack.call("GET", f"{chat.path}/turns/2/case")["text"])
    configured.script = judging(consultant)
    report = await evaluate(EvalPlan(Subject(folder), only=["first: ", "second: "], at_once=1))
    assert [*outcomes(report.subject).values()] == [("passed",)] * 2
    leads = [
        json.dumps(as_read(x.request), ensure_ascii=False)
        for x in configured.calls
        if agent_of(x.request) == "coordinator"
    ]
    assert ("age: 29" in leads[0], "age: 30" in leads[0], "age: 30" in leads[1]) == (True, False, True)


@pytest.mark.parametrize(("turn", "status", "cause"), [("3", 404, "1 to 2"), ("2", 409, "choose turn 1")])
def test_a_turn_that_makes_no_case_is_refused_with_the_cause(stack, turn, status, cause):
    (chat := stack.chat("flows")).ask("greet")
    chat.ask("Ann")
    refused = stack.request("GET", f"{chat.path}/turns/{turn}/case")
    assert (refused.status_code, cause in refused.text) == (status, True)
    assert stack.request("GET", f"{chat.path}/turns/1/case", token=chat.token).status_code == 403
