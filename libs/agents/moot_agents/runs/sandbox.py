"""Which tools run in a sandbox, where nothing may have an effect outside unless the operator asked for it."""

from moot_agents.tools.definition import Tool
from moot_log.state import State


def may_have_effects(state: State, tool_name: str) -> bool:
    return not state.sandbox or not {tool_name, "*"}.isdisjoint(state.run_tools)


def may_run(state: State, tool: Tool) -> bool:
    return may_have_effects(state, tool.name) or tool.is_sandbox_safe
