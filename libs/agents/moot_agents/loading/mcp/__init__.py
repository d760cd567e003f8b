"""The tools of an MCP server, as tools like any other."""

import asyncio
import contextlib
import hashlib
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.shared.exceptions import ConnectionClosedError
from pydantic import ValidationError

from moot_agents.loading.mcp.connection import Connection, Link, cause_of
from moot_agents.loading.mcp.input_checks import InputCheck
from moot_agents.loading.mcp.results import deliver
from moot_agents.loading.mcp.schemas import for_models
from moot_agents.teams.spec import McpServer
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import TOOL_NAME, Tool, ToolFailed
from moot_agents.tools.execution import TimedOut
from moot_agents.tools.headers import RemoteTool, Secrets
from moot_bus.errors import MootError
from moot_contracts.base import Json
from moot_contracts.text import clean

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)
_STORING_S = 30


@dataclass(frozen=True)
class McpTool(RemoteTool):
    schema: Json = field(default_factory=dict)
    """As its server gives it."""

    @cached_property
    def input_schema(self) -> Json:
        return for_models(self.schema)

    def arguments(self, given: Json) -> Json:
        if problem := self._check.problem(given):
            raise ToolFailed(problem)
        return given

    def bind(self, arguments: Json, context: ToolContext) -> Any:
        return lambda: self.function(context, arguments, self.headers)

    @cached_property
    def _check(self) -> InputCheck:
        return InputCheck(self.schema)


class Server:
    def __init__(self, name: str, spec: McpServer, folder: Path) -> None:
        self._name, self._spec = name, spec
        self._connection = Connection(name, spec, folder)

    def tools(self) -> list[Tool]:
        """Raises MootError."""
        # In a thread, because a team is loaded from within an event loop as well as outside one.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, self.list_tools()).result()

    async def list_tools(self) -> list[Tool]:
        """Raises MootError."""
        return [self._tool(each) for each in await self._connection.list_tools()]

    def _tool(self, remote: types.Tool) -> Tool:
        hints = remote.annotations or types.ToolAnnotations()
        repeatable = bool(hints.read_only_hint or hints.idempotent_hint)

        async def call(context: ToolContext, arguments: Json, headers: Mapping[str, str]) -> Any:
            with contextlib.ExitStack() as ending:
                secrets = Secrets(headers, context)
                try:
                    if self._spec.headers_from:
                        link, client = await self._connection.ready_with(headers, secrets.hidden_in, ending)
                    else:
                        link, client = await self._connection.ready()
                except MootError as error:
                    raise ToolFailed(f"It was not sent: {error}.") from error
                result = await self._call(link, client, remote.name, arguments, context, repeatable, secrets)
            if headers:
                result = result.model_validate(secrets.hidden_in(result.model_dump(mode="json", by_alias=True)))
            return await deliver(result, context)

        name = f"mcp__{self._name}__{remote.name}"
        if not TOOL_NAME.fullmatch(name):
            name = f"{re.sub('[^A-Za-z0-9_-]', '_', name)[:57]}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
        return McpTool(
            name,
            clean(remote.description or ""),
            call,
            concurrency_safe=bool(hints.read_only_hint),
            idempotent=repeatable,
            sandbox_safe=bool(hints.read_only_hint),
            needs_approval=self._spec.needs_approval,
            # Each part keeps its own time, because only a call that was sent can have had an effect.
            timeout_s=self._connection.longest_wait_s + self._spec.timeout + _STORING_S,
            headers_from=self._spec.headers_from,
            schema=clean(remote.input_schema),
        )

    async def _call(
        self,
        link: Link,
        client: Client,
        name: str,
        arguments: Json,
        context: ToolContext,
        repeatable: bool,
        secrets: Secrets,
    ) -> types.CallToolResult:
        async def show(progress: float, total: float | None, message: str | None) -> None:
            context.status(secrets.hidden_in(message) or f"{progress:g}{f'/{total:g}' if total else ''}")

        # TimedOut makes the outcome unknown: the server may have acted.
        no_result = ToolFailed if repeatable else TimedOut
        try:
            with link.calling():
                async with asyncio.timeout(self._spec.timeout):
                    return await client.call_tool(name, arguments, progress_callback=show)
        except TimeoutError:
            raise TimedOut(f"It took longer than {self._spec.timeout:g} s.") from None
        except ConnectionClosedError as error:
            if isinstance(error.__cause__, _NEVER_SENT):
                cause = f"the MCP server {self._name} cannot be reached ({cause_of(error.__cause__)})"
                raise ToolFailed(f"It was not sent: {cause}.") from error
            raise no_result(f"The MCP server {self._name} went away.") from error
        except (MCPError, ValidationError) as error:
            if isinstance(error, MCPError) and error.code != types.PARSE_ERROR:
                raise ToolFailed(secrets.hidden_in(str(error))) from None
            raise no_result(f"The reply of the MCP server {self._name} cannot be read.") from error
