"""What an answer fails of the things that a case expects, less its Python checks and rubrics."""

import json
import re
from collections.abc import Iterator
from typing import Any

from moot_agents.authoring.cases import ANY, Case, Expect
from moot_backtest.evals.matching import has, says
from moot_backtest.evals.talking import Exchange
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_search.language import detect_language


def faults(case: Case, done: Exchange) -> Iterator[str]:
    """What fails any case. An input that a model got wrong is no fault, since it is told and may correct it."""
    result = done.result
    may_fail = {*case.may_fail, *(each.tool for each in (*case.results, *case.recorded) if each.error)}
    if result.reason != "completed" and not (result.question and not result.reason):
        errors = [f" ({each.code}: {each.detail or each.message})" for each in done.events if isinstance(each, e.Error)]
        yield f"the turn ended with {result.reason}{''.join(errors)}" if result.reason else "no turn answered it"
    for event in done.events:
        match event:
            case e.ToolError(code="failed" | "timeout" | "unknown") if event.tool_name not in may_fail:
                yield f"{event.tool_name} failed: {event.message}"
            case e.AgentComplete(status="error" | "timeout") if event.agent_name not in may_fail:
                yield f"{event.agent_name} ended with {event.status}"
            case e.TaskEnd(status="error" | "timeout"):
                yield f"a sub-agent's task ended with {event.status}"
            case e.GuardChecked(verdict="crashed"):
                yield f"the guard {event.guard} crashed: {event.detail}"
            case e.ServiceUnavailable() if event.service.partition(":")[2] not in may_fail:
                yield f"the block {event.service.partition(':')[2]} failed"


def unmet(expect: Expect, done: Exchange, state: Json, memory: Json) -> Iterator[str]:
    yield from _of_words(expect, done.result.text)
    yield from _of_calls(expect, done)
    values = {"output": done.result.output, "state": state, "remembers": memory}
    for key, value in values.items():
        if key in expect.model_fields_set and not has(value, wanted := getattr(expect, key)):
            yield f"{key}: {_shown(wanted)} is not in {_shown(value)}"
    if expect.max_usd is not None and done.cost_usd > expect.max_usd:
        yield f"it cost US${done.cost_usd:.4f}, over {expect.max_usd:g}"
    if expect.max_time is not None and done.seconds > expect.max_time:
        yield f"it took {done.seconds:.1f} s, over {expect.max_time:g}"


def _of_words(expect: Expect, text: str) -> Iterator[str]:
    for choices in expect.says:
        if not any(says(text, each) for each in choices):
            yield f"it does not say {' or '.join(map(_shown, choices))}"
    yield from (f"it says {_shown(each)}" for each in expect.never_says if says(text, each))
    yield from (f"it does not match {each}" for each in expect.matches if not re.search(each, text))
    yield from (f"it says {_shown(found[0])}" for each in expect.never_matches if (found := re.search(each, text)))
    if expect.language and (language := detect_language(text) if text.strip() else "no language") != expect.language:
        yield f"it is in {language}, not {expect.language}"


def _of_calls(expect: Expect, done: Exchange) -> Iterator[str]:
    for use in expect.tools:
        if not (inputs := [each.input for each in done.calls if each.tool_name == use.name]):
            yield f"{use.name} was not called"
        elif not any(has(each, use.input) for each in inputs):
            yield f"{use.name} was not given {_shown(use.input)}, but {_shown(inputs[-1])}"
    yield from (f"{name} was not called" for name in expect.agents if name not in done.agents)
    for called, barred in (([each.tool_name for each in done.calls], expect.no_tools), (done.agents, expect.no_agents)):
        yield from (f"{name} was called" for name in dict.fromkeys(called) if name in barred or ANY in barred)


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 500 else f"{text[:500]}…"
