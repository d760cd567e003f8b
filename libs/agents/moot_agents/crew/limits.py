"""What a crew may spend."""

from moot_agents.runs.budget import room
from moot_agents.teams.orchestrations.team import LeaderAndCrew
from moot_agents.teams.team import Team
from moot_log.state import State, is_task

_LEADERS_SHARE = 0.1
"""What sub-agents leave of the budget, so that the leader can still tell the user how things stand."""


def rules_of(team: Team) -> LeaderAndCrew:
    """The defaults, for a team that has changed its mode under a running conversation."""
    return team.orchestration if isinstance(team.orchestration, LeaderAndCrew) else LeaderAndCrew(type="team")


def purse(team: Team, state: State, run_id: str) -> tuple[float, float]:
    """What a run's next model call may reserve, and how much of what limits it is only reserved by others."""
    turn = state.turn_of(run_id)
    if turn is None or turn.start is None:
        return 0, 0
    if not (is_task(run_id) or isinstance(team.orchestration, LeaderAndCrew)):
        return room(turn), turn.reserved_usd
    turns = [state.turn, *(state.crew.tasks.values() if state.crew else ())]
    reserved = sum(each.reserved_usd for each in turns if each)
    budget = rules_of(team).max_total_usd
    left = budget - state.cost_usd - reserved
    if is_task(run_id):
        return left - budget * _LEADERS_SHARE, reserved
    return min((left, reserved), (room(turn), turn.reserved_usd))
