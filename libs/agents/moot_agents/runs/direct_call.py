"""Running one tool with no model: as a form, or from the command line."""

import contextlib
import json
from typing import Any

from moot_agents.models.loose_json import find_object
from moot_agents.phrases import phrase
from moot_agents.team_code.calls import TeamCode, TeamCodes
from moot_agents.team_code.process import Died
from moot_agents.teams.team import Team
from moot_agents.tools.context import Runtime, ToolContext, fields_of
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.execution import TimedOut, report_crash
from moot_agents.tools.guards import Guard, Verdict
from moot_bus.errors import MootError, Refused
from moot_contracts.base import Json, new_id, now
from moot_contracts.events import AppContext, GuardChecked
from moot_log.history import form_text


async def run_directly(
    team: Team,
    tool: Tool,
    given: Json,
    runtime: Runtime,
    user_id: str,
    conversation_id: str,
    language: str,
    codes: TeamCodes | None = None,
    app: AppContext | None = None,
    by: str | None = None,
) -> Any:
    """The result, as a JSON value. Raises MootError. Without `codes`, the team's process lasts for this call."""
    if codes is None:
        async with contextlib.aclosing(TeamCodes()) as own:
            return await run_directly(team, tool, given, runtime, user_id, conversation_id, language, own, app, by)
    code = codes.of(team.source)
    context = ToolContext(
        user_id=user_id,
        conversation_id=conversation_id,
        idempotency_key=new_id("call"),
        team=team.name,
        agent=tool.name,
        language=language,
        now=now().astimezone(team.zone),
        firm=team.firm,
        sections=team.sections,
        runtime=runtime,
        by=by,
        **fields_of(app or AppContext()),
    )
    try:
        if problem := await code.input_problem(tool, given):
            raise Refused("invalid_input", f"the input of {tool.name} is invalid: {problem}")
        if conversation_id:
            given = await _guarded(team, code, tool, given, context)
        result = await code.run(tool, given, context)
    except (ToolFailed, TimedOut) as error:
        raise Refused("tool_failed", _failure(tool, error, error)) from error
    except MootError:
        raise
    except Exception as error:
        cause = error if isinstance(error, Died) else report_crash(f"the tool {tool.name}", error)
        raise Refused("tool_crashed", _failure(tool, error, cause)) from error
    return json.loads(result.text) if result.is_json else result.text


def _failure(tool: Tool, error: Exception, cause: object) -> str:
    is_unknown = isinstance(error, TimedOut | Died) and not tool.idempotent
    return f"{tool.name} failed: {cause}" + " It may have had its effect all the same." * is_unknown


async def _guarded(team: Team, code: TeamCode, tool: Tool, given: Json, context: ToolContext) -> Json:
    """The input as the guards leave it. They come first, since the tool may save it where a model reads."""

    async def ask(guard: Guard, *subject: Any) -> Verdict:
        verdict = await code.judge(guard, context, *subject)
        event = GuardChecked(guard=guard.name, kind=guard.kind, verdict=verdict.name, detail=verdict.text)
        await context.runtime.write(lambda draft: draft.add(event))
        if verdict.name == "approval":
            raise Refused("blocked", phrase("form_needs_approval", context.language))
        if verdict.blocks:
            raise Refused("blocked", (verdict.name == "blocked" and verdict.text) or blocked)
        return verdict

    blocked = phrase("blocked", context.language)
    for guard in team.guards_of("input", team.lead.name):
        if (verdict := await ask(guard, form_text(tool.name, given))).name == "replaced":
            replacement = (find_object(verdict.text or "") or {}).get("input")
            if not isinstance(replacement, dict) or await code.input_problem(tool, given := replacement):
                raise Refused("blocked", blocked)
    holders = [team.lead.name, *(name for name, agent in team.agents.items() if tool.name in agent.tools)]
    for guard in dict.fromkeys(each for name in holders for each in team.guards_of("tool", name)):
        await ask(guard, tool.name, given)
    return given
