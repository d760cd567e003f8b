"""In a team's process: the objects that its code is given, which pass what they are asked on to the worker."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable, Mapping
from types import SimpleNamespace
from typing import Any, cast

from moot_agents.flows.values import as_json
from moot_agents.plugins import NoSection
from moot_agents.team_code.channel import Channel
from moot_agents.team_code.importing import PACKAGE_PREFIX
from moot_agents.tools.catalogue import builtin_of
from moot_agents.tools.context import Runtime, ToolContext
from moot_agents.tools.definition import Tool
from moot_agents.tools.results import Result
from moot_contracts.base import Json
from moot_contracts.requests import Q, R, Verb

_STATUS_PAUSE_S = 0.1


class Link:
    """One job's way to its callbacks in the worker."""

    def __init__(self, channel: Channel, number: int) -> None:
        self._channel, self._number = channel, number
        self.cancelled = threading.Event()
        self.has_context = False
        """Whether the job's code can see `cancelled`."""
        self._latest: str | None = None

    async def request(self, name: str, *arguments: Any) -> Any:
        return await self._channel.request(self._number, name, *arguments)

    def tell(self, name: str, *arguments: Any) -> None:
        self._channel.ask(self._number, name, *arguments)

    def status(self, message: str) -> None:
        """Of many in a short time, only the first and the latest trouble the worker."""
        was_idle, self._latest = self._latest is None, str(message)
        if was_idle:
            self._send_status(None)

    def _send_status(self, sent: str | None) -> None:
        if self._latest == sent:
            self._latest = None
        else:
            self.tell("status", self._latest)
            asyncio.get_running_loop().call_later(_STATUS_PAUSE_S, self._send_status, self._latest)


def context_of(link: Link, fields: Json, sections: Mapping[str, Any]) -> ToolContext:
    """`fields` are from `calls.carried`."""

    async def request(verb: Verb[Q, R], body: Q, sticky: str) -> R:
        # As JSON, because its values may be of the team's own types.
        return cast(R, await link.request("request", verb, body.encode(), sticky))

    async def connect() -> Any:
        return SimpleNamespace(request=request)

    async def write(rule: Callable[[Any], object]) -> None:
        from moot_log.draft import Draft

        while True:
            rule(draft := Draft(state := await link.request("state")))
            if await link.request("append", state.seq, draft.events):
                return

    def elsewhere(tool: Tool) -> Callable[[Any], Awaitable[Any]] | None:
        if str(getattr(tool.function, "__module__", "")).startswith(PACKAGE_PREFIX) or not (
            built_in := builtin_of(tool)
        ):
            return None

        async def call(given: Any) -> Any:
            result: Result = await runtime.do(link.request("builtin", built_in.name, as_json(given)))
            return json.loads(result.text) if result.is_json else result.text

        return call

    runtime = Runtime(
        connect,
        lambda rule: runtime.do(write(rule)),
        link.status,
        elsewhere=elsewhere,
        record_passages=lambda found: link.tell("passages", found),
        **fields.pop("runtime"),
    )
    firm = sections.get("firm", NoSection())
    return ToolContext(**fields, firm=firm, sections=sections, runtime=runtime, cancelled=link.cancelled)


class DeskProxy:
    def __init__(self, link: Link, fields: Json, sections: Mapping[str, Any]) -> None:
        self._link = link
        self.task: str = fields["task"]
        self.language: str = fields["language"]
        self.context: dict[str, str] = fields["context"]
        self.user_id: str = fields["user_id"]
        self.metadata: Mapping[str, Any] = fields["metadata"]
        self.claims: Mapping[str, Any] = fields["claims"]
        self.client_metadata: Mapping[str, Any] = fields["client_metadata"]
        self.sections, self.firm = sections, sections.get("firm", NoSection())

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        return await self._link.request("call", tool, as_json(arguments))

    async def ask(self, agent: str, task: str) -> str:
        return str(await self._link.request("ask", str(agent), str(task)))

    def report(self, state: Json) -> None:
        self._link.tell("report", as_json(state))
