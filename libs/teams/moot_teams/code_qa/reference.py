"""With no model: one search for the question as it was asked, and its best places as the answer."""

import json
import re

from moot_agents import Desk, graph_state, without_model
from moot_contracts.base import Json

from .phrases import phrase

_LINES_OF_THE_BEST, _LINES_OF_THE_REST = 30, 6


@without_model("orchestrator")
async def route(desk: Desk) -> str:
    searched = graph_state(desk.task)["rounds"]
    return json.dumps({"intent": "locate", "next_agent": "synthesize" if searched else "retrieval", "subtasks": []})


@without_model("analyst")
async def skip_analysis(desk: Desk) -> str:
    return json.dumps({"analysis_results": []})


@without_model("synthesizer")
async def best_places(desk: Desk) -> str:
    state = graph_state(desk.task)
    if not (chunks := state["retrieved_chunks"]):
        return str(state["error_message"] or phrase("nothing_found", desk.language))
    quoted = [_quote(chunk, _LINES_OF_THE_REST if rank else _LINES_OF_THE_BEST) for rank, chunk in enumerate(chunks)]
    return "\n\n".join([phrase("best_places", desk.language), *quoted])


def _quote(chunk: Json, most: int) -> str:
    """Inside more backticks than it has itself, so that no file can end its quotation."""
    lines, line = chunk["code"].split("\n"), chunk["place"].rpartition(":")[2]
    # A long comment above a definition must not push the definition out.
    named = next((number for number, each in enumerate(lines) if each.partition(" ")[0] == line), 0)
    start = max(0, min(named - most // 3, len(lines) - most))
    code = "\n".join(lines[start : start + most] + ["..."] * (start + most < len(lines)))
    heading = " ".join(f"{chunk['place']} {chunk['name']}".split())
    fence = "`" * max(3, max(map(len, re.findall("`+", code)), default=0) + 1)
    return f"`{heading.replace('`', chr(39))}`\n{fence}\n{code}\n{fence}"
