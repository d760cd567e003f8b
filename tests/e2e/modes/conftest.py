import pytest

from tests.support.example_teams import EXAMPLES
from tests.support.mode_script import Script
from tests.support.mode_teams import write_mode_teams
from tests.support.stack import running_stack


@pytest.fixture(scope="package")
def modes_stack(tmp_path_factory):
    """Not the common stack, whose every start would pay for these many teams."""
    folder = tmp_path_factory.mktemp("modes")
    (effects := folder / "effects").touch()
    env = {"EFFECTS": effects, "MOOT_RETRY_BACKOFF": 0.01}
    with running_stack(folder, env=env, teams=[write_mode_teams(folder / "teams"), EXAMPLES]) as stack:
        stack.effects = lambda chat: [line.split()[1] for line in effects.read_text().splitlines() if chat.id in line]
        stack.effects_file = effects
        yield stack


@pytest.fixture
def stack(modes_stack):
    modes_stack.model.reset()
    already = len(modes_stack.logs())
    yield modes_stack
    print(modes_stack.logs()[already:])
    assert modes_stack.model.refusals == modes_stack.model.script_errors == []


@pytest.fixture
def script(stack):
    return lambda **replies: Script(stack.model, **replies)
