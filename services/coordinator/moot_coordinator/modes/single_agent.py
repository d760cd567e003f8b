"""One agent answers the user, with its tools."""

from moot_agents.runs.loop import converse
from moot_agents.runs.run import Run
from moot_log.decisions.closing import Ending


async def answer(run: Run) -> Ending:
    return await converse(run, run.team.spec.limits.max_turns, markers=["FINAL_ANSWER"])
