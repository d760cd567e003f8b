"""`@flow`, and what its function can ask for. Each request is a step, whose outcome is recorded."""

import functools
import inspect
import json
import re
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, overload

from pydantic import BaseModel, TypeAdapter, ValidationError, create_model

from moot_agents.durations import Duration, seconds
from moot_agents.flows.faults import for_user
from moot_agents.flows.journal import StepFailed
from moot_agents.flows.values import as_json, plainly, restored, typed_result
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool, ToolFailed
from moot_contracts.base import Json, explain
from moot_contracts.events import SIGNAL_PATTERN

T = TypeVar("T")


class Steps(Protocol):
    def request(
        self, kind: str, name: str, given: Json, key: str | None, work: Callable[[], Any] | None = None
    ) -> Awaitable[Any]: ...


class Flow:
    """The function is run again from the top after each step, so whatever has an effect or can differ must be one.

    A step is known by its place and its input. With a `key` it is known by that, and its input may be reworded.

    Outside a step, `asyncio.sleep`, `asyncio.timeout`, threads, connections and calling a `@tool` directly are refused,
    and the code may run for 30 s between two steps. Cancelling a task withdraws its wait or approval, but a tool that
    has begun is seen through. Results are kept as JSON. What `say` says, and how long a wait is, may change while flows
    are waiting.

    If staff take the conversation over, a flow that waits goes on after the hand-back, and one that is running is
    cancelled. Once the flow is cancelled, `finally` blocks can take no steps. After it has ended, the next message
    begins another.
    """

    def __init__(
        self, steps: Steps, context: ToolContext, names: Mapping[str, Any], outputs: Mapping[str, str]
    ) -> None:
        self._steps, self._names, self._outputs = steps, names, outputs
        self.user_id, self.conversation_id = context.user_id, context.conversation_id
        self.language, self.sections = context.language, context.sections
        self.metadata, self.claims, self.client_metadata = context.metadata, context.claims, context.client_metadata

    @overload
    async def agent(
        self,
        name: str,
        task: str,
        *,
        output: type[T],
        background: bool = ...,
        retries: int = ...,
        timeout: Duration | None = ...,
        key: str | None = ...,
    ) -> T: ...
    @overload
    async def agent(
        self,
        name: str,
        task: str,
        *,
        output: Any = ...,
        speaks: bool = ...,
        background: bool = ...,
        retries: int = ...,
        timeout: Duration | None = ...,
        key: str | None = ...,
    ) -> Any: ...
    async def agent(
        self,
        name: str,
        task: str,
        *,
        output: Any = None,
        speaks: bool = False,
        background: bool = False,
        retries: int = 2,
        timeout: Duration | None = None,
        key: str | None = None,
    ) -> Any:
        """The agent's text or, with a type or a JSON Schema as `output`, its value. Raises StepFailed.

        `speaks`: its text streams to the user. `background`: it is also given the conversation, its context and files.
        """
        if output is None and name in self._outputs:
            output = self._names[self._outputs[name]]
        model = None if output in (None, str) or isinstance(output, dict) else _as_model(output)
        schema = model.model_json_schema() if model else output if isinstance(output, dict) else None
        given: Json = {"task": str(task), "schema": schema, "speaks": speaks and not schema, "background": background}
        given["timeout_s"], fault = None if timeout is None else _seconds(timeout), ""
        for attempt in range(retries + 1):
            own_key = f"{key}:retry{attempt}" if key and attempt else key
            try:
                value = await self._steps.request("agent", name, given | {"fault": fault}, own_key)
                found = model.model_validate_json(json.dumps(value)) if model else value
                return found if model in (None, output) else found.value  # type: ignore[union-attr]
            except ValidationError as error:
                fault = explain(error)
            except StepFailed as failed:
                if failed.code != "bad_output":
                    raise
                fault = str(failed).removeprefix(f"{name}: ")
        raise StepFailed(f"{name}: {fault}", "bad_output")

    @overload
    async def ask_user(self, question: str, *, timeout: Duration | None = ..., key: str | None = ...) -> str: ...
    @overload
    async def ask_user(
        self, question: str, answer: type[T], *, timeout: Duration | None = ..., key: str | None = ...
    ) -> T: ...
    @overload
    async def ask_user(
        self, question: str, answer: Any, *, timeout: Duration | None = ..., key: str | None = ...
    ) -> Any: ...
    async def ask_user(
        self,
        question: str,
        answer: Any = str,
        *,
        timeout: Duration | None = None,
        key: str | None = None,
    ) -> Any:
        """Their answer, as this type. They are asked again until it is valid. Raises TimeoutError."""
        adapter, fault, attempt = TypeAdapter(answer), "", 0
        given: Json = {"question": str(question), "schema": None if answer is str else adapter.json_schema()}
        given["timeout_s"] = None if timeout is None else _seconds(timeout)
        while True:
            own_key = f"{key}:retry{attempt}" if key and attempt else key
            try:
                value = await self._steps.request("ask_user", "", given | {"fault": fault}, own_key)
                return adapter.validate_json(json.dumps(value))
            except ValidationError as error:
                fault = for_user(error, given["schema"] or {}, self.language)
            except StepFailed as failed:
                if failed.code != "blocked":
                    raise
                fault = str(failed)
            attempt += 1

    async def tool(self, tool: Tool | str, /, **arguments: Any) -> Any:
        """Call a tool as an agent would, with its guards and its approval. Raises StepFailed."""
        if not isinstance(tool, Tool | str):
            raise ToolFailed("ctx.tool takes a @tool, or a tool's name. For any other function, use ctx.step")
        name = tool if isinstance(tool, str) else tool.name
        text = await self._steps.request("tool", name, {"input": as_json(arguments)}, None)
        return typed_result(text, None if isinstance(tool, str) else tool.function)

    @overload
    async def step(self, function: Callable[..., Awaitable[T]], /, *args: Any, **kwargs: Any) -> T: ...
    @overload
    async def step(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T: ...
    @overload
    async def step(self, function: str, /, *args: Any, **kwargs: Any) -> Any: ...
    async def step(self, function: Callable[..., Any] | str, /, *args: Any, **kwargs: Any) -> Any:
        """Call any function, plain or async, and record its result. A name may come first. Raises StepFailed."""
        name = function if isinstance(function, str) else str(getattr(function, "__name__", "step")).strip("<>")
        if isinstance(function, str):
            function, args = args[0] if args else function, args[1:]
        if not callable(function):
            raise ToolFailed("ctx.step takes a function and not its result: write ctx.step(time.time)")
        recorded = await self._steps.request(
            "step", name, {"input": plainly(args, kwargs)}, None, functools.partial(function, *args, **kwargs)
        )
        return restored(recorded, function, self._names)

    async def function(self, name: str, state: Json, *, key: str | None = None) -> Any:
        """Call a function of tools.py by its name, as a graph's node does. Raises StepFailed."""
        return await self._steps.request("function", name, {"state": as_json(state)}, key)

    async def say(self, text: str, *, key: str | None = None) -> None:
        """Show the user a paragraph."""
        await self._steps.request("say", "", {"text": str(text)}, key)

    async def sleep(self, duration: Duration, *, key: str | None = None) -> None:
        """Such as "3d". No worker waits meanwhile."""
        await self._steps.request("sleep", "", {"timeout_s": _seconds(duration)}, key)

    async def wait_for(self, signal: str, *, timeout: Duration | None = None, key: str | None = None) -> Any:
        """The JSON of the oldest unread signal of this name, whenever it comes or came. Raises TimeoutError."""
        given = {"timeout_s": None if timeout is None else _seconds(timeout)}
        if not re.fullmatch(SIGNAL_PATTERN, signal):
            raise ToolFailed("a signal's name has up to 64 letters, digits, '.', '-' and '_'")
        return await self._steps.request("wait_for", signal, given, key)

    async def hand_to(self, agent: str) -> None:
        """This agent answers the following turns."""
        await self._steps.request("hand_to", agent, {}, None)


@dataclass(frozen=True)
class FlowFunction:
    function: Callable[[Flow, str], Coroutine[Any, Any, Any]]

    def __call__(self, ctx: Flow, *args: Any, **kwargs: Any) -> Coroutine[Any, Any, Any]:
        """So that one flow can be a part of another."""
        return self.function(ctx, *args, **kwargs)


def flow(function: Callable[[Flow, str], Coroutine[Any, Any, Any]]) -> FlowFunction:
    """Make a function one that `orchestration: {type: python, function: NAME}` can name."""
    if not inspect.iscoroutinefunction(function):
        raise TypeError(f"the flow {function.__name__} must be an `async def`")
    try:
        inspect.signature(function).bind("ctx", "text")
    except TypeError:
        raise TypeError(f"the flow {function.__name__} must take (ctx, text)") from None
    return FlowFunction(function)


def _seconds(duration: Duration) -> float:
    try:
        return seconds(duration)
    except (TypeError, ValueError):
        raise ToolFailed('give a length of time under 100 years: "3d", a timedelta or a number of seconds') from None


def _as_model(output: Any) -> type[BaseModel]:
    """A model replies with an object, so any other type is asked for inside one."""
    is_object = isinstance(output, type) and issubclass(output, BaseModel) and not output.__pydantic_root_model__
    return output if is_object else create_model("Reply", value=(output, ...))
