"""A strict loopback stand-in for the Anthropic Messages API, for tests and benchmarks.

POST /v1/messages  Validates the request, then answers as the script says. By default it calls the first three
                   `invoke_*` tools in parallel or, with none offered or a tool_result in the last user
                   message, answers "t000 t001 ...", one word a delta. Streamed or not, it takes the same time.
GET /stats         Counters. DELETE resets them.
POST /faults       Queues a `Fault`, given as a JSON object, or a list of them. DELETE clears the queue.
"""

import argparse
import asyncio
import contextlib
import json
import socket
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from typing import Self

from tests.support.model_cache import PromptCache
from tests.support.model_calls import Call, Delivery
from tests.support.model_content import compose
from tests.support.model_faults import Fault, take_fault
from tests.support.model_http import Connection, HttpRequest, error_response, response
from tests.support.model_replies import Reply, default_reply
from tests.support.model_requests import Request
from tests.support.model_rules import Refusal, validate
from tests.support.model_thinking import ThinkingSigner

__all__ = ["Call", "Fault", "ModelServer", "Reply", "Request"]

COUNTERS = ("requests", "bad_requests", "request_bytes", "completed", "faults")


class ModelServer:
    """Serves from a thread of its own. The script runs in that thread, so it must not block: use `Reply.hold`."""

    def __init__(
        self,
        api_key: str | None = "test-key",  # None accepts any
        *,
        port: int = 0,
        first_token_ms: float = 0,
        delta_ms: float = 0,
        deltas: int = 100,
        record: bool = True,  # a benchmark would fill the memory with `calls`
    ) -> None:
        self.api_key = api_key
        self._port, self._record = port, record
        self._default = ([f"t{i:03d} " for i in range(deltas)], first_token_ms / 1000, delta_ms / 1000)
        self._signer = ThinkingSigner()
        self._thread: threading.Thread | None = None
        self.reset()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}"

    def reset(self) -> None:
        """Forget the script, the faults, the record and the prompt cache. Thinking that was signed stays valid."""
        self.script: Callable[[Request], Reply | None] | None = None
        self.faults: list[Fault] = []
        self.calls: list[Call] = []
        self.refusals: list[str] = []
        self.script_errors: list[str] = []  # tracebacks, which a client that retries its 500 would otherwise hide
        self._cache = PromptCache()
        self._reset_stats()

    def start(self) -> Self:
        """Listen, on the same port as before if this is a restart."""
        listener = socket.create_server(("127.0.0.1", self._port), backlog=4096)
        # asyncio does not set this on a socket that it is handed, and without it a delta can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = listener.getsockname()[1]
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="model-server", daemon=True)
        self._thread.start()
        return self

    def stop(self) -> None:
        if self._thread:
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()
            self._thread = None

    def _run(self, listener: socket.socket) -> None:
        # Leaving the runner cancels every connection's task, which closes its socket.
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            server = runner.run(self._loop.create_server(lambda: Connection(self._handle), sock=listener, backlog=4096))
            runner.run(self._stopping.wait())
            server.close()

    async def _handle(self, http: HttpRequest, writer: asyncio.StreamWriter) -> None:
        if http.route != "POST /v1/messages":
            writer.write(self._control(http))
            return
        self._counts.update(requests=1, request_bytes=len(http.body))
        keys = (http.headers.get("x-api-key"), http.headers.get("authorization", "").removeprefix("Bearer "))
        if self.api_key is not None and self.api_key not in keys:
            writer.write(error_response(401, "invalid x-api-key"))
            return
        try:
            request = Request(json.loads(http.body))
            validate(request)
            self._signer.verify(request)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as problem:
            reason = str(problem) if isinstance(problem, Refusal) else f"malformed request: {problem!r}"
            self._counts["bad_requests"] += 1
            self._reasons = [*self._reasons[-19:], reason]
            self.refusals.append(reason)
            writer.write(error_response(400, reason))
            return
        await self._answer(request, writer)

    async def _answer(self, request: Request, writer: asyncio.StreamWriter) -> None:
        call = Call(request)
        if self._record:
            self.calls.append(call)
        self._by_model[request.model] += 1
        try:
            reply = (self.script(request) if self.script else None) or default_reply(request, *self._default)
            content = compose(reply, request, self._signer)
        except Exception:
            self.script_errors.append(traceback.format_exc())
            call.end("fault")
            writer.write(error_response(500, self.script_errors[-1]))
            return
        fault = reply.fault or take_fault(self.faults, request.model)
        self._counts["faults"] += bool(fault)
        await Delivery(call, reply, content, self._cache, writer).run(fault)
        self._counts["completed"] += not fault

    def _control(self, http: HttpRequest) -> bytes:
        if http.route == "POST /faults":
            try:
                specs = json.loads(http.body)
                self.faults += [Fault(**spec) for spec in (specs if isinstance(specs, list) else [specs])]
            except (TypeError, ValueError) as problem:
                return error_response(400, str(problem))
        elif http.route == "DELETE /faults":
            self.faults.clear()
        elif http.route == "DELETE /stats":
            self._reset_stats()
        elif http.route != "GET /stats":
            return error_response(404, "Not found")
        details = {"by_model": self._by_model, "last_reasons": self._reasons, "queued": len(self.faults)}
        return response(200, {name: self._counts[name] for name in COUNTERS} | details)

    def _reset_stats(self) -> None:
        self._counts: Counter[str] = Counter()
        self._by_model: Counter[str] = Counter()
        self._reasons: list[str] = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--port", type=int, required=True, help="0 picks a free port")
    parser.add_argument("--api-key", help="the only key to accept; by default any will do")
    parser.add_argument("--first-token-ms", type=float, default=0, help="wait before the first delta")
    parser.add_argument("--delta-ms", type=float, default=0, help="wait between text deltas")
    parser.add_argument("--deltas", type=int, default=100, help="text deltas in an answer")
    server = ModelServer(**vars(parser.parse_args()), record=False).start()
    print(server.url, flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        threading.Event().wait()


if __name__ == "__main__":
    main()
