"""Finds a nats-server that is new enough, and fetches one when the machine has none."""

from moot_cli.nats_program.find import find_nats_server
from moot_cli.nats_program.version import NatsServerError

__all__ = ["NatsServerError", "find_nats_server"]
