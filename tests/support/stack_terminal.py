"""A command in a pseudo-terminal, as a person sees it and types at it."""

import contextlib
import os
import pty
import select

from tests.support.stack_waiting import PATIENCE_S, wait_until


class Terminal:
    def __init__(self, stack, *args):
        self._fd, theirs = pty.openpty()
        self.process = stack.popen(*args, stdin=theirs, stdout=theirs, stderr=theirs, env={"TERM": "xterm"})
        os.close(theirs)
        self._shown, self._seen = b"", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_S)
        finally:
            os.close(self._fd)

    @property
    def shown(self):
        with contextlib.suppress(OSError):
            while select.select([self._fd], [], [], 0)[0] and (more := os.read(self._fd, 65536)):
                self._shown += more
        return self._shown.decode(errors="replace")

    def expect(self, text):
        """Wait for text, after what was last expected."""
        wait_until(lambda: text in self.shown[self._seen :], lambda: f"{text!r} in {self.shown[self._seen :]!r}")
        self._seen = self.shown.index(text, self._seen) + len(text)

    def type(self, text):
        os.write(self._fd, text.encode())
