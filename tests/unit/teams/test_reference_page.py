import re
import textwrap
from types import SimpleNamespace

import pytest
import yaml

from moot_agents import Blocked, NeedsApproval, ToolFailed
from moot_agents.authoring.documents import check_team
from moot_agents.builtin import builtin_tools
from moot_agents.teams.agent_files import Agent
from moot_agents.teams.spec import TeamSpec
from tests.support.manual import DOCS, example, read
from tests.support.team_files import write_team

PAGE = read("teams.md")
MODES = sorted({file.stem for file in DOCS.glob("examples/modes/*.yaml")} - {"team"})
PROSE = [
    (written, meaning)
    for examples, meaning in re.findall(
        r"^\| (`.*`) \| (.*) \|$", PAGE.partition("| Written |")[2].split("\n\n")[0], re.M
    )
    for written in re.findall("`(.*?)`", examples)
]


@pytest.mark.parametrize("mode", MODES)
def test_each_modes_example_loads_cleanly_with_the_example_agent(tmp_path, mode):
    block = read(f"examples/modes/{mode}.yaml")
    agents = ["writer", "reviewer"] if "reviewer" in str(yaml.safe_load(block)) else ["writer"]
    folder = write_team(tmp_path / "team", f"orchestration:\n{textwrap.indent(block, '  ')}", agents)
    (folder / "agents/writer.md").write_text(read("examples/agent.md"))
    team, findings = check_team(folder)
    assert findings.of("error") + findings.of("warning") == []
    assert (team.orchestration.type, len(MODES)) == (mode, 6)


def test_the_pages_servers_and_schedule_are_valid():
    assert [*TeamSpec(name="a", **yaml.safe_load(example("flows.md", "cron:"))).schedules] == ["digest"]
    servers = yaml.safe_load(example("teams.md", "mcp_servers:"))
    assert len(TeamSpec(name="a", **servers).mcp_servers) == 2


def test_every_key_and_every_built_in_tool_is_in_the_manual():
    keys = [*TeamSpec.model_fields, *(field.alias for field in Agent.model_fields.values())]
    assert [key for key in keys if not re.search(rf"`{key}[`.]", read("reference/team-files.md"))] == []
    assert [name for name in builtin_tools() if f"`{name}`" not in PAGE + read("crew.md")] == []


async def test_the_pages_tool_loads_and_works(tmp_path):
    code = example("teams.md", "def refund")
    team, _ = check_team(write_team(tmp_path / "team", "", {"clerk": "tools: refund"}, code))
    refund = team.toolbox(team.lead)["refund"]
    assert (refund.needs_approval, await refund(None, "A1")) == ("operator", "Refunded A1.")
    with pytest.raises(ToolFailed):
        await refund(None, "B1")


async def test_the_pages_client_is_opened_and_closed(tmp_path):
    code = read("examples/tools.py")
    names = check_team(write_team(tmp_path / "team", "", ["clerk"], code))[0].code
    await names["connect"]()
    await names["disconnect"]()
    assert names["clients"]["crm"].closed


async def test_the_examples_headers_are_each_users_own():
    exec(read("examples/tools.py"), names := {})
    names["crm_tokens"]["ann"] = "hers"
    assert await names["crm_headers"](SimpleNamespace(user_id="ann")) == {"Authorization": "Bearer hers"}
    with pytest.raises(ToolFailed):
        await names["crm_headers"](SimpleNamespace(user_id="bob"))


def test_the_pages_guards_and_context_block_do_what_they_say():
    exec(example("teams.md", "@guard") + example("teams.md", "@context_block"), names := {})
    assert names["no_cards"](None, "It is 4242424242424242.") == "It is [card]."
    with pytest.raises(Blocked):
        names["no_promises"](None, "We guarantee it.")
    assert names["large_refunds"](None, "refund", {"usd": 100}) is None
    with pytest.raises(NeedsApproval):
        names["large_refunds"](None, "refund", {"usd": 101})
    assert names["account"](SimpleNamespace(claims={"plan": "gold"})) == "This customer is on the gold plan."


def orchestration_with(written, meaning):
    key, _, text = written.partition(": ")
    if key == "llm_error":
        return {"type": "single_agent", "error_handling": {key: text}}
    if key == "on_fail" or "verdict" in meaning:
        gate = {"condition": "verdict.score >= 7", key: text} if text else {"condition": written}
        stages = [{"name": "outline"}, {"name": "draft"}, {"name": "verdict", "gate": gate}]
        return {"type": "multi_agent_workflow", "stages": stages}
    if "confidence" in meaning:
        return {"type": "autonomous", "human_in_loop": {"trigger": written}}
    return {"type": "multi_agent_conversation", "agents": ["writer"], "termination": [written]}


@pytest.mark.parametrize(("written", "meaning"), PROSE, ids=range(len(PROSE)))
def test_prose_is_understood_as_the_page_says(tmp_path, written, meaning):
    spec = yaml.safe_dump({"orchestration": orchestration_with(written, meaning)})
    team, findings = check_team(write_team(tmp_path / "team", spec, ["writer"]))
    assert (team is None) == meaning.startswith("An error")
    if team:
        (reading,) = (each.message for each in findings.of("reading") if written.split(": ")[-1] in each.message)
        understood = reading.partition(" means ")[2]
        stated = re.findall("`(.*?)`", meaning) or re.findall(r"\d+", meaning) or ["a model judges"]
        assert any(each in understood for each in stated)
        assert ("a model judges" in understood) == ("model judges" in meaning)
