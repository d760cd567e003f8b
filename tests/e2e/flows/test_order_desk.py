"""The guide to flows, as a test."""

from click.testing import CliRunner

from moot_agents.flows.api import FlowFunction
from moot_cli.commands.team import new
from tests.support.manual import example, read


def test_the_guide_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(new, ["desk", "--mode", "python"]).exit_code == 0
    exec(example("flows.md", "python"), names := {})
    assert isinstance(names["returns"], FlowFunction)
    exec(read("examples/test_desk.py"), names := {})
    names["test_a_return"]()
