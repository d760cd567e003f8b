"""Workers that start in a moment, for tests that kill hundreds: real processes, forked with their imports done."""

import importlib
import multiprocessing
import os
from pathlib import Path

from tests.support.stack_waiting import PATIENCE_S

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [__name__, "anthropic", "uvloop", "moot_coordinator.service", "moot_specialists.service", "moot_gateway.service"]
)


def fork_worker(stack, service, release, team_folders, env=None):
    """Returns its `multiprocessing.Process` once it is ready, or dead. The caller must end it."""
    ready, theirs = _CONTEXT.Pipe(duplex=False)
    env = {name: str(value) for name, value in (stack.env | (env or {})).items() if value is not None}
    arguments = (service, release, stack.folder, stack.data, team_folders, env, theirs)
    process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
    process.start()
    theirs.close()
    with ready:
        assert ready.poll(PATIENCE_S), f"{service} did not start"
    return process


def _serve(service, release, folder, data, team_folders, env, ready):
    import uvloop

    from moot_bus.service import Options, serve
    from moot_bus.settings import DataFolder

    os.chdir(folder)
    os.environ.update(env)
    options = Options(DataFolder(data), release, tuple(map(Path, team_folders)))
    work = importlib.import_module(f"moot_{service}.service").service
    uvloop.run(serve(service, work, options, lambda: ready.send(True)))
