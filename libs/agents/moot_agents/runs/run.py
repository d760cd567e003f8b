"""A run that a worker holds, and all that its steps can reach through it."""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from moot_agents.language import user_language
from moot_agents.models.admission.queue import Queue
from moot_agents.models.admission.queues import Queues
from moot_agents.models.catalogue import Model, with_fallback
from moot_agents.models.client import ModelClient
from moot_agents.models.failures import ModelFailed
from moot_agents.models.prefix import Prefixes
from moot_agents.models.stream import Reply
from moot_agents.phrases import phrase
from moot_agents.runs.hooks import Hooks
from moot_agents.team_code.calls import TeamCode, TeamCodes
from moot_agents.teams.agent_files import Agent
from moot_agents.teams.schemas import structured
from moot_agents.teams.team import Team
from moot_agents.tools.definition import Tool
from moot_bus.errors import Refused
from moot_bus.settings import DataFolder
from moot_contracts.base import Json, now
from moot_contracts.events import RunClaimed, StepComplete
from moot_contracts.requests import ContextBlocks
from moot_log.conversation import Conversation
from moot_log.decisions.claims import is_wanted
from moot_log.decisions.closing import Ending
from moot_log.decisions.releases import keep_releases
from moot_log.draft import Draft, Rule
from moot_log.log import Log
from moot_log.state import RunState, State

T = TypeVar("T")
Work = Callable[["Run"], Awaitable[Ending]]

_CHAIN_CACHED_S = 60


class RunLost(Exception):
    """The run has ended, or another worker holds it."""


class Suspended(Exception):
    """The run cannot go on until a person has made one of these decisions."""

    def __init__(self, decision_ids: list[str]) -> None:
        self.decision_ids = decision_ids


class Outside:
    """A run's external calls: models, tools, context and the clock. A backtest overrides them with recordings."""

    def __init__(self, models: ModelClient | None, data: DataFolder | None = None) -> None:
        self.models, self.data = models, data
        self._queues = models.queues if models else Queues()
        self._chains: dict[str, tuple[float, list[Model]]] = {}

    def chain(self, name: str) -> list[Model]:
        """The models to try. Every call needs them, so they are looked up only as often as a price may change."""
        until, models = self._chains.get(name, (0, []))
        if time.monotonic() > until:
            self._chains[name] = time.monotonic() + _CHAIN_CACHED_S, (models := with_fallback(name))
        return models

    def has_model(self, run: "Run") -> bool:
        return any(self.can_call(run, each) for each in self.chain(run.agent.model))

    def can_call(self, run: "Run", model: Model) -> bool:
        return self.models is not None and model.provider.is_set_up

    def as_learned(self, model: Model) -> Model:
        return self.models.as_learned(model) if self.models else model

    def queue(self, model: Model) -> Queue:
        return self._queues.of(model)

    def report(self, model: Model, failed: ModelFailed) -> None:
        if self.models:
            self.models.report(model, failed)

    def now(self, run: "Run") -> datetime:
        """The time that agents and tools are told."""
        return now()

    async def model(self, run: "Run", request: Json, reply: Reply, model: Model | None = None) -> None:
        """Fill `reply`, or raise ModelFailed."""
        assert self.models
        await self.models.ask(request, reply, model)

    async def context(self, run: "Run", fetch: Callable[[], Awaitable[ContextBlocks]]) -> ContextBlocks:
        return await fetch()

    async def block(self, run: "Run", name: str, fetch: Callable[[], Awaitable[str]]) -> str:
        """One of the team's own."""
        return await fetch()

    async def tool(self, run: "Run", tool: Tool, given: Json, execute: Callable[[], Awaitable[Any]]) -> Any:
        return await execute()


@dataclass(frozen=True)
class Workplace:
    """What all the runs of a worker share."""

    log: Log
    outside: Outside
    prefixes: Prefixes
    slot_lent: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext
    """Within it, the run does not count against the worker's slots."""
    code: TeamCodes = field(default_factory=TeamCodes)


