"""Importing a team's tools.py."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
from pathlib import Path
from typing import Any

from moot_agents.teams.files import TeamError


def import_tools(folder: Path, team_hash: str) -> dict[str, Any]:
    """Its names. The folder becomes a package of its own, so relative imports work and two teams never collide."""
    file = folder / "tools.py"
    if not file.exists():
        return {}
    package = "moot_team_" + hashlib.sha256(f"{folder}{team_hash}".encode()).hexdigest()[:12]
    if package not in sys.modules:
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    try:
        return vars(importlib.import_module(f"{package}.tools"))
    except SyntaxError as error:
        raise TeamError(Path(error.filename or file), f"SyntaxError: {error.msg}", error.lineno) from error
    except (Exception, SystemExit) as error:
        frames = [
            each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).is_relative_to(folder)
        ]
        path, line = (Path(frames[-1].filename), frames[-1].lineno) if frames else (file, None)
        raise TeamError(path, f"{type(error).__name__}: {error}", line) from error
