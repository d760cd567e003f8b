"""The bodies of the gateway's API for releases and routes."""

from typing import Annotated

from pydantic import Field

from moot_contracts.base import Contract, Incoming
from moot_contracts.workers import Announcement


class RouteRollback(Incoming):
    target: str = Field(max_length=200)
    """A service, a team, or `team/agent`."""
    force: bool = False
    """Go ahead even if a release has no live worker."""


class NewRoute(RouteRollback):
    weights: dict[str, Annotated[int, Field(strict=True)]] = Field(max_length=20)
    """By release."""


class Workers(Contract):
    workers: list[Announcement]
    """One for each release that a live process serves."""
