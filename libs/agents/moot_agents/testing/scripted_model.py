"""A Messages API on loopback that gives each agent the replies that a test has written for it."""

import contextlib
import json
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from moot_agents.teams.files import suggest
from moot_agents.teams.team import Team
from moot_contracts.base import Json, new_id
from moot_contracts.text import estimate_tokens


class ScriptError(AssertionError):
    """The team did not do what the script expects."""


@dataclass(frozen=True)
class Call:
    tool: str
    input: Json


def call(tool: str, /, **given: Any) -> Call:
    """A reply that calls a tool."""
    return Call(tool, given)


Reply = str | Json | Call | tuple[str | Call, ...]
"""Text, an object for a step that wants JSON, a call, or a tuple of text and calls."""


@dataclass(frozen=True)
class Asked:
    """A request that an agent's model was sent."""

    agent: str
    body: Json

    @property
    def text(self) -> str:
        """Of its last message, the results of tools included."""
        return _text(self.body["messages"][-1]["content"])


class ScriptedModel:
    def __init__(self, team: Team) -> None:
        self._team = team
        self._replies: dict[str, deque[Reply]] = {}
        self._lock = threading.Lock()
        self.asked: list[Asked] = []
        self.faults: list[str] = []

    def script(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        """Each agent's replies, in order. It replaces the last script and forgets what was asked."""
        for name, listed in replies.items():
            if name not in self._team.agents:
                raise ScriptError(suggest("agent", name, self._team.agents))
            if not isinstance(listed, list):
                raise ScriptError(f"give the replies of {name} as a list")
        self._replies = {name: deque(listed) for name, listed in replies.items()}
        self.asked, self.faults = [], []

    def check(self) -> None:
        """Raise unless every request had a reply, and every reply was used."""
        unused = [f"{len(left)} of the replies of {name} went unused" for name, left in self._replies.items() if left]
        if problems := self.faults or unused:
            raise ScriptError("; ".join(dict.fromkeys(problems)))

    @contextlib.contextmanager
    def serving(self) -> Iterator[str]:
        """Yields the value for ANTHROPIC_BASE_URL."""
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                status, kind, text = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body := text.encode())))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _answer(self, body: Json) -> tuple[int, str, str]:
        if not body["max_tokens"]:  # It only warms the cache.
            return 200, "application/json", json.dumps({"type": "message", "content": []})
        prompt, tools = _text(body.get("system", "")), [each["name"] for each in body.get("tools", ())]
        team = self._team
        names = [name for name, each in team.agents.items() if each.prompt.strip() == prompt.strip()]
        names = [name for name in names if list(team.toolbox(team.agents[name])) == tools] or names
        with self._lock:
            if name := next((name for name in names if self._replies.get(name)), None):
                self.asked.append(Asked(name, body))
                return 200, "text/event-stream", _stream(body, self._replies[name].popleft())
            self.faults.append(
                f"the script has no reply left for {' or '.join(names) or f'the prompt {prompt[:60]!r}'}"
            )
        error = {"type": "invalid_request_error", "message": self.faults[-1]}
        return 400, "application/json", json.dumps({"type": "error", "error": error})


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (block.get("text") or _text(block.get("content", "")) for block in content)))


def _stream(request: Json, reply: Reply) -> str:
    parts = reply if isinstance(reply, tuple) else (json.dumps(reply) if isinstance(reply, dict) else reply,)
    usage = {"input_tokens": estimate_tokens(json.dumps(request, ensure_ascii=False)), "output_tokens": 0}
    message = {"id": new_id("msg"), "role": "assistant", "model": request["model"], "content": [], "usage": usage}
    events: list[Json] = [{"type": "message_start", "message": message}]
    for index, part in enumerate(parts):
        block: Json = {"type": "text", "text": ""}
        delta: Json = {"type": "text_delta", "text": part}
        if isinstance(part, Call):
            block = {"type": "tool_use", "id": new_id("call"), "name": part.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part.input)}
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "tool_use" if any(isinstance(part, Call) for part in parts) else "end_turn"}
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": estimate_tokens(str(parts))}})
    events.append({"type": "message_stop"})
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
