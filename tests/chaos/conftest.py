import pytest

from tests.support.example_teams import EXAMPLES
from tests.support.stack import TEAMS, running_stack


@pytest.fixture(scope="package")
def _battered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("battered")
    with running_stack(folder, teams=[TEAMS, EXAMPLES], env={"MOOT_ACK_WAIT": "1"}) as stack:
        yield stack


@pytest.fixture
def battered(_battered):
    """A stack that these tests share, whose processes they may kill. A silent worker loses its orders in a second."""
    _battered.model.reset()
    already = len(_battered.logs())
    yield _battered
    _battered.stop_extras()
    print(_battered.logs()[already:][-10_000:])
    assert (_battered.model.refusals, _battered.model.script_errors) == ([], [])
