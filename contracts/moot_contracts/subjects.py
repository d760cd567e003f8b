"""NATS subjects. Every name that goes into one passes through `token`."""

import hashlib
import re
from typing import NamedTuple

from moot_contracts.version import VERSION

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
DEFAULT_RELEASE = "stable"
SANDBOX = "conv_sandbox"
"""The kind of id that a sandbox fork has."""

MAX_PARTITIONS = 16
"""NATS's permissions must name each one."""

EVENTS = "moot.events"
LIVE = "moot.live"
ANNOUNCE = f"moot.v{VERSION}.workers.announce"
ROLL_CALL = f"moot.v{VERSION}.workers.call"
METRICS = f"moot.v{VERSION}.workers.metrics"
MODEL_LOAD = f"moot.v{VERSION}.workers.load"
PARTITIONS = f"moot.v{VERSION}.workers.partitions"
"""The log has grown. The message is its number of partitions."""
FORGET = f"moot.v{VERSION}.log.forget"
"""The log was refilled, so the positions that processes remember mean nothing any more."""

_NAME = re.compile(NAME_PATTERN)
_PARTITION_OF_ENDING = {f"p{number}": number for number in range(1, MAX_PARTITIONS)}


class Address(NamedTuple):
    """Who should act on an order."""

    service: str
    release: str
    team: str


FOLLOW_UP = Address("followup", "any", "any")
"""For commits that set a deadline or that the firm is told about. Any release may act on them."""


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def is_sandbox(conversation_id: str) -> bool:
    """Whether it is an operator's experiment. The id says so, so that a reader of the whole log needs no look-up."""
    return conversation_id.startswith(f"{SANDBOX}_")


def partition_of(conversation_id: str) -> int:
    """An id that ends in `_p3` is in partition 3, and one with no such ending in 0. So no conversation ever moves."""
    start, _, ending = conversation_id.rpartition("_")
    return _PARTITION_OF_ENDING.get(ending, 0) if start else 0


def in_partition(name: str, partition: int) -> str:
    """The id that a conversation of this name has there."""
    return f"{name}_p{partition}" if partition else name


def events(partition: int) -> str:
    """What the subjects of a partition's commits begin with."""
    return f"{EVENTS}-{partition}" if partition else EVENTS


def memory_owner(user_id: str, conversation_id: str) -> str:
    """Whose facts a conversation reads and saves. A sandbox has its own."""
    return conversation_id if is_sandbox(conversation_id) else user_id


def token(name: str) -> str:
    if not is_name(name):
        raise ValueError(f"{name!r} is not a valid name: use up to 64 letters, digits, '-' and '_'")
    return name


def key_of(text: str) -> str:
    """A hash that is valid in a subject, for any text, such as a user id."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def commit(conversation_id: str, address: Address | None) -> str:
    tail = ".".join(map(token, address)) if address else "log"
    return f"{events(partition_of(conversation_id))}.{token(conversation_id)}.{tail}"


def conversation(conversation_id: str) -> str:
    return f"{events(partition_of(conversation_id))}.{token(conversation_id)}.>"


def conversation_of(subject: str) -> str:
    return subject.split(".")[2]


def live(conversation_id: str) -> str:
    return f"{LIVE}.{token(conversation_id)}.>"


def orders(address: Address, partition: int = 0) -> str:
    return f"{events(partition)}.*.{'.'.join(map(token, address))}"


def commits(partition: int, address: Address | None = None) -> str:
    """All of a partition's, or its orders to an address."""
    return orders(address, partition) if address else f"{events(partition)}.>"


def request(service: str, release: str, verb: str) -> str:
    return f"moot.v{VERSION}.{token(service)}.{token(release)}.{verb}"
