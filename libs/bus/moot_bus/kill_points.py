"""Named points at which a process can be told to die, for fault tests.

`MOOT_KILL_AT=after_append:3` kills it the third time that it comes to `after_append`.
"""

import functools
import os
import signal
from collections import Counter
from typing import Literal

Point = Literal["before_append", "after_append", "before_ack", "after_ack"]

_reached: Counter[str] = Counter()


@functools.cache
def is_armed() -> bool:
    return "MOOT_KILL_AT" in os.environ


def reach(point: Point) -> None:
    if is_armed():
        _reached[point] += 1
        if os.environ["MOOT_KILL_AT"] == f"{point}:{_reached[point]}":
            os.kill(os.getpid(), signal.SIGKILL)
