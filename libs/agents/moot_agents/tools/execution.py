"""Running a tool's function in this process, and what its caller is told when that goes wrong."""

import asyncio
import inspect
import logging
import traceback
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from moot_agents.phrases import notice
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.results import as_text as as_text
from moot_agents.tools.results import collected
from moot_agents.tools.threads import Escaped, in_thread, passable
from moot_contracts.base import Json, explain, new_id

logger = logging.getLogger("moot.tools")

at_terminal = False
"""Set by `moot tool`, which stores nothing and has no diagnostics: its user is told all of an exception."""


class TimedOut(Exception):
    """The tool's own limit passed, as opposed to a TimeoutError that it raised."""


class Crashed(Exception):
    """Its message is from `report_crash`."""


def report_crash(what: str, error: BaseException, level: int = logging.WARNING) -> str:
    """Log the traceback. Returns what may be stored and shown: an exception's own text can hold secrets."""
    if isinstance(error, Crashed):
        return str(error)
    error = (error.__cause__ or error) if isinstance(error, Escaped) else error
    if at_terminal:
        where = [f"({each.filename}:{each.lineno})" for each in traceback.extract_tb(error.__traceback__)][-1:]
        return " ".join([f"{type(error).__name__}:", *str(error).split(), *where])
    told = f"{type(error).__name__} (reference {new_id('error')} in the diagnostics)"
    logger.log(level, "%s raised %s", what, told, exc_info=error)
    return told


def input_problem(tool: Tool, given: Json) -> str | None:
    try:
        tool.arguments(given)
    except ValidationError as error:
        return explain(error)
    except ToolFailed as error:
        return str(error)
    except Exception as error:
        return report_crash(f"a validator of the tool {tool.name}", error)
    return None


async def execute(tool: Tool, arguments: Json, context: ToolContext) -> Any:
    """An async function runs on this event loop, so in a worker it must not block."""
    try:
        async with asyncio.timeout(tool.timeout_s) as limit:
            return await call_function(tool.bind(arguments, context), is_async=is_async(tool.function))
    except TimeoutError as error:
        raise (TimedOut(notice("took_too_long", seconds=tool.timeout_s)) if limit.expired() else error) from None
    finally:
        context.cancelled.set()


def is_async(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)


async def call_function(call: Callable[[], Any], *, is_async: bool, finish: Callable[[Any], Any] | None = None) -> Any:
    """A plain function runs in a thread, and `finish` on its result in the same one: a cursor works in no other."""

    def is_pending(value: Any) -> bool:
        return inspect.isawaitable(value) or inspect.isasyncgen(value)

    def plain() -> tuple[Any, bool]:
        return (value, True) if is_pending(value := call()) else (finish(value) if finish else value, False)

    try:
        value, pending = (call(), True) if is_async else await asyncio.wrap_future(in_thread(plain))
        if not pending:
            return value
        value = await collected(await value if inspect.isawaitable(value) else value)
        return finish(value) if finish else value
    except (SystemExit, KeyboardInterrupt, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        raise passable(error) from error
