import pytest

from tests.support.bubblewrap import find_bubblewrap
from tests.support.stack import running_stack

SLOTS = 4


@pytest.fixture(scope="package")
def crew_stack(tmp_path_factory):
    """Not the shared one, because these tests start its workspace service, and kill it."""
    env = {"MOOT_SANDBOX": find_bubblewrap(), "MOOT_WORKER_SLOTS": SLOTS, "MOOT_ACK_WAIT": 2}
    with running_stack(tmp_path_factory.mktemp("crew"), env=env) as stack:
        assert stack.pids("workspace") == [], "the workspace service is off until it is asked for"
        yield stack


@pytest.fixture
def shared_stack(crew_stack):
    return crew_stack
