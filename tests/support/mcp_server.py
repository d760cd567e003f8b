"""An MCP server made with the official SDK: on stdio, or on the loopback port that it is given."""

import os
import sys

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("stock", log_level="CRITICAL")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def count(item: str) -> str:
    """How many of an item are in stock."""
    if item != "bolts":
        raise ToolError(f"We do not sell {item}.")
    return f"42 bolts in {os.environ.get('DEPOT')}, key {os.environ.get('ANTHROPIC_API_KEY')}"


@server.tool()
def crash() -> str:
    """Dies in the middle of the call."""
    os._exit(1)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
