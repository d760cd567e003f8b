"""What loading a team adds for the mode `team`, and the check that keeps the workspace from the public."""

from dataclasses import replace

from moot_agents.builtin.workspace import NAMES as WORKSPACE_TOOLS
from moot_agents.teams.agent_files import Agent
from moot_agents.teams.files import TeamError, Yaml, read_text
from moot_agents.teams.orchestrations.team import LeaderAndCrew
from moot_agents.teams.team import INVOKE, Team
from moot_agents.tools.definition import Tool

RULES = "rules.md"


def with_crew(team: Team, source: Yaml) -> Team:
    """Raises TeamError."""
    if team.spec.public and not team.spec.public_workspace:
        team = _without_workspace(team, source)
    if not isinstance(settings := team.orchestration, LeaderAndCrew):
        return team
    from moot_agents.crew import hiring, leading, questions, roles

    for name in settings.tools:
        if name not in team.tools and name not in WORKSPACE_TOOLS:
            raise source.error(f"there is no tool named {name}", "orchestration", "tools")
    if invoked := [name for name in team.lead.tools if name.startswith(INVOKE)]:
        raise source.error(f"a leader hires from roles, so it cannot have {invoked[0]}", "orchestration")
    found: dict[str, Agent] = {}
    for path in roles.role_files(team.folder / "roles"):
        role = roles.read_role(path, settings.tools)
        if found.setdefault(role.name, role) is not role:
            raise TeamError(path, f"another role is also named {role.name}: rename one of them")
    leaders: tuple[Tool, ...] = (*hiring.TOOLS, *leading.TOOLS)
    lead = team.lead.model_copy(update={"tools": (*(each.name for each in leaders), *team.lead.tools)})
    return replace(
        team,
        agents=team.agents | {lead.name: lead},
        tools=team.tools | {each.name: each for each in (*leaders, *questions.TOOLS)},
        roles=found,
        rules=read_text(team.folder / RULES).strip() if (team.folder / RULES).exists() else "",
    )


def _without_workspace(team: Team, source: Yaml) -> Team:
    ours = {name for name in WORKSPACE_TOOLS if name not in team.tools or _is_builtin(team.tools[name])}
    grantable = team.orchestration.tools if isinstance(team.orchestration, LeaderAndCrew) else ()
    listed = [*team.spec.actions, *grantable, *(name for agent in team.agents.values() for name in agent.tools)]
    if name := next((each for each in listed if each in ours), None):
        fix = "remove the tool or `public`, or say that you mean it with `public_workspace: true`"
        raise source.error(f"anyone could use {name} on this machine through a public team: {fix}", "public")
    return replace(team, tools={name: each for name, each in team.tools.items() if name not in ours})


def _is_builtin(tool: Tool) -> bool:
    return tool.function.__module__.startswith("moot_agents.")
