"""SIGTERM, in a command that holds conversations in scratch files."""

import signal
import threading
from types import FrameType


def treat_sigterm_as_ctrl_c() -> None:
    """By default it ends the process on the spot, and the files would stay."""

    def interrupt(_: int, frame: FrameType | None) -> None:
        # Not by raising SIGINT, which a script's background jobs ignore.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, interrupt)
