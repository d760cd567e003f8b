"""Waiting for a condition, on a machine that may be slow."""

import time

PATIENCE_S = 45


def wait_until(condition, what="a condition", timeout=PATIENCE_S):
    """The first true value of `condition()`. `what` may be a function, to describe how things stand at the end."""
    deadline, pause = time.monotonic() + timeout, 0.02
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(pause)
        pause = min(pause * 1.3, 0.2)
    return value
