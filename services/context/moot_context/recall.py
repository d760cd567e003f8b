"""The memory service's answers, kept for as long as the user's facts in NATS stay the same."""

from collections import OrderedDict

from moot_bus.bus import Bus
from moot_bus.versions import Version, version_of
from moot_contracts.requests import RECALL_FACTS, Fact, RecallFacts
from moot_contracts.subjects import key_of

_KEPT = 1000


class Recall:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._answers: OrderedDict[bytes, tuple[Version, list[Fact]]] = OrderedDict()

    async def __call__(self, request: RecallFacts) -> list[Fact]:
        version = await version_of(self._bus, "memory", f"{key_of(request.user_id)}.*")
        kept = self._answers.pop(question := request.encode(), None)
        if kept is None or kept[0] != version:
            kept = version, (await self._bus.request(RECALL_FACTS, request, sticky=request.user_id)).facts
        self._answers[question] = kept
        if len(self._answers) > _KEPT:
            self._answers.popitem(last=False)
        return kept[1]
