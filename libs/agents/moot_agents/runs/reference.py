"""Answering with no model, through the function that the team declares. It runs as the same steps."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from moot_agents.phrases import file_names, phrase
from moot_agents.runs.delegation import delegate
from moot_agents.runs.guarding import guard_text, output_guards
from moot_agents.runs.model_step import NoModel
from moot_agents.runs.run import Run
from moot_agents.runs.streaming import say, say_once
from moot_agents.runs.tool_step import call_tool
from moot_agents.runs.underway import Underway
from moot_agents.team_code.calls import CODE_FAILED
from moot_agents.team_code.process import Callbacks, Job
from moot_agents.tools.context import fields_of
from moot_agents.tools.definition import ToolFailed
from moot_agents.tools.execution import as_text
from moot_contracts.base import Json
from moot_contracts.events import MessageScheduled, StateUpdate, ToolError
from moot_log.decisions.closing import Ending
from moot_log.fold import fingerprint
from moot_log.history import latest_context
from moot_log.state import Call


async def answer_without_model(run: Run, cause: NoModel) -> Ending:
    """Or with an error, if the team has no such function."""
    if _is_reminder(run):
        run.later(lambda draft: say(draft, run, run.task, "reference"))
        return Ending(source="reference", output=run.task)
    has_files = run.speaks and acknowledge_files(run)
    if run.agent.name not in run.team.references:
        return run.failure(cause.code, cause.detail)
    if has_files and not run.task.strip():
        run.later(lambda draft: say(draft, run, reference_label(run), "reference"))
        return Ending(source="reference")
    await run.flush()
    try:
        with Underway() as underway:
            text = await run.code.supervisor.run(_job(run, underway))
    except CODE_FAILED as error:
        return run.failure("internal_error" if cause.code == "no_model" else cause.code, str(error))
    text = (await guard_text(run, output_guards(run), text)).text
    if run.speaks:
        label = reference_label(run)
        run.later(lambda draft: say(draft, run, f"{text.strip()}\n\n{label}".strip(), "reference"))
    return Ending(source="reference", output=text)


def _is_reminder(run: Run) -> bool:
    """One is worded for the user already, and is no question to look up."""
    state = run.conversation.state
    if run.state.start or not (state.turn and state.turn.messages):
        return False
    waits = [state.waits.get(each.message_id) for each in state.turn.messages]
    return all(wait and isinstance(wait.start, MessageScheduled) and wait.start.consent for wait in waits)


def acknowledge_files(run: Run) -> bool:
    """Tell the user that the files of this turn came and were not read. False if it has none."""
    turn = run.conversation.state.turn
    names = [file.name for message in (turn.messages if turn else ()) for file in message.attachments]
    if names:
        note = phrase("file_not_read", run.language, names=file_names(names))
        run.later(lambda draft: say_once(draft, run, note, "reference"))
    return bool(names)


def _job(run: Run, underway: Underway) -> Job:
    def callbacks() -> Callbacks:
        desk = RunDesk(run, underway)

        async def report(state: Json) -> None:
            desk.report(state)

        return {"call": lambda tool, given: desk.call(tool, **given), "ask": desk.ask, "report": report}

    fields: Json = {"task": run.task, "language": run.language, "context": RunDesk(run).context}
    fields |= {"user_id": run.conversation.state.user_id, **fields_of(run.conversation.state.context)}
    return Job("answer_of", (run.agent.name, fields), callbacks=callbacks, directs=True)


def reference_label(run: Run) -> str:
    return phrase("reference_model_down" if run.workplace.outside.has_model(run) else "reference_no_key", run.language)


class RunDesk:
    """The `Desk` of a run, on the worker's side."""

    def __init__(self, run: Run, underway: Underway | None = None) -> None:
        self._run, self._underway = run, underway or Underway()
        self._asked: Counter[str] = Counter()
        self.task, self.language, self.firm = run.task, run.language, run.team.firm
        self.sections: Mapping[str, Any] = run.team.sections

    @property
    def context(self) -> dict[str, str]:
        return latest_context(self._run.conversation.state.history_of(self._run.state))

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        run, given = self._run, json.loads(as_text(arguments))
        if tool not in run.team.tools:
            raise ToolFailed(f"there is no tool named {tool}")
        call = Call(self._key(tool, given), tool, given)
        outcome = await self._underway.join(call.id, lambda: call_tool(run, run.team.tools[tool], call))
        if isinstance(outcome, ToolError):
            raise ToolFailed(outcome.message)
        text = (
            (await run.workplace.log.blobs.get(outcome.output_blob)).decode() if outcome.output_blob else outcome.output
        )
        try:
            return json.loads(text)
        except ValueError:
            return text

    async def ask(self, agent: str, task: str) -> str:
        if agent not in self._run.team.agents:
            raise ToolFailed(f"there is no agent named {agent}")
        key = self._key(agent, {"task": task})
        asking = partial(delegate, self._run, key, self._run.team.agents[agent], task, source="reference")
        outcome = await self._underway.join(key, asking)
        if outcome.status != "completed":
            raise ToolFailed(f"{agent} gave no answer: {outcome.detail or outcome.status}")
        return outcome.output

    def report(self, state: Json) -> None:
        run = self._run
        public = run.team.spec.state.public if run.team.spec.state else None
        run.later(lambda draft: draft.add(StateUpdate(state=state, public_fields=public), run_id=run.id))

    def _key(self, name: str, given: Json) -> str:
        """The same when the function is run again, whatever order its calls come in."""
        mark = fingerprint(f"{self._run.id} {name}", given)
        self._asked[mark] += 1
        return f"ref_{mark}_{self._asked[mark]}"
