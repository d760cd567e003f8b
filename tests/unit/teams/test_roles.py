import textwrap

from moot_agents.authoring.documents import check_team
from moot_agents.modes.crew.roles import as_markdown, granted_tools, read_role
from moot_agents.modes.crew.spec import LeaderAndCrew
from moot_contracts.events import UserMessage
from moot_log.crew_fold import envelope
from tests.support.manual import example, read
from tests.support.team_files import write_team


def crew_with(tmp_path, role):
    folder = write_team(
        tmp_path / "crew", "orchestration:\n" + textwrap.indent(read("examples/modes/team.yaml"), "  "), ["leader"]
    )
    (folder / "roles").mkdir()
    (folder / "roles/hand.md").write_text(textwrap.dedent(role), encoding="utf-8")
    team, findings = check_team(folder)
    assert findings.all == []
    return team, team.roles["hand"]


def test_the_pages_team_loads_with_the_pages_role_and_its_numbers_are_the_defaults(tmp_path):
    team, role = crew_with(tmp_path, example("crew.md", "markdown"))
    assert granted_tools(team, role) == ["read_file", "write_file"]
    assert team.orchestration == LeaderAndCrew(type="team", lead="leader", tools=team.orchestration.tools)


def test_mail_names_its_sender_and_escapes_what_they_wrote():
    sender = {"sender_id": "ada", "display_name": "Ada", "role_id": "engineer"}
    mail = UserMessage(message_id="mail_1f", content="Is a < b?", mail_type="question", **sender)
    assert envelope(mail) == (
        '<mail sender="ada" name="Ada" role="engineer" type="question" id="mail_1f">'
        "<content>Is a &lt; b?</content></mail>"
    )


def test_a_role_that_is_barred_from_part_of_a_tool_gets_none_of_it(tmp_path):
    role = "---\ndescription: Works.\ntools: read_file, run_command\ndisallowedTools: run_command(rm:*)\n---\nWork."
    assert granted_tools(*crew_with(tmp_path, role)) == ["read_file"]


def test_a_roles_spec_is_in_its_prompt_once_also_after_it_is_copied(tmp_path):
    _, role = crew_with(tmp_path, "---\ndescription: Works.\nspec: {rules: [Never delete a file.]}\n---\nWork.")
    (copy := tmp_path / "hand.md").write_text(as_markdown(role), encoding="utf-8")
    assert (read_role(copy), role.prompt.count("Never delete a file."), role.prompt[-5:]) == (role, 1, "Work.")
