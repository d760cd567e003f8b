"""Spares `python -m moot_cli` its imports, which are most of the CPU time that the tests would take. For Linux only.

`subprocess` asks `fork_server` for the process, and adopts it. It is a real child, with its own pid, descriptors,
environment and exit status. Whatever might import differently starts afresh, as does all that a test
marked `cold` or `chaos` starts.
"""

import contextlib
import ctypes
import functools
import os
import signal
import socket
import subprocess
import sys
import threading
from multiprocessing.connection import Pipe
from multiprocessing.reduction import sendfds
from pathlib import Path
from typing import NamedTuple

MODULES = ("moot_cli", "moot_cli.launcher.forking", "moot_agents.team_code.program")
ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_SET_SUBREAPER, _GET_SUBREAPER = 36, 37
_READ_BY_PYTHON = ("PYTHON", "LD_", "LC_", "LANG", "TZ", "TMPDIR")
_SETTLED_AFTERWARDS = ("PYTHONPATH", "PYTHONUNBUFFERED", "PYTHONUTF8", "PYTHONMALLOC")
_ROOM_FOR_A_TITLE = " " * 4000


class Start(NamedTuple):
    command: list[str]
    module: str
    arguments: list[str]
    path: list[str]
    """What comes first on its import path."""
    cwd: str
    env: dict[str, str]
    fds: list[int]
    """The numbers that its descriptors get."""
    new_session: bool
    group: int
    ignored: list[int]
    policy: int


def _for_python(env):
    return {name: env[name] for name in env if name.startswith(_READ_BY_PYTHON) and name not in _SETTLED_AFTERWARDS}


_AT_FIRST = _for_python(os.environ)
_spawn = subprocess.Popen._execute_child
_turn = threading.Lock()
_server = _client_pid = None


def use(server):
    """For this process, not for its forks. `server` is None, or a function that returns a connection to one."""
    global _server, _client_pid
    _server, _client_pid = server, os.getpid()


def intercept():
    subprocess.Popen._execute_child = _execute_child


@contextlib.contextmanager
def fork_server():
    """Yields what `use` takes. The server starts when it is first needed."""
    env = os.environ | {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}

    @functools.cache
    def server():
        ours, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-m", "tests.support.fork_server", str(theirs.fileno()), _ROOM_FOR_A_TITLE]
            options = {"cwd": Path(__file__).parents[2], "env": env, "stdin": subprocess.DEVNULL}
            process = running.enter_context(subprocess.Popen(command, pass_fds=[theirs.fileno()], **options))
        running.callback(process.kill)
        return running.enter_context(ours)

    with contextlib.ExitStack() as running:
        running.callback(use, None)
        if sys.platform == "linux":
            intercept()
        yield server


def _execute_child(popen, *given):
    args, program, hook, _, passed, cwd, env, _, _, shell, *pipes, _, gid, gids, uid, umask, session, group = given
    unusual = program or hook or shell or (gid, gids, uid, umask) != (None, None, None, -1)
    if not _server or _client_pid != os.getpid() or unusual or not isinstance(args, list | tuple):
        return _spawn(popen, *given)
    command, cwd = [*map(os.fsdecode, args)], os.path.abspath(cwd or ".")
    env = {os.fsdecode(name): os.fsdecode(value) for name, value in (os.environ if env is None else env).items()}
    safe_path = command[1:2] == ["-P"]
    rest = command[1 + safe_path :]
    ours = command[0] == sys.executable and rest[:2] in (["-m", module] for module in MODULES)
    if not ours or _for_python(env) != _AT_FIRST or not os.path.isdir(cwd):
        return _spawn(popen, *given)

    path = [*([] if safe_path else [cwd]), *filter(None, env.get("PYTHONPATH", "").split(os.pathsep))]
    streams = [number if fd == -1 else fd for number, fd in enumerate((pipes[0], pipes[3], pipes[5]))]
    ignored = [ending for ending in ENDINGS if signal.getsignal(ending) is signal.SIG_IGN]
    numbers, policy = [0, 1, 2, *passed], os.sched_getscheduler(0)
    start = Start(command, rest[1], rest[2:], path, cwd, env, numbers, session, group, ignored, policy)
    if not (pid := _ask(start, [*streams, *passed])):
        return _spawn(popen, *given)
    popen.pid, popen._child_created = pid, True
    return popen._close_pipe_fds(*pipes)


def _ask(start, fds):
    """The new process's pid, or None if it must start afresh."""
    with _turn, _adopting():
        if (server := _server()).closed:
            return None
        try:
            server.send(start)
            with socket.fromfd(server.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as same:
                sendfds(same, fds)
            return server.recv()
        except BaseException:
            # Its late answer must not be taken for the next one's.
            server.close()
            raise


@contextlib.contextmanager
def _adopting():
    prctl, before = ctypes.CDLL(None).prctl, ctypes.c_int()
    prctl(_GET_SUBREAPER, ctypes.byref(before))
    prctl(_SET_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
    finally:
        prctl(_SET_SUBREAPER, ctypes.c_ulong(before.value))
