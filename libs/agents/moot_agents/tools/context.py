"""What a tool knows of the run that called it, and what it can ask of the runtime."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from moot_agents.durations import Duration, seconds
from moot_bus.errors import MootError
from moot_bus.folders import BoundFolders
from moot_bus.settings import DataFolder
from moot_contracts import requests
from moot_contracts.base import Json, now
from moot_contracts.events import AppContext, MessageScheduled
from moot_contracts.subjects import is_sandbox, key_of, memory_owner

if TYPE_CHECKING:
    from moot_bus.bus import Bus
    from moot_log.draft import Draft

T = TypeVar("T")


def fields_of(given: AppContext) -> Json:
    """As a `ToolContext` and a `Desk` have them."""
    return {"metadata": given.metadata, "claims": given.claims, "client_metadata": given.client_metadata}


class _Run(Protocol):
    id: str


@dataclass(frozen=True)
class Runtime:
    """The worker's side of a call. It is for built-in and plug-in tools, not for a team's own."""

    connect: Callable[[], Awaitable["Bus"]]
    write: Callable[[Callable[["Draft"], object]], Awaitable[object]]
    """Append to the conversation, as long as the caller still holds its run."""
    report: Callable[[str], None]
    handover_timeout_s: float = 600
    data: DataFolder | None = field(default=None, kw_only=True)
    has_effects: bool = field(default=True, kw_only=True)
    """False in a sandbox, unless the operator has let this call have effects."""
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    run: _Run | None = None
    """With `call_id`, absent for a form and under `moot tool`."""
    call_id: str = ""
    elsewhere: Callable[[Any], Callable[[Any], Awaitable[Any]] | None] = field(default=lambda _: None, kw_only=True)
    """In a team's process, for a tool that is not the team's: what runs it in the worker, given its input."""
    record_passages: Callable[[list[requests.Passage]], None] = field(default=lambda _: None, kw_only=True)
    """Note in the log what a search has found, so that `moot impact` knows of it."""

    async def do(self, work: Coroutine[Any, Any, T]) -> T:
        """Run something on `loop`, from any thread's."""
        if asyncio.get_running_loop() is self.loop:
            return await work
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.loop))


@dataclass(frozen=True)
class ToolContext:
    user_id: str
    """From the conversation, never from the model."""
    conversation_id: str
    """Empty under `moot tool`."""
    idempotency_key: str
    """The same each time that this call is tried. Pass it on to whatever has the effect."""
    team: str
    agent: str
    language: str
    """The user's: `en`, `zh-Hans` or `zh-Hant`."""
    now: datetime
    """In the team's time zone."""
    firm: Any
    """Short for `sections["firm"]`."""
    runtime: Runtime
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set once nobody waits for the result. A plain `def` that checks it can stop itself, before it is stopped."""
    sections: Mapping[str, Any] = field(default_factory=dict)
    """What plug-ins add to team.yaml, by key."""
    metadata: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    """What the application gave this conversation, with a service's or an admin's token."""
    claims: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    """The chosen claims of the user's JWT.

    They are those of the token with which the user last wrote, and stay when it expires. A flow's own code keeps those
    that it began with, while the tools that it calls get the latest.
    """
    client_metadata: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    """What a customer's own client sent as metadata. Nobody vouches for it."""
    by: str | None = field(default=None, kw_only=True)
    """Who wrote this turn's message or filled in this form, if not the user: the name of an admin or an application."""
    _scheduled: list[str] = field(default_factory=list, kw_only=True, repr=False, compare=False)

    @property
    def sandbox(self) -> bool:
        """Whether the conversation is an operator's experiment, which should change nothing outside."""
        return is_sandbox(self.conversation_id)

    @property
    def _memory_owner(self) -> str:
        return memory_owner(self.user_id, self.conversation_id)

    @property
    def repo(self) -> Path | None:
        """The local folder that `--repo` gave this conversation, or the whole stack."""
        return BoundFolders(self.runtime.data, "repo").find(self.conversation_id) if self.runtime.data else None

    @property
    def cache(self) -> Path | None:
        """A folder on this worker's disk for what can be made again. It may not exist yet."""
        return self.runtime.data.cache if self.runtime.data else None

    def status(self, message: str) -> None:
        """Show the user how the call is going. Does not wait, and works from any thread."""
        self.runtime.loop.call_soon_threadsafe(self.runtime.report, message)

    async def search_knowledge(self, query: str, limit: int = 5, language: str | None = None) -> list[requests.Passage]:
        body = requests.SearchKnowledge(team=self.team, query=query, limit=limit, language=language)

        async def search() -> list[requests.Passage]:
            self.runtime.record_passages(found := (await self._ask(requests.SEARCH_KNOWLEDGE, body)).passages)
            return found

        return await self.runtime.do(search())

    async def recall(self, query: str | None = None) -> list[requests.Fact]:
        """What is known about this user: all of it, or what fits a query."""
        body = requests.RecallFacts(user_id=self._memory_owner, query=query)
        return (await self._ask(requests.RECALL_FACTS, body)).facts

    async def remember(self, facts: Iterable[requests.NewFact | Json]) -> list[requests.Fact]:
        """Save facts, each `{key, value, kind}`. One with the key of an earlier one replaces it."""
        body = requests.SaveFacts(
            user_id=self._memory_owner,
            by=self.by,
            facts=[requests.NewFact.model_validate(fact) for fact in facts],
            origin=self.agent,
            conversation_id=self.conversation_id or None,
        )
        return (await self._ask(requests.SAVE_FACTS, body)).facts

    async def forget(self, keys: Iterable[str]) -> list[requests.Fact]:
        """Delete the facts with these keys, and those that depend on them."""
        body = requests.ForgetFacts(user_id=self._memory_owner, keys=list(keys))
        return (await self._ask(requests.FORGET_FACTS, body)).facts

    async def schedule(self, message: str, when: Duration | datetime, name: str | None = None) -> str:
        """Have the team answer this message later, in this conversation. It replaces one of the same name.

        `when` is a length of time, or a time, by default in the team's zone. Returns an id for `unschedule`.
        """
        from moot_log.decisions.schedules import schedule_message

        if not (self.conversation_id and message.strip()):
            raise MootError("a scheduled message needs some text, and a conversation")
        if isinstance(when, datetime):
            until = when.replace(tzinfo=when.tzinfo or self.now.tzinfo)
        else:
            until = now() + timedelta(seconds=seconds(when))
        # The same when this call is tried again, so that it is scheduled once.
        self._scheduled.append(message)
        wait_id = f"later_{key_of(f'{self.idempotency_key} {len(self._scheduled)}')[:20]}"
        scheduled = MessageScheduled(wait_id=wait_id, until=until, content=f"{message}", name=name and f"{name}")
        rule = partial(schedule_message, message=scheduled, fires=self.runtime.has_effects)
        await self.runtime.do(self._write(rule))
        return wait_id

    async def unschedule(self, name_or_id: str) -> bool:
        """False if no such message is waiting."""
        from moot_log.decisions.schedules import unschedule_message

        found: list[bool] = []
        await self.runtime.do(self._write(lambda draft: found.append(unschedule_message(draft, name_or_id))))
        return any(found[-1:])

    async def _write(self, rule: Callable[["Draft"], object]) -> None:
        await self.runtime.write(rule)

    async def _ask(self, verb: requests.Verb[requests.Q, requests.R], body: requests.Q) -> requests.R:
        async def ask() -> requests.R:
            return await (await self.runtime.connect()).request(verb, body, self.conversation_id or self.user_id)

        return await self.runtime.do(ask())
