"""Imports only the part of an SDK that is used.

An SDK's packages import thousands of types and endpoints to re-export them, which takes 2 s and 50 MB for Anthropic's.
Here such a package imports a name when it is first asked for. For any other name, it runs its `__init__.py` after all.
"""

import ast
import importlib
import importlib.util
import itertools
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_SDKS = ("anthropic", "openai")


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        sdk, *within = name.split(".")
        # An SDK sets up its own logging in `__init__.py`.
        if sdk not in _SDKS or within[:1] not in ([], ["types"]) or f"{sdk.upper()}_LOG" in os.environ:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.submodule_search_locations and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        run_whole, homes = super().exec_module, self._reexports()

        def find(name: str) -> Any:
            if name in homes:
                home, own_name = homes[name]
                setattr(module, name, getattr(importlib.import_module(home, self.name), own_name))
            elif importlib.util.find_spec(f"{self.name}.{name}"):
                return importlib.import_module(f"{self.name}.{name}")
            else:
                del module.__getattr__
                # What a plug-in has set meanwhile, such as `openai.api_key`, must outlast the defaults.
                given = {key: value for key, value in vars(module).items() if _is_a_setting(key, value)}
                run_whole(module)
                vars(module).update(given)
            return getattr(module, name)

        vars(module)["__getattr__"] = find

    def _reexports(self) -> dict[str, tuple[str, str]]:
        """By name: the module that it comes from, and its name there."""
        # What is imported after a definition may need that, as the modules behind `openai.chat` do.
        lines = ast.parse(self.get_data(self.path)).body
        first = itertools.takewhile(lambda line: not isinstance(line, ast.FunctionDef | ast.ClassDef), lines)
        return {
            alias.asname or alias.name: ("." * line.level + line.module, alias.name)
            for line in first
            if isinstance(line, ast.ImportFrom) and line.level and line.module
            for alias in line.names
        }


def _is_a_setting(name: str, value: object) -> bool:
    return not name.startswith("__") and not isinstance(value, ModuleType)


sys.meta_path.insert(0, _Finder())
