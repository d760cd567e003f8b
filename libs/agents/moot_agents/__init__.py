"""Teams of agents: their definitions, their tools, and the loop that runs them.

A team's `tools.py` needs only the names here.
"""

from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool, ToolFailed, tool
from moot_agents.tools.reference import Desk, without_model

__all__ = ["Desk", "Tool", "ToolContext", "ToolFailed", "tool", "without_model"]
