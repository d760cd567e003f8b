"""The code Q&A team's tools and graph functions, and its answers when there is no model."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from moot_agents import Desk, ToolContext, ToolFailed, graph_state, tool, without_model
from moot_contracts.base import Json

if TYPE_CHECKING:
    from moot_search.code.chunks import Chunk
    from moot_search.code.index import CodeIndex

_SEARCHES_A_ROUND, _CHUNKS_A_ROUND, _CHUNKS_A_SEARCH = 4, 6, 5
_LINES_A_READ = 200
_FILES_A_STATUS = 100

_LINES_OF_THE_BEST, _LINES_OF_THE_REST = 30, 6


def retrieve(ctx: ToolContext, state: Json) -> Json:
    """The best chunks that the state lacks. The searches take turns, so that each has its best one among them."""
    searches = [each for each in state["subtasks"] if each.strip()][:_SEARCHES_A_ROUND] or [state["user_query"]]
    done = {"searches": searches, "rounds": state["rounds"] + 1}
    try:
        with _index(ctx) as index:
            rankings = [_search(index, each) for each in searches]
    except ToolFailed as error:
        return done | {"error_message": str(error)}
    found = [_record(chunk) for chunk in dict.fromkeys(chain(*zip_longest(*rankings))) if chunk]
    return done | {"retrieved_chunks": [c for c in found if c not in state["retrieved_chunks"]][:_CHUNKS_A_ROUND]}


@tool(concurrency_safe=True, idempotent=True, timeout_s=120, sandbox_safe=True)
def search_code(ctx: ToolContext, query: str) -> list[Json]:
    """Find code by an identifier in any case style, by `path:line`, or by a few words. Definitions come first."""
    with _index(ctx) as index:
        return [_record(chunk) for chunk in _search(index, query)]


@tool(concurrency_safe=True, idempotent=True, timeout_s=120, sandbox_safe=True)
def read_code(ctx: ToolContext, path: str, first_line: int = 1, last_line: int = _LINES_A_READ) -> str:
    """Read up to 200 lines of a file, with their numbers. `path` is as a search gives it."""
    # From the index, which has nothing that is ignored, secret or outside the folder.
    first = min(max(first_line, 1), 10**9)
    last = max(min(last_line, first + _LINES_A_READ - 1), first)
    with _index(ctx) as index:
        chunks = index.between(path.removeprefix("./"), first, last)
    lines = {number: line for chunk in chunks for number, line in enumerate(chunk.text.split("\n"), chunk.start)}
    if not lines:
        raise ToolFailed(f"The index has no line {first} of {path}. Use search_code to find the place.")
    return "\n".join(f"{number}  {lines[number]}" for number in sorted(lines) if first <= number <= last)


def _search(index: "CodeIndex", query: str) -> list["Chunk"]:
    from moot_search.code.ranking import search

    return search(index, query, _CHUNKS_A_SEARCH)


@contextlib.contextmanager
def _index(ctx: ToolContext) -> Iterator["CodeIndex"]:
    """As the folder is now."""
    # Every worker loads this team, and few ever need the parsers.
    from moot_search.code.index import CodeIndex

    def progress(done: int, total: int) -> None:
        if ctx.cancelled.is_set():
            raise ToolFailed("Stopped.")
        if done % _FILES_A_STATUS == 0:
            ctx.status(phrase("indexing", ctx.language, done=done, total=total))

    if (repo := ctx.repo) is None or ctx.cache is None:
        raise ToolFailed(phrase("no_repo", ctx.language))
    if not os.path.isdir(repo) or not os.access(repo, os.R_OK | os.X_OK):
        raise ToolFailed(phrase("repo_gone", ctx.language, folder=repo))
    with CodeIndex.open(repo, ctx.cache) as index:
        index.update(progress)
        yield index


def _record(chunk: "Chunk") -> Json:
    return {"place": chunk.place, "name": chunk.name, "code": chunk.numbered()}


def decline(ctx: ToolContext, state: Json) -> Json:
    """The route `end`: the user is told why."""
    return {"final_answer": state["reason"].strip() or phrase("declined", ctx.language)}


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


def phrase(key: str, language: str, **fields: object) -> str:
    wordings: dict[str, str] = _read()[key]
    return wordings.get(language, wordings["en"]).format(**fields)


@functools.cache
def _read() -> Any:
    return yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_text(encoding="utf-8"))
