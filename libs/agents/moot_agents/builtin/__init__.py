"""Tools that any team's agents may list by name. Every `@tool` in a module here is one."""

import importlib
import pkgutil

from moot_agents.tools.definition import Tool


def builtin_tools() -> dict[str, Tool]:
    modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Tool)}
