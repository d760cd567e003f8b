"""`@tool`, a typed function that an agent may call, and `@without_model`, its answer when no model can be reached."""

import contextvars
import inspect
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol, overload

from pydantic import TypeAdapter, ValidationError

from moot_agents.tools.context import ToolContext
from moot_agents.tools.signature import Signature, hint_of, read_signature
from moot_contracts.base import Json
from moot_contracts.events import Approver

Function = Callable[..., Any]

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


in_flow_code = contextvars.ContextVar("in_flow_code", default=False)


class ToolFailed(Exception):
    """Raise it to tell the model, in these words, why the call did not work. It had no effect."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    function: Function
    concurrency_safe: bool = False
    """It may run beside other such calls."""
    idempotent: bool = False
    """Running it again with the same `ctx.idempotency_key` has no further effect, so it is retried after a crash."""
    needs_approval: Approver | None = None
    approval_timeout_s: float = 3 * 24 * 3600
    timeout_s: float = 30
    offered: Callable[[Any], bool] | None = None
    """Whether agents get it at all, for a tool that needs a setting.

    It is given the section of team.yaml that its parameter is named after, or else `firm`.
    """
    approver: Callable[[ToolContext], Awaitable[Approver | None]] | None = None
    """For a built-in tool that needs approval only under some conditions."""
    max_calls: int | None = None
    """By one agent in one run. Further calls are refused."""
    when_to_use: str | None = None
    """This and the next two go into a prompt that is written from a spec."""
    caveats: str | None = None
    priority: Literal["high", "medium", "low"] | None = None
    for_model: Callable[[Any], Any] | None = None
    """From the result to what a model is sent in its place. Every other caller gets the result itself."""
    from_plugin: bool = field(default=False, kw_only=True)
    sandbox_safe: bool | None = field(default=None, kw_only=True)
    """It changes nothing but through its `ctx`, so a sandbox fork runs it. By default only Moot's own tools are."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The function itself, for a team's own code and tests."""
        if in_flow_code.get():
            raise ToolFailed(
                f"called like this, {self.name} would run again at each step: use `await ctx.tool({self.name}, ...)`"
            )
        context = next((each for each in (*args, *kwargs.values()) if isinstance(each, ToolContext)), None)
        if context and (elsewhere := context.runtime.elsewhere(self)):
            given = inspect.signature(self.function).bind(*args, **kwargs).arguments
            whole = self._signature.whole
            return elsewhere(given[whole] if whole else {k: v for k, v in given.items() if v is not context})
        return self.function(*args, **kwargs)

    @property
    def is_builtin(self) -> bool:
        """Moot's own or a plug-in's, rather than a team's."""
        return self.from_plugin or self.function.__module__.startswith("moot_agents.")

    @property
    def is_sandbox_safe(self) -> bool:
        return self.is_builtin and not self.from_plugin if self.sandbox_safe is None else self.sandbox_safe

    @property
    def takes_context(self) -> bool:
        return self._signature.context is not None

    @cached_property
    def input_schema(self) -> Json:
        schema = self._signature.model.model_json_schema()
        schema.pop("title", None)
        for each in schema.get("properties", {}).values():
            each.pop("title", None)
        return schema

    def arguments(self, given: Json) -> Json:
        """The function's keyword arguments, less the context. Raises ValidationError."""
        signature = self._signature
        values = signature.model.model_validate(given)
        if signature.whole:
            return {signature.whole: values}
        return {each.alias or name: getattr(values, name) for name, each in signature.model.model_fields.items()}

    def validated(self, given: Json) -> Json:
        """The input with the types and defaults that the function will get. Raises ValidationError."""
        return self._signature.model.model_validate(given).model_dump(by_alias=True)

    def bind(self, arguments: Json, context: ToolContext) -> Callable[[], Any]:
        wanted = {self._signature.context: context} if self._signature.context else {}
        return lambda: self(**arguments, **wanted)

    def short_form(self, output: str) -> Any:
        """What `for_model` makes of a result. It starts from the text, since that is all that a backtest has."""
        assert self.for_model
        first = next(iter(inspect.signature(self.for_model).parameters.values()))
        wanted = hint_of(self.for_model, first.annotation) if inspect.isroutine(self.for_model) else Any
        try:
            result = output if wanted is str else TypeAdapter(wanted).validate_json(output)
        except ValidationError:
            result = TypeAdapter(wanted).validate_python(output)
        return self.for_model(result)

    @cached_property
    def _signature(self) -> Signature:
        return read_signature(self.name, self.function)


