"""A process that has imported Moot, and forks to become `python -m MODULE`. `warm_starts` is its client."""

import atexit
import contextlib
import fcntl
import gc
import importlib
import io
import os
import pkgutil
import runpy
import signal
import socket
import sys
import threading
import time
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recvfds

from setproctitle import getproctitle, setproctitle

from tests.support import warm_starts

_PACKAGES = (
    "agents audit backtest bus business channels cli client context contracts coordinator followup gateway log memory "
    "search specialists sql workspace"
)
_ACT_WHEN_IMPORTED = ("__main__", ".environment.")
_LAZY = ("anthropic", "anthropic.resources.messages", "openai", "openai.resources.chat", "aiosqlite", "uvloop")
_DICTIONARIES = ("rjieba", "snowballstemmer")
_START_NOTHING = {"gateway", "memory", "audit", "workspace", "followup"}
_RUN_MODULE, _PATH = runpy.run_module, sys.path[1:]
_read_at_import = {}


def _preload():
    kind, get = type(os.environ), type(os.environ).__getitem__

    def noted(environ, name):
        # Not by one that copies them all.
        if sys._getframe(1).f_code.co_name not in ("__iter__", "copy") and name not in ("PATH", "PYTHONPATH"):
            _read_at_import[name] = None
            _read_at_import[name] = get(environ, name)
        return get(environ, name)

    kind.__getitem__ = noted
    for name in (*(f"moot_{name}" for name in _PACKAGES.split()), *_LAZY, *_DICTIONARIES):
        _load(name)
    kind.__getitem__ = get
    _build(importlib.import_module("moot_contracts.base").Contract)


def _load(name):
    if not any(part in name for part in _ACT_WHEN_IMPORTED):
        # The program that needs it will fail in its turn.
        with contextlib.suppress(Exception):
            inside = getattr(importlib.import_module(name), "__path__", [])
            for module in pkgutil.iter_modules(inside if name.startswith("moot_") else []):
                _load(f"{name}.{module.name}")


def _build(contract):
    """Each process would otherwise do so at its first use of one."""
    for each in contract.__subclasses__():
        each.model_rebuild(raise_errors=False)
        _build(each)


def _serve(client):
    """It ends when its client does."""
    for ending in warm_starts.ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            start = client.recv()
            with socket.fromfd(client.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as same:
                fds = recvfds(same, len(start.fds))
            if _imports_would_differ(start):
                client.send(None)
            elif between := os.fork():
                os.waitpid(between, 0)
            else:
                _pass_to_client()
                _take_identity(start)
                with client:
                    client.send(os.getpid())
                _take_surroundings(start, fds)
                _run(start)
            for fd in fds:
                os.close(fd)
    os._exit(0)


def _imports_would_differ(start):
    offered = {module.name for module in pkgutil.iter_modules(start.path)}
    shadows = offered & {*sys.modules, "sitecustomize"} - {"tests", "__main__"}
    return shadows or any(start.env.get(name) != value for name, value in _read_at_import.items())


def _pass_to_client():
    """Go on as an orphan, which the client adopts."""
    parent = os.getpid()
    if os.fork():
        os._exit(0)
    while os.getppid() == parent:
        time.sleep(0.001)


def _take_identity(start):
    """What the client may count on as soon as it has the pid."""
    if start.new_session:
        os.setsid()
    elif start.group >= 0:
        os.setpgid(0, start.group)
    setproctitle(os.fsencode(" ".join(start.command)).decode(errors="replace"))
    for ending in warm_starts.ENDINGS:
        usual = signal.default_int_handler if ending == signal.SIGINT else signal.SIG_DFL
        signal.signal(ending, signal.SIG_IGN if ending in start.ignored else usual)


def _run_module(name, **options):
    """With a server of its own if it starts others: a process can adopt only its descendants."""
    if name == "moot_cli" and not (sys.argv[1:2] == ["serve"] and _START_NOTHING.intersection(sys.argv[2:3])):
        ours, theirs = Pipe()
        if os.fork() == 0:
            ours.close()
            setproctitle("fork server")
            kept, nothing = theirs.fileno(), os.open(os.devnull, os.O_RDWR)
            for fd in range(3):
                os.dup2(nothing, fd)
            os.closerange(3, kept)
            os.closerange(kept + 1, os.sysconf("SC_OPEN_MAX"))
            _serve(theirs)
        theirs.close()
        warm_starts.use(lambda: ours)
    return _RUN_MODULE(name, **options)


def _take_surroundings(start, fds):
    aside = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(*fds, *start.fds) + 1) for fd in fds]
    for fd in fds:
        os.close(fd)
    for number, fd in zip(start.fds, aside, strict=True):
        os.dup2(fd, number)
        os.close(fd)
    os.chdir(start.cwd)
    os.environ.clear()
    os.environ.update(start.env)
    os.sched_setscheduler(0, start.policy, os.sched_param(0))
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        direct = fd > 0 and bool(start.env.get("PYTHONUNBUFFERED"))
        raw = open(fd, "wb" if fd else "rb", 0 if direct else -1, closefd=False)  # noqa: SIM115
        errors = "backslashreplace" if fd == 2 else "surrogateescape"
        stream = io.TextIOWrapper(raw, "utf-8", errors, "\n", not direct and (fd == 2 or raw.isatty()), direct)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _run(start):
    """As Python would, up to where it takes its modules apart."""
    sys.path[:] = [*start.path, *_PATH]
    sys.argv = ["-m", *start.arguments]
    if "." in start.module:
        sys.modules.pop(start.module, None)
    importlib.invalidate_caches()
    gc.enable()
    try:
        runpy.run_module(start.module, run_name="__main__", alter_sys=True)
        status = 0
    except SystemExit as ending:
        status = ending.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    getproctitle()  # It finds its room through the environment, which is about to change.
    gc.disable()
    _preload()
    gc.collect()
    gc.freeze()
    warm_starts.intercept()
    # The launcher's forks become services through it too.
    runpy.run_module = _run_module
    _serve(Connection(int(sys.argv[1])))
