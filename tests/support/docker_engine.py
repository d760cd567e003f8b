"""Decides whether test servers run in containers or as local programs."""

import functools
import os
from pathlib import Path

SOCKETS = (Path("/var/run/docker.sock"), Path.home() / ".docker/run/docker.sock")


@functools.cache
def use_containers() -> bool:
    """True where a local Docker engine answers, unless TEST_SERVERS=local asks for the quicker local programs."""
    if os.environ.get("TEST_SERVERS") == "local":
        return False
    # An engine on another machine will not do: the servers publish on loopback and mount a local folder.
    host = os.environ.get("DOCKER_HOST")
    if not (host.startswith("unix://") if host else any(map(os.path.exists, SOCKETS))):
        return False

    from docker.errors import DockerException
    from testcontainers.core.docker_client import DockerClient

    try:
        client = DockerClient(timeout=5).client
        try:
            return bool(client.ping())
        finally:
            client.close()
    except (DockerException, OSError):
        return False
