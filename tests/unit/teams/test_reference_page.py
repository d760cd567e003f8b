import re
import textwrap
from pathlib import Path

import pytest
import yaml

from moot_agents.authoring.checking import check_team
from moot_agents.teams.spec import TeamSpec
from tests.support.team_files import write_team

PAGE = (Path(__file__).parents[3] / "docs/teams.md").read_text(encoding="utf-8")
MODES = re.findall(r"```yaml\n(type: (\w+)\n.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize(("block", "mode"), MODES, ids=[mode for _, mode in MODES])
def test_each_modes_block_loads_cleanly_with_the_pages_agent(tmp_path, block, mode):
    agents = ["writer", "reviewer"] if "agent:" in block else ["writer"]
    folder = write_team(tmp_path / "team", f"orchestration:\n{textwrap.indent(block, '  ')}", agents)
    (folder / "agents/writer.md").write_text(re.search(r"```markdown\n(.*?)```", PAGE, re.DOTALL)[1])
    team, findings = check_team(folder)
    assert findings.of("error") + findings.of("warning") == []
    assert (team.orchestration.type, len(MODES)) == (mode, 5)


def test_every_key_of_team_yaml_is_on_the_page():
    assert [key for key in TeamSpec.model_fields if f"`{key}" not in PAGE] == []
    servers = yaml.safe_load(re.search(r"```yaml\n(mcp_servers:.*?)```", PAGE, re.DOTALL)[1])
    assert len(TeamSpec(name="a", **servers).mcp_servers) == 2
