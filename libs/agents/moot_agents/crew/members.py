"""A sub-agent as the agent loop runs it."""

from moot_agents.crew import questions
from moot_agents.crew.limits import rules_of
from moot_agents.teams.agent_files import Agent
from moot_agents.teams.cast import whole_tool
from moot_agents.teams.team import Team
from moot_log.state import State


def granted_tools(team: Team, role: Agent) -> list[str]:
    """A role cannot widen what the team allows, wherever its file came from."""
    allowed = set(rules_of(team).tools).intersection(team.tools).difference(map(whole_tool, role.disallowed_tools))
    return [name for name in role.tools if name in allowed]


def member_agent(team: Team, state: State, run_id: str) -> Agent:
    """From its role as that was when it was hired."""
    assert state.crew
    return agent_in(team, Agent.model_validate(state.crew.members[state.agent_of(run_id) or ""].role))


def agent_in(team: Team, role: Agent) -> Agent:
    tools = (*granted_tools(team, role), *(each.name for each in questions.TOOLS))
    prompt = f"{team.rules}\n\n{role.prompt}".strip()
    return role.model_copy(update={"tools": tools, "disallowed_tools": (), "prompt": prompt})