@overload
def tool(function: Function, /) -> Tool: ...
@overload
def tool(
    *,
    name: str | None = None,
    concurrency_safe: bool = False,
    idempotent: bool = False,
    needs_approval: Approver | None = None,
    approval_timeout_s: float = ...,
    timeout_s: float = 30,
    offered: Callable[[Any], bool] | None = None,
    max_calls: int | None = None,
    when_to_use: str | None = None,
    caveats: str | None = None,
    priority: Literal["high", "medium", "low"] | None = None,
    approver: Callable[[ToolContext], Awaitable[Approver | None]] | None = None,
    for_model: Callable[[Any], Any] | None = None,
    sandbox_safe: bool | None = None,
) -> Callable[[Function], Tool]: ...
def tool(function: Function | None = None, /, *, name: str | None = None, **options: Any) -> Any:
    """Make a function a tool. Its docstring and type hints are what the model is told; see `Tool` for the options."""

    def define(function: Function) -> Tool:
        made = Tool(name or function.__name__, inspect.getdoc(function) or "", function, **options)
        if not TOOL_NAME.fullmatch(made.name):
            raise ValueError(f"{made.name!r} cannot name a tool: use up to 64 ASCII letters, digits, '-' and '_'")
        if made.needs_approval not in (None, False, "user", "operator"):
            raise ValueError(f'needs_approval of {made.name} must be "user" or "operator"')
        if min(made.timeout_s, made.approval_timeout_s) <= 0:
            raise ValueError(f"the timeouts of {made.name} must be above zero")
        if made.priority not in (None, "high", "medium", "low"):
            raise ValueError(f'priority of {made.name} must be "high", "medium" or "low"')
        if made.max_calls is not None and made.max_calls < 1:
            raise ValueError(f"max_calls of {made.name} must be at least 1")
        if made.for_model is not None and not callable(made.for_model):
            raise ValueError(f"for_model of {made.name} must be a function of its result")
        return made

    return define(function) if function else define


@dataclass(frozen=True)
class Lifecycle:
    when: Literal["start", "stop"]
    function: Callable[[], Any]

    def __post_init__(self) -> None:
        if inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function):
            raise TypeError(f"an @on_{self.when} function must not yield: open in @on_start, and close in @on_stop")
        if any(each.default is each.empty for each in inspect.signature(self.function).parameters.values()):
            raise TypeError(f"an @on_{self.when} function takes no arguments")

    def __call__(self) -> Any:
        return self.function()


def on_start(function: Callable[[], Any]) -> Lifecycle:
    """Run a function, plain or async, in each process of the team's before its first call: to open a pool, say."""
    return Lifecycle("start", function)


def on_stop(function: Callable[[], Any]) -> Lifecycle:
    """Run a function when a process of the team's is stopped in good order. After a crash it is not run."""
    return Lifecycle("stop", function)


class Desk(Protocol):
    """What such a function works with. Its calls are steps: after a crash they return what was recorded."""

    task: str
    """What the user wrote, or the task that the agent was given."""
    language: str
    firm: Any
    sections: Mapping[str, Any]
    """What plug-ins add to team.yaml, by key."""
    user_id: str
    """This and the next three are as in a `ToolContext`."""
    metadata: Mapping[str, Any]
    claims: Mapping[str, Any]
    client_metadata: Mapping[str, Any]

    @property
    def context(self) -> dict[str, str]:
        """The context blocks that a model would have, by kind."""

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """Run one of the team's tools. JSON is parsed. Raises ToolFailed."""

    async def ask(self, agent: str, task: str) -> str:
        """Hand a task to another agent's function. Raises ToolFailed."""

    def report(self, state: Json) -> None:
        """Record a `state_update` with the answer."""


Answer = Callable[[Desk], Awaitable[str]]


@dataclass(frozen=True)
class Reference:
    agents: tuple[str, ...]
    answer: Answer


def without_model(*agents: str) -> Callable[[Answer], Reference]:
    """Declare an async function as these agents' answer."""
    return lambda answer: Reference(agents, answer)


def graph_state(task: str) -> Json:
    """For a function that stands in for a graph's agent: the state that its node was given, from `desk.task`."""
    return dict(json.loads(task.split("\n")[-2]))
