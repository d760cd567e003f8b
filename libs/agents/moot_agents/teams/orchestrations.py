"""What `orchestration:` may say, for each mode. The coordinator has the modes themselves."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from moot_agents.teams.spec import Section


class Orchestration(Section):
    type: str
    lead: str | None = None
    """The agent that answers the user. It may be left out if the team has only one."""

    def named_agents(self) -> Iterator[tuple[str, tuple[str | int, ...]]]:
        """Every agent that it names, and the keys at which it does."""
        if self.lead:
            yield self.lead, ("lead",)


class SingleAgent(Orchestration):
    type: Literal["single_agent"]


class Coordinator(Orchestration):
    type: Literal["coordinator"]
    lead: str
    specialists: list[str] = Field(default_factory=list)

    def named_agents(self) -> Iterator[tuple[str, tuple[str | int, ...]]]:
        yield from super().named_agents()
        yield from ((name, ("specialists", index)) for index, name in enumerate(self.specialists))


ORCHESTRATIONS: dict[str, type[Orchestration]] = {"coordinator": Coordinator, "single_agent": SingleAgent}
