"""The model that judges rubrics. It is a team of one in the sandbox, so it has every provider, retry and cap."""

import json
from collections.abc import Sequence
from pathlib import Path

from moot_agents.authoring.cases import Message
from moot_agents.loading import load_team
from moot_agents.models.loose_json import find_object
from moot_agents.modes.task_text import joined, tagged
from moot_agents.teams.team import Team
from moot_agents.teams.wording import prompt
from moot_backtest.evals.talking import Exchange, Undecided, begin, exchange
from moot_contracts import events as e
from moot_contracts.base import new_id
from moot_log.log import Log

NAME = "moot-eval-judge"
_TRIES = 2


def judge_team(model: str, folder: Path) -> Team:
    spec = {"name": NAME, "orchestration": {"type": "single_agent"}, "context": [], "limits": {"max_budget_usd": 5}}
    (folder / "agents").mkdir()
    (folder / "team.yaml").write_text(json.dumps(spec))
    agent = f"---\nname: judge\nmodel: {json.dumps(model)}\nmaxTokens: 2048\n---\n{prompt('judge', __package__)}"
    (folder / "agents/judge.md").write_text(agent, encoding="utf-8")
    return load_team(folder)


async def objection(log: Log, rubric: str, said: Sequence[tuple[str, str]], done: Exchange) -> str | None:
    """Why the last answer misses the rubric, if it does. `said` has roles and texts. Raises Undecided."""
    *earlier, last = (tagged("message", text, role) for role, text in said)
    calls = tagged("context", [{each.tool_name: each.input} for each in done.calls], "tools_called")
    task = Message.model_construct(say=joined(*earlier, calls, last, tagged("condition", rubric)))
    for _ in range(_TRIES):
        key, position = await begin(log, [e.ConversationCreated(user_id=new_id("user"), team=NAME)])
        judged = await exchange(log, key, position, task)
        assert judged
        if outage := judged.outage():
            raise Undecided(f"the judge could not answer: {outage}")
        verdict = find_object(judged.result.text) or {}
        if judged.result.reason == "completed" and isinstance(verdict.get("holds"), bool):
            return None if verdict["holds"] else f"the judge found: {verdict.get('reason') or 'it misses the rubric'}"
        reply = judged.result.text or judged.result.reason
    raise Undecided(f"the judge gave no verdict, but {reply!r:.200}")
