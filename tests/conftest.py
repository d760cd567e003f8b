import gc
from pathlib import Path

import pytest

from tests.support import warm_starts

pytest_plugins = ["tests.support.fixtures"]

_SHARE_A_STACK = ("chaos", "e2e/consulting", "e2e/context", "e2e/crew", "e2e/modes", "e2e/providers")
_FORK_SERVER = pytest.StashKey()


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the imports make is kept to the end, so the garbage collector need never walk through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session):
    with warm_starts.fork_server() as session.stash[_FORK_SERVER]:
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    cold = item.get_closest_marker("cold") or item.get_closest_marker("chaos")
    warm_starts.use(None if cold else item.session.stash[_FORK_SERVER])


def pytest_configure(config):
    config.addinivalue_line("markers", "cold: its processes start afresh, not from the fork server")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a stack go to one process, so that it is started once.

    An idle stack takes a tenth of a core, so those of the common one, which is never stopped, come last.
    """
    groups = {}
    for item in items:
        file = item.path.relative_to(Path(__file__).parent)
        groups[item] = (file.parent if file.parent.as_posix() in _SHARE_A_STACK else file).as_posix()
        item.add_marker(pytest.mark.xdist_group(groups[item]))
    last = {group for item, group in groups.items() if "shared_stack" in item.fixturenames}
    items.sort(key=lambda item: groups[item] in last)