@dataclass
class Run:
    workplace: Workplace
    conversation: Conversation
    id: str
    holder: str
    team: Team
    agent: Agent
    unfinished_text: Callable[[], str] = str
    """What the model has written of the reply that it is giving."""
    first_claim: RunClaimed | None = None
    """One that is stored with the run's first write."""
    deadline: float = math.inf
    clock: asyncio.Timeout | None = None
    """What stops the work at the deadline."""
    hooks: Hooks = field(default_factory=Hooks)
    _deferred: list[Rule] = field(default_factory=list)

    @property
    def state(self) -> RunState:
        """As stored, so without what `later` was given."""
        state = self.conversation.state
        if (run := state.run(self.id)) is None or (run.holder != self.holder and not self.is_held(state)):
            raise RunLost
        return run

    @property
    def code(self) -> TeamCode:
        return self.workplace.code.of(self.team.source)

    @property
    def speaks(self) -> bool:
        return self.state.start is None or self.state.start.speaks

    @property
    def task(self) -> str:
        """What the user wrote for this turn, or what the agent was asked."""
        if start := self.state.start:
            return start.task
        assert self.conversation.state.turn
        messages = self.conversation.state.turn.messages
        return "\n".join(each.content for each in messages if each.message_source != "decision")

    @property
    def output_schema(self) -> Json | None:
        """What its provider is asked to keep to."""
        asked = self.state.start and self.state.start.output_schema
        return asked or (structured(self.team.output_of(self.agent)) if self.agent.output else None)

    @cached_property
    def language(self) -> str:
        start = self.state.start
        return start.language if start else user_language(self.conversation.state)

    def now(self) -> datetime:
        return self.workplace.outside.now(self).astimezone(self.team.zone)

    def is_held(self, state: State) -> bool:
        if (run := state.run(self.id)) and run.claim is None and self.first_claim:
            return is_wanted(state, self.id, self.first_claim.order)
        return run is not None and run.holder == self.holder

    def release(self, service: str, agent: str | None = None) -> str:
        """Where the route sends this conversation's work. A flow that has stayed behind keeps its agents with it."""
        routes, flow = self.workplace.log.bus.routes, self.conversation.state.flow
        if service == "specialists" and flow and flow.start.lasting and flow.turn_id and (own := flow.claim):
            is_behind = own.release != routes.release("coordinator", self.conversation.id, self.team.name)
            if is_behind and not routes.was_rolled_back(own.release, own.at, "coordinator", self.team.name):
                return own.release
        return routes.release(service, self.conversation.id, self.team.name, agent)

    def failure(self, code: str, detail: str | None = None) -> Ending:
        return Ending("error", code=code, message=phrase(code, self.language), detail=detail)

    def later(self, rule: Rule) -> None:
        """Have a rule join the next write, which saves a commit. Every step and the run's end begin with one."""
        self._deferred.append(rule)

    async def write(self, rule: Callable[[Draft], T]) -> T:
        """Store what a rule adds to the draft, provided that the run is still this worker's. It may be run again."""
        deferred, self._deferred = self._deferred, []
        results: list[T] = []

        def if_held(draft: Draft) -> None:
            if not self.is_held(draft.state):
                raise RunLost
            if self.first_claim and draft.run(self.id).claim is None:
                draft.add(self.first_claim, run_id=self.id)
            for each in deferred:
                each(draft)
            results.append(rule(draft))
            keep_releases(draft, self.workplace.log.bus.routes)

        try:
            # Wait out an outage, because giving up would throw away a result that has been paid for.
            await self.conversation.write(if_held, patient=True)
        except Refused as refusal:
            if refusal.code == "not_found":
                raise RunLost from refusal
            raise
        return results[-1]

    async def flush(self) -> None:
        if self._deferred or self.state.claim is None:
            await self.write(lambda _: None)

    async def step(self, key: str, work: Callable[[], Awaitable[Any]]) -> Any:
        """The JSON value of some work, which is not done again once it is recorded."""
        if key not in self.state.steps:
            await self.flush()
            value = await work()
            await self.write(lambda draft: draft.add(StepComplete(step=key, value=value), run_id=self.id))
        return self.state.steps[key]
