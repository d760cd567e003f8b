"""More that a team's tools.py can have.

Imports. `import tariffs` finds tariffs.py beside this file, and never another team's. An installed module of that name
comes first: write `from . import tariffs` then. Modules keep their state until the team's process is replaced.

Timeouts. When a call times out or is cancelled, `ctx.cancelled` is set, an exception is raised in it, and programs that
it started are killed. If it still runs a second later, new calls go to a new process. So do calls that have waited 5 s
because another blocks the event loop.

Crashes. If the process crashes or passes MOOT_TOOL_MEMORY_MB, each idempotent call in it runs once more, in a process
to itself. Any other has the outcome `unknown`.

Results. `File(bytes_or_path, name)`, alone or in a list or a dict, shows the model an image, a PDF or a text file. A
relative path starts where Moot was started, so use `Path(__file__).parent`.
"""

import aiohttp

from moot_agents import ToolContext, ToolFailed, on_start, on_stop, tool

clients = {}
crm_tokens = {}  # Your own store of each user's token.


@on_start  # If it raises or takes 120 s, the waiting calls fail, and the next call tries again.
async def connect():
    clients["crm"] = aiohttp.ClientSession("https://crm.example.com")


@on_stop  # It has up to 5 s, and is not run after a crash.
async def disconnect():
    await clients["crm"].close()


def totals(orders: list[dict]) -> str:
    return f"{len(orders)} orders, US${sum(order['usd'] for order in orders)} in all"


# A result stays in the history, so every later model call pays for it again. The model is sent only the totals, while a
# form and your own code get the whole list. If `totals` raises, the model gets the whole list too.
@tool(for_model=totals)
def list_orders() -> list[dict]:
    """List the customer's orders."""
    return [{"id": "A100", "usd": 30}, {"id": "A101", "usd": 12}]


# For an MCP server with `headers_from: crm_headers`. It has 10 s before each call, which is not sent if it fails.
# Each call then has a connection of its own. The headers are never stored, and are masked where the server quotes them.
# The server's tools are listed once for all users, with its plain `headers` alone.
async def crm_headers(ctx: ToolContext) -> dict[str, str]:
    if ctx.user_id not in crm_tokens:
        raise ToolFailed("The user must link their CRM account first.")
    return {"Authorization": f"Bearer {crm_tokens[ctx.user_id]}"}
