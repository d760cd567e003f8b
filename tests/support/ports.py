"""Loopback ports for servers that must come back on the same one."""

import random
import socket

# Below every system's ephemeral range, or an outgoing connection could take the port while its server is down.
PORTS = range(15000, 32000)


def free_port() -> int:
    for port in random.SystemRandom().sample(PORTS, 100):
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port
    raise RuntimeError(f"No free loopback port in {PORTS}")
