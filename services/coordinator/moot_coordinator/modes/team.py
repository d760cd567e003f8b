"""A leader answers the user and its own mail. The sub-agents that it hires go on working between its turns."""

from moot_agents.runs.loop import converse
from moot_agents.runs.run import Run
from moot_log.decisions.closing import Ending


async def answer(run: Run) -> Ending:
    return await converse(run, run.team.spec.limits.max_turns)
