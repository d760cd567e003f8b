"""The functions of `evals/checks.py`. Each is given a `moot_agents.testing.Result`, and asserts or returns a bool."""

import ast
import asyncio
import inspect
import linecache
import sys
import textwrap
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from moot_agents.authoring.cases import CHECKS, Suite
from moot_agents.teams.files import TeamError, read_text, suggest
from moot_agents.testing import Result
from moot_agents.tools.execution import call_function, is_async
from moot_backtest.evals.plan import expectations
from moot_backtest.evals.talking import Undecided

Check = Callable[[Result], Any]

_LONGEST_S = 60


def load_checks(suite: Suite) -> dict[str, Check]:
    """Raises TeamError."""
    named = [(name, source, place) for expect, source, place in expectations(suite) for name in expect.check]
    if not named:
        return {}
    checks = _import(file) if (file := suite.folder / CHECKS).is_file() else {}
    for name, source, place in named:
        if name not in checks:
            raise source.error(f"{suggest('check', name, checks)}. Define it in {file}", *place, "check")
    return checks


async def failure_of(name: str, check: Check, result: Result) -> str | None:
    """Raises Undecided if the check itself is broken."""
    try:
        async with asyncio.timeout(_LONGEST_S):
            verdict = await call_function(lambda: check(result), is_async=is_async(check))
    except AssertionError as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"the check {name} failed at line {frame.lineno}: {str(error) or frame.line}"
    except (Exception, SystemExit) as error:
        raise Undecided(f"the check {name} raised {type(error).__name__}: {error}") from None
    if verdict is True or (verdict is None and not _returns_a_value(check)):
        return None
    if verdict is False or verdict is None:
        return f"the check {name} returned {verdict}"
    raise Undecided(f"the check {name} returned {verdict!r:.80}: assert, or return True or False")


def _returns_a_value(check: Check) -> bool:
    """Then None is no pass: `return re.search(...)` gives it when nothing is found."""
    try:
        nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(check))))
    except (OSError, SyntaxError):
        return True
    return check.__name__ == "<lambda>" or any(isinstance(each, ast.Return) and each.value for each in nodes)


def _import(file: Path) -> dict[str, Check]:
    """From text, so that it may be saved in any encoding that a case may."""
    module, text = ModuleType("moot_eval_checks"), read_text(file)
    module.__file__ = name = str(file)
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    sys.modules[module.__name__] = module
    try:
        exec(compile(text, name, "exec", optimize=0), vars(module))
    except SyntaxError as error:
        raise TeamError(file, f"SyntaxError: {error.msg}", error.lineno) from error
    except (Exception, SystemExit) as error:
        lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == name]
        raise TeamError(file, f"{type(error).__name__}: {error}", lines[-1] if lines else None) from error
    return {key: each for key, each in vars(module).items() if inspect.isfunction(each)}
