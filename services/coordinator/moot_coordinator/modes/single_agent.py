"""One agent answers the user, with its tools. Loading has put `execution` into its limits and its agent."""

from moot_agents.runs.loop import converse
from moot_agents.runs.run import Run
from moot_log.decisions.closing import Ending


async def answer(run: Run) -> Ending:
    return await converse(run, run.team.spec.limits.max_turns)
