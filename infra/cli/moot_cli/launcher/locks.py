"""Locks on the data folder. The system releases them when their holders die, however they die."""

import fcntl
import os
import time
from typing import Self

from moot_bus.settings import DataFolder

STACK = "stack.lock"
"""Held by the launcher and its NATS."""
USERS = "users.lock"
"""Shared by the commands that are using the stack."""


class Lock:
    def __init__(self, data: DataFolder, name: str) -> None:
        data.create()
        self.fd = os.open(data.path / name, os.O_RDWR | os.O_CREAT, 0o600)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)

    def take(self, patience_s: float = 0, *, shared: bool = False) -> bool:
        deadline = time.monotonic() + patience_s
        while True:
            try:
                fcntl.flock(self.fd, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.02)
            else:
                return True


def stack_runs(data: DataFolder) -> bool:
    if not (data.path / STACK).exists():
        return False
    with Lock(data, STACK) as lock:
        return not lock.take(shared=True)
