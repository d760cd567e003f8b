"""What `orchestration:` may say, for each mode. The coordinator has the modes themselves."""

from moot_agents.teams.orchestrations.autonomous import Autonomous
from moot_agents.teams.orchestrations.base import Orchestration
from moot_agents.teams.orchestrations.conversation import Discussion
from moot_agents.teams.orchestrations.coordinator import Coordinator
from moot_agents.teams.orchestrations.graph import Graph
from moot_agents.teams.orchestrations.single_agent import SingleAgent
from moot_agents.teams.orchestrations.team import LeaderAndCrew
from moot_agents.teams.orchestrations.workflow import Workflow

__all__ = [
    "ORCHESTRATIONS",
    "Autonomous",
    "Coordinator",
    "Discussion",
    "Graph",
    "Orchestration",
    "SingleAgent",
    "Workflow",
]

ORCHESTRATIONS: dict[str, type[Orchestration]] = {
    "coordinator": Coordinator,
    "single_agent": SingleAgent,
    "multi_agent_conversation": Discussion,
    "multi_agent_workflow": Workflow,
    "autonomous": Autonomous,
    "graph": Graph,
    "team": LeaderAndCrew,
}
