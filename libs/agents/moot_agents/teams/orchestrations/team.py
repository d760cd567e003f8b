"""`team`: a leader that hires long-lived sub-agents from roles."""

from typing import Literal

from pydantic import Field

from moot_agents.teams.orchestrations.base import Orchestration
from moot_agents.teams.spec import Seconds


class LeaderAndCrew(Orchestration):
    type: Literal["team"]
    tools: list[str] = Field(default_factory=list)
    """All that a role may have."""
    max_agents: int = Field(8, ge=1, le=1000)
    """Sub-agents that have not been closed."""
    max_rounds: int = Field(50, ge=1, le=50)
    """A sub-agent's model calls in a task."""
    max_total_usd: float = Field(10, gt=0)
    """The leader and all sub-agents together, over the whole conversation."""
    question_timeout: Seconds = Field(300, le=86_400)
