"""Real model calls from a sandbox, which together stay under a cap."""

import asyncio

from moot_agents.models.catalogue import Model
from moot_agents.models.client import ModelClient
from moot_agents.models.failures import ModelFailed
from moot_agents.models.stream import Reply
from moot_agents.runs.run import Run
from moot_contracts.base import Json
from moot_contracts.events import ModelStart
from moot_contracts.text import estimate_tokens

REACHED = "it reached --max-usd"


class CapReached(ModelFailed):
    def __init__(self) -> None:
        super().__init__("billing", REACHED)


class Spending:
    """A call begins only if its worst case fits beside those in flight."""

    def __init__(self, max_usd: float) -> None:
        self._max_usd, self.spent_usd = max_usd, 0.0
        self._reserved: list[float] = []
        self._settled = asyncio.Event()

    async def ask(self, models: ModelClient, run: Run, request: Json, reply: Reply, model: Model) -> None:
        """Raises ModelFailed."""
        start = run.state.open_call
        assert start
        while self.spent_usd + sum(self._reserved) + start.reserved_usd > self._max_usd:
            if not self._reserved:
                raise CapReached
            self._settled.clear()
            await self._settled.wait()
        self._reserved.append(start.reserved_usd)
        try:
            await models.ask(request, reply, model)
        finally:
            self._reserved.remove(start.reserved_usd)
            self.spent_usd += _cost(model, reply, start)
            self._settled.set()


def _cost(model: Model, reply: Reply, start: ModelStart) -> float:
    """A provider that does not say what a call used charges for it all the same."""
    if reply.cost_usd is not None:
        return reply.cost_usd
    usage = reply.usage.model_copy()
    if reply.began:
        usage.input_tokens = usage.input_tokens if usage.prompt_tokens else start.estimated_input_tokens
        usage.output_tokens = usage.output_tokens or min(estimate_tokens(reply.written()), start.max_tokens)
    return model.price.cost(usage)
