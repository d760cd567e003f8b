"""The one place that calls models. It remembers the dialects and windows that errors reveal, until it is closed."""

import asyncio
import contextlib
import logging
import re
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Self

from moot_agents.models.admission.queues import Queues
from moot_agents.models.catalogue import Model, configured_models, find_model
from moot_agents.models.failures import FATAL, RECOVERED, ModelFailed, adapt, window_in
from moot_agents.models.providers import DEFAULT, Provider, providers, split_name
from moot_agents.models.stream import Reply
from moot_agents.models.wires import Wire, open_wire
from moot_agents.settings import RunSettings
from moot_bus.errors import MootError
from moot_contracts.base import Json, now
from moot_contracts.workers import ModelProblem

logger = logging.getLogger("moot.models")

_UNTIL_FIXED = (*FATAL, "unknown_model")
_TEMPORARY_SHOWN_FOR = timedelta(minutes=30)


class ModelClient:
    def __init__(self, api_key: str | None = None) -> None:
        """`api_key` takes the place of the default provider's setting."""
        self.queues = Queues()
        self._api_key = api_key
        self._timeout_s = RunSettings.read().model_timeout
        self._wires: dict[str, Wire] = {}
        self._opening = asyncio.Lock()
        self._dialects: dict[str, Json] = {}
        self._windows: dict[str, int] = {}
        self._problems: dict[str, ModelProblem] = {}
        self._guessed_prices: dict[str, ModelProblem] = {}

    @classmethod
    @contextlib.asynccontextmanager
    async def configured(cls, also: Iterable[Model] = ()) -> AsyncIterator[Self | None]:
        """None if no provider is set up. Raises MootError if one that the settings or `also` name cannot work."""
        models = [each for each in (*configured_models(), *also) if each.provider.is_set_up]
        if not (models or any(each.key for each in providers().values())):
            yield None
            return
        client = cls()
        try:
            for model in models:
                await client._wire(model.provider)
            yield client
        finally:
            await client.close()

    def as_learned(self, model: Model) -> Model:
        """The model with the dialect and the window that it has turned out to have."""
        if changes := self._dialects.get(model.id):
            model = replace(model, dialect=model.dialect.model_copy(update=changes))
        if window := self._windows.get(model.id):
            model = replace(model, window=min(window, model.window or window))
        return model

    def warn_of_guessed_prices(self, models: Iterable[Model]) -> None:
        for model in models:
            if model.price_warning and model.provider.is_set_up and model.id not in self._guessed_prices:
                logger.warning("%s", model.price_warning)
                self._guessed_prices[model.id] = ModelProblem(model=model.id, kind="price", detail=model.price_warning)

    def problems(self) -> list[ModelProblem]:
        """A fallback may never be called again, so a temporary failure is shown only for a while."""
        since = now() - _TEMPORARY_SHOWN_FOR
        failures = [each for each in self._problems.values() if each.kind in _UNTIL_FIXED or (each.at or since) > since]
        return [*failures, *self.queues.problems(), *self._guessed_prices.values()]

    async def ask(self, request: Json, reply: Reply, model: Model | None = None) -> None:
        """Fill `reply` to its stop reason, or raise ModelFailed."""
        model = model or self.as_learned(find_model(request["model"]))
        streamed = model.dialect.always_stream or reply.expected_s is None or reply.expected_s > self._timeout_s
        reply.think_opened = model.dialect.think_opened
        try:
            try:
                wire = self._wires.get(model.provider.name) or await self._wire(model.provider)
            except MootError as error:
                raise ModelFailed("invalid_key", str(error)) from error
            await wire.ask(model, request, reply, streamed=streamed)
        except ModelFailed as failed:
            self._learn(model, request, failed)
            self.report(model, failed)
            raise
        if self._problems:
            self._problems = {key: each for key, each in self._problems.items() if not _is_disproved(each, model)}
        if reply.think_opened and not model.dialect.think_opened:
            self._dialects.setdefault(model.id, {})["think_opened"] = True
        elif model.dialect.think_opened and not reply.think_opened:
            self._dialects.get(model.id, {}).pop("think_opened", None)

    async def warm(self, request: Json, model: Model | None = None) -> None:
        """Have a prompt cached, and nothing written."""
        await self.ask(request | {"max_tokens": 0}, Reply(lambda _: None, expected_s=0), model)

    def report(self, model: Model, failed: ModelFailed) -> None:
        """To the diagnostics and, until the model answers again, to `moot status` and the console."""
        if len(key := model.provider.key or "") >= 8:
            # By its start, because the message may have been cut within it.
            failed.args = (re.sub(rf"{re.escape(key[:12])}[^\s\"',)]*", "***", str(failed)),)
        needs_operator = failed.failure not in (*RECOVERED, "refused")
        level = logging.WARNING if needs_operator else logging.INFO
        logger.log(level, "a call to %s failed (%s): %s", model.id, failed.failure, failed)
        if needs_operator:
            self._problems[model.id] = ModelProblem(model=model.id, kind=failed.failure, detail=str(failed), at=now())

    async def close(self) -> None:
        self.queues.close()
        for wire in self._wires.values():
            await wire.close()

    async def _wire(self, provider: Provider) -> Wire:
        async with self._opening:
            if provider.name not in self._wires:
                if self._api_key and provider.name == DEFAULT:
                    provider = provider.with_key(self._api_key)
                # In a thread, because importing an SDK would stop the heartbeats.
                self._wires[provider.name] = await asyncio.to_thread(open_wire, provider, self._timeout_s)
        return self._wires[provider.name]

    def _learn(self, model: Model, request: Json, failed: ModelFailed) -> None:
        blocks = (block for each in request["messages"] for block in each["content"] if isinstance(block, dict))
        if failed.failure == "attachment" and not any(block["type"] in ("image", "document") for block in blocks):
            failed.failure = failed.without_files
        if failed.failure == "too_long" and (window := window_in(str(failed))):
            self._windows[model.id] = window
        elif failed.failure in ("rejected", "attachment") and (changes := adapt(model.dialect, request, str(failed))):
            self._dialects.setdefault(model.id, {}).update(changes)
            failed.failure = "adapted"


def _is_disproved(problem: ModelProblem, answered: Model) -> bool:
    of_the_account = problem.kind in ("invalid_key", "billing")
    return problem.model == answered.id or (
        of_the_account and split_name(problem.model)[0].name == answered.provider.name
    )
