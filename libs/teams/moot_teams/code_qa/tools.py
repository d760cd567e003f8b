"""The code Q&A team's functions."""

from moot_agents import ToolContext
from moot_contracts.base import Json

from .phrases import phrase
from .reference import best_places, route, skip_analysis
from .retrieval import read_code, retrieve, search_code

__all__ = ["best_places", "decline", "read_code", "retrieve", "route", "search_code", "skip_analysis"]


def decline(ctx: ToolContext, state: Json) -> Json:
    """The route `end`: the user is told why."""
    return {"final_answer": state["reason"].strip() or phrase("declined", ctx.language)}
