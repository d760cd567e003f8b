"""Who may do what in NATS. `python -m moot_cli.nats_accounts` prints infra/deploy/nats-accounts.conf."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from moot_bus import stream_names
from moot_bus.settings import OPERATOR
from moot_contracts import subjects

READER = "reader"
_PARTITIONS = range(subjects.MAX_PARTITIONS)


@dataclass(frozen=True)
class Needs:
    """A store is `log`, `blobs` or a table. Whoever writes one may read it."""

    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    """The services that it sends requests to."""
    pulls_orders: bool = False
    erases: bool = False
    moves_leaders: bool = False


# Services of 0.1.0 may run beside these, so each keeps what it had there: its workers write `records`, and its
# gateway reads `memory`. A gateway also needs all that the follow-up service does, since it may host that.
_RUNS_AGENTS = Needs(
    reads=("conversations", "knowledge", "memory"),
    writes=("log", "blobs", "snapshots", "teams", "records"),
    asks=("context", "memory", "workspace"),
    pulls_orders=True,
)
SERVICES = {
    "gateway": Needs(
        reads=("teams", "memory"),
        writes=(
            *("log", "blobs", "snapshots", "channels", "conversations"),
            *("knowledge", "records", "routes", "schedules", "tokens"),
        ),
        asks=("coordinator", "context", "memory", "audit", "workspace"),
        pulls_orders=True,
        moves_leaders=True,
    ),
    "followup": Needs(
        reads=("teams",),
        writes=("log", "blobs", "snapshots", "conversations", "records", "routes", "schedules"),
        asks=("memory",),
        pulls_orders=True,
        moves_leaders=True,
    ),
    # It writes a route when USE_MULTI_AGENT is set.
    "coordinator": replace(_RUNS_AGENTS, writes=(*_RUNS_AGENTS.writes, "routes")),
    "specialists": _RUNS_AGENTS,
    "context": Needs(reads=("teams", "memory"), writes=("blobs", "knowledge"), asks=("memory",)),
    "memory": Needs(writes=("memory",)),
    "audit": Needs(
        reads=("channels", "knowledge", "schedules", "teams"),
        writes=("log", "blobs", "snapshots", "conversations", "memory", "records", "tokens"),
        asks=("memory", "workspace"),
        erases=True,
    ),
    "workspace": Needs(reads=("snapshots",), writes=("log", "blobs")),
}
USERS = (OPERATOR, *SERVICES, READER)


def accounts(passwords: dict[str, str]) -> dict[str, Any]:
    """The `accounts` of a NATS configuration, with a user for each password."""
    users = [
        {"user": name, "password": password} | ({} if name == OPERATOR else {"permissions": _permissions(name)})
        for name, password in passwords.items()
        if name != READER
    ]
    requests = ["$JS.API.INFO", *_calls("STREAM.INFO.{}", "log"), *_reading("log"), *_reading("blobs")]
    # Readers have an account of their own. Within one, a request's reply subject would let them write.
    return {
        "MOOT": {
            "jetstream": "enabled",
            "users": users,
            "exports": [
                {"stream": "moot.live.>"},
                *({"service": each, "response_type": "stream"} for each in requests),
            ],
        },
        "READERS": {
            "users": [{"user": READER, "password": passwords[READER], "permissions": {"publish": requests}}],
            "imports": [
                {"stream": {"account": "MOOT", "subject": "moot.live.>"}},
                *({"service": {"account": "MOOT", "subject": each}} for each in requests),
            ],
        },
    }


def _permissions(service: str) -> dict[str, list[str]]:
    needs = SERVICES[service]
    readable = dict.fromkeys((*needs.writes, *needs.reads, "routes"))
    publish = ["_INBOX.>", "moot.v1.workers.*", "$JS.API.STREAM.INFO.*", *(f"moot.v1.{each}.>" for each in needs.asks)]
    # Whichever service starts first creates the streams. To create one that exists changes nothing.
    publish.append("$JS.API.STREAM.CREATE.*")
    subscribe = [f"_INBOX.{service}.>", "moot.v1.workers.*", f"moot.v1.{service}.>"]
    for store in readable:
        publish += _reading(store)
    for store in needs.writes:
        if store == "log":
            publish += map(subjects.commits, _PARTITIONS)
        else:
            publish.append("$O.moot_blobs.>" if store == "blobs" else f"$KV.moot_{store}.>")
        if needs.erases or store == "blobs":
            publish += _calls("STREAM.PURGE.{}", store)
        if needs.erases:
            publish += _calls("STREAM.MSG.DELETE.{}", store)
    if "log" in readable:
        subscribe += ["moot.live.>", "moot.v1.log.*"]
    if needs.erases:
        publish.append("moot.v1.log.*")
    if needs.pulls_orders:
        for call in ("CREATE.{}.>", "DURABLE.CREATE.{}.>", "INFO.{}.>", "MSG.NEXT.{}.>", "LIST.{}"):
            publish += _calls(f"CONSUMER.{call}", "log")
        publish.append("$JS.ACK.>")
    if needs.moves_leaders:
        publish += _calls("STREAM.LEADER.STEPDOWN.{}", "log")
    return {"publish": publish, "subscribe": subscribe}


def _reading(store: str) -> list[str]:
    return [each for call in ("DIRECT.GET.{}", "DIRECT.GET.{}.>", "STREAM.MSG.GET.{}") for each in _calls(call, store)]


def _calls(call: str, store: str) -> list[str]:
    """A subject of JetStream's API for each of a store's streams. No wildcard matches a part of a name."""
    names = {"log": [*map(stream_names.log, _PARTITIONS)], "blobs": ["OBJ_moot_blobs"]}.get(store, [f"KV_moot_{store}"])
    return [f"$JS.API.{call.format(each)}" for each in names]


def deployed_accounts() -> str:
    """Every user, with its password taken from the server's environment."""
    passwords = {name: f"$NATS_PASSWORD_{name.upper()}" for name in USERS}
    text = re.sub(r'"(\$NATS_PASSWORD_\w+)"', r"\1", json.dumps(accounts(passwords), indent=2))
    text = re.sub(r"\{\n[^{}\[]*\}", lambda flat: " ".join(flat[0].split()), text)
    # A call's subjects for all the partitions share a line.
    text = re.sub(r",\n +(?=[^\n]*(MOOT_LOG_|moot\.events-)\d)", ", ", text)
    return f"# Generated by `python -m moot_cli.nats_accounts`: change that module, not this file.\naccounts: {text}\n"


if __name__ == "__main__":
    print(deployed_accounts(), end="")
