"""The tool names and keys of agent files that were written for Claude Code and other runtimes.

Read stands for read_file and read_mediafile; Write for write_file; Edit and MultiEdit for edit_file; Glob, Grep and LS
for search_workspace; Bash for run_command; WebFetch for extract_webpage; WebSearch for web_search. These names always
count in `disallowedTools` and in a role. A part of a tool, such as `Bash(git log:*)`, gives nothing.
"""

import functools
import re
from pathlib import Path
from typing import Any

import yaml


@functools.cache
def _rules() -> dict[str, Any]:
    rules: dict[str, Any] = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return rules


def workspace_tools(name: str) -> list[str]:
    """None for a part of a tool, such as `Bash(git log:*)`: the whole would be more than was meant."""
    return list(_rules()["tools"].get(name.removesuffix("(*)"), ()))


def is_descriptive(key: str) -> bool:
    return key.lower().startswith("x-") or _plain(key) in map(_plain, _rules()["descriptive_keys"])


def instead_of(key: str) -> str | None:
    """What to do in Moot, for a key that is known to have an effect elsewhere."""
    return next((fix for known, fix in _rules()["instead"].items() if _plain(known) == _plain(key)), None)


def _plain(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower())
