"""Which tools run in a sandbox, where nothing may have an effect outside unless the operator asked for it."""

from moot_agents.tools.definition import Tool
from moot_log.state import State


def may_have_effects(state: State, tool_name: str) -> bool:
    """`step:*` stands for every step of a flow."""
    return not state.sandbox or not {tool_name, "*", f"{tool_name.partition(':')[0]}:*"}.isdisjoint(state.run_tools)


def may_run(state: State, tool: Tool) -> bool:
    return may_have_effects(state, tool.name) or tool.is_sandbox_safe
