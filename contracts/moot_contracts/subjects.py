"""NATS subjects. Every name that goes into one passes through `token`."""

import hashlib
import re
from typing import NamedTuple

from moot_contracts.base import VERSION

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
DEFAULT_RELEASE = "stable"
SANDBOX = "conv_sandbox"
"""The kind of id that a sandbox fork has."""

EVENTS = "moot.events"
LIVE = "moot.live"
ANNOUNCE = f"moot.v{VERSION}.workers.announce"
ROLL_CALL = f"moot.v{VERSION}.workers.call"
METRICS = f"moot.v{VERSION}.workers.metrics"
MODEL_LOAD = f"moot.v{VERSION}.workers.load"
FORGET = f"moot.v{VERSION}.log.forget"
"""The log was refilled, so the positions that processes remember mean nothing any more."""

_NAME = re.compile(NAME_PATTERN)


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
    return f"{EVENTS}.{token(conversation_id)}.{tail}"


def conversation(conversation_id: str) -> str:
    return f"{EVENTS}.{token(conversation_id)}.>"


def conversation_of(subject: str) -> str:
    return subject.split(".")[2]


def live(conversation_id: str) -> str:
    return f"{LIVE}.{token(conversation_id)}.>"


def orders(address: Address) -> str:
    return f"{EVENTS}.*.{'.'.join(map(token, address))}"


def request(service: str, release: str, verb: str) -> str:
    return f"moot.v{VERSION}.{token(service)}.{token(release)}.{verb}"
