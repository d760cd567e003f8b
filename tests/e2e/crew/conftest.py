import pytest

from tests.support.bubblewrap import find_bubblewrap
from tests.support.model_server import ModelServer
from tests.support.stack import Stack

SLOTS = 4


@pytest.fixture(scope="session")
def crew_stack(tmp_path_factory):
    """Not the shared one, because these tests start its workspace service, and kill it."""
    model = ModelServer().start()
    env = {"MOOT_SANDBOX": find_bubblewrap(), "MOOT_WORKER_SLOTS": SLOTS, "MOOT_ACK_WAIT": 2}
    stack = Stack(tmp_path_factory.mktemp("crew"), model, env=env)
    try:
        stack.start()
        assert stack.pids("workspace") == [], "the workspace service is off until it is asked for"
        yield stack
    finally:
        stack.stop()
        model.stop()


@pytest.fixture
def shared_stack(crew_stack):
    return crew_stack
