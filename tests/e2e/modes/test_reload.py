import pytest

from tests.support.mode_script import Script, calls
from tests.support.stack import wait_until
from tests.support.team_files import write_team

PIPELINE = """
orchestration:
  type: multi_agent_workflow
  stages:
    - {name: write, agent: author}
"""
RELEASING = "    - {name: release, agent: publisher}\n"
TOOLS = '''
from moot_agents import tool

@tool(needs_approval="operator")
def publish() -> str:
    """Publish."""
    return "published"
'''


@pytest.mark.timeout(400)
@pytest.mark.parametrize("crash", [False, pytest.param(True, marks=pytest.mark.chaos)])
def test_good_edits_are_taken_up_and_a_paused_turn_is_told_what_changed(new_stack, model, tmp_path, crash):
    """One story, because each step restarts workers."""
    agents = {"author": "", "publisher": "tools: [publish]"}
    losing = write_team(tmp_path / "losing", PIPELINE + RELEASING, agents, TOOLS)
    keeping = write_team(tmp_path / "keeping", PIPELINE + RELEASING, agents, TOOLS)
    said = Script(model, author="A draft.", publisher=lambda asked: "Out." if asked.tool_results else calls("publish"))
    stack = new_stack(model, teams=[tmp_path], args=["--reload"], env={"MOOT_STOP_GRACE": 0.1})
    chats = {team: stack.chat(team) for team in ("losing", "keeping")}
    sent = {team: chat.send("Write and publish") for team, chat in chats.items()}
    asked = {team: chat.wait_for("approval_requested") for team, chat in chats.items()}

    (losing / "team.yaml").write_text(PIPELINE + RELEASING.replace("publisher", "publishr"))
    wait_until(lambda: "Not reloaded" in stack.logs(), "the broken edit to be reported", 100)
    assert "team.yaml:6: there is no agent named publishr: did you mean publisher?" in stack.logs()
    if crash:
        stack.kill("coordinator")
        stack.wait_until_up("coordinator")
    stack.chat("losing").send("The last good version still runs")
    wait_until(lambda: said.order.count("publisher") == 3, "the last good version to run")

    (keeping / "agents/author.md").write_text("You are author. Be brief.")
    (losing / "team.yaml").write_text(PIPELINE)
    wait_until(lambda: "Reloaded" in stack.logs(), "the reload", 200)
    for team, chat in chats.items():
        stack.call("POST", f"{chat.path}/decisions/{asked[team]['decisionId']}", json={"approved": True})
    lost, kept = (chat.answer(sent[team]) for team, chat in chats.items())
    (error,) = lost.of("error")
    assert (error["code"], error["detail"]) == ("release_changed", "the team no longer has the stage release")
    assert lost.of("tool_start") == []
    assert (kept.text, len(kept.of("tool_complete")), said.order.count("author")) == ("Out.", 1, 3)

    assert stack.chat("losing").ask("Write").text == "A draft."
    stack.chat("keeping").send("Write")
    wait_until(lambda: said.sent("author")[-1].system.endswith("Be brief."), "the edited prompt")
