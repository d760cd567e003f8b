"""A connection to a gateway as one user, and a blocking `ask` for scripts."""

import asyncio
import contextlib
import os
from collections.abc import AsyncGenerator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from moot_client.conversation import Conversation
from moot_client.transport import Transport
from moot_contracts.base import Json
from moot_contracts.http import DEFAULT_TEAM, Conversations, ConversationSummary, Teams
from moot_contracts.workers import TeamInfo

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """Use it with `async with`. The defaults are `MOOT_URL` and `MOOT_TOKEN`; with no token it is a new customer.

    While the gateway is away or answers 503, it keeps trying for `patience_s`.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, patience_s: float = 30) -> None:
        url = url or os.environ.get("MOOT_URL") or DEFAULT_URL
        self._transport = Transport(url, token or os.environ.get("MOOT_TOKEN"), patience_s)
        self._signing_in = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    @property
    def token(self) -> str | None:
        """Keep it to come back as the same user."""
        return self._transport.token

    async def ask(self, content: str, team: str = DEFAULT_TEAM) -> str:
        """The final text of the answer, in a new conversation."""
        return await (await self.create(team)).ask(content)

    async def create(
        self,
        team: str = DEFAULT_TEAM,
        *,
        metadata: Mapping[str, Any] | None = None,
        user_id: str | None = None,
        key: str | None = None,
    ) -> Conversation:
        """`metadata` reaches the team's code. The same `key` gives the same conversation.

        `user_id` makes it that user's, and is ignored unless the token is a service's or an admin's.
        """
        given = {"team": team, "metadata": None if metadata is None else {**metadata}, "userId": user_id, "key": key}
        body = {name: value for name, value in given.items() if value is not None}
        return self.conversation((await self.request("POST", "/v1/conversations", json=body))["conversationId"])

    def conversation(self, conversation_id: str) -> Conversation:
        return Conversation(self._transport, conversation_id)

    async def conversations(self) -> list[ConversationSummary]:
        """Newest first."""
        found: list[ConversationSummary] = []
        offset: int | None = 0
        while offset is not None:
            page = Conversations.model_validate(await self.request("GET", f"/v1/conversations?offset={offset}"))
            found, offset = found + page.conversations, page.next
        return found

    async def events(
        self, after: str | None = None, *, teams: Sequence[str] = (), types: Sequence[str] = ()
    ) -> AsyncGenerator[Json]:
        """The whole log, and then new events for as long as it is read. For an admin or an auditor.

        `after` is the `cursor` of the last event that you have, or "end".
        """
        if after == "end":
            after = (await self.request("GET", "/v1/events?after=end"))["next"]
        filters = {"team": _joined(teams), "type": _joined(types)}
        async with contextlib.aclosing(self._transport.follow("/v1/events", after or "", **filters)) as events:
            async for event in events:
                yield event

    async def teams(self) -> list[TeamInfo]:
        return Teams.model_validate(await self.request("GET", "/v1/teams")).teams

    async def request(self, method: str, path: str, **options: Any) -> Any:
        """Any other route, with aiohttp's `json`, `data` and `params`. Pass `repeatable=False` to send it only once."""
        async with self._signing_in:
            if not self._transport.token:
                self._transport.token = (await self._transport.request("POST", "/v1/tokens", json={}))["token"]
        return await self._transport.request(method, path, **options)


def _joined(names: Sequence[str]) -> str:
    return names if isinstance(names, str) else ",".join(names)


def ask(content: str, team: str = DEFAULT_TEAM, *, url: str | None = None, token: str | None = None) -> str:
    """Ask a team in a new conversation, wait, and return the final text."""

    async def asking() -> str:
        async with Client(url, token) as client:
            return await client.ask(content, team)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook already runs a loop in this thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, asking()).result()
    return asyncio.run(asking())
