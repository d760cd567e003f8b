"""A plug-in adds a section to team.yaml and tools that read it, and teams load without the business plug-in."""

from pathlib import Path

import pytest

import moot_teams
from tests.support.extensions import printed, write
from tests.support.manual import read
from tests.support.team_files import write_team

LOAD = """
    import json, pathlib
    from moot_agents.loading import load_team
    from moot_bus.errors import MootError

    def loaded(folder):
        try:
            team = load_team(pathlib.Path(folder))
        except MootError as error:
            return str(error)
        return {"tools": [*team.tools], "kinds": team.context_kinds, "hash": team.hash, "hours": team.info().hours}
"""


def install(folder, section="depot = depot_plugin:Depot"):
    """The plug-in of the manual."""
    write(folder / "depot_plugin.py", read("examples/depot_plugin.py"))
    write(folder / "depot-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: depot\nVersion: 1\n")
    entry_points = f"[moot.sections]\n{section}\n[moot.tools]\ndepot = depot_plugin\n"
    write(folder / "depot-1.dist-info/entry_points.txt", entry_points)


def test_a_section_reaches_the_model_and_the_plugins_tool(tmp_path):
    install(tmp_path)
    write_team(tmp_path / "shop", "depot: {city: Leeds}\nfirm: {name: Acme}", {"clerk": "tools: [find_depot]"})
    script = """
        import json
        from moot_agents.testing import call, trial

        with trial("shop", env={"MOOT_DEPOT_CITY": "York"}) as team:
            turn = team.ask("Where?", {"clerk": [call("find_depot"), "In York."]})
        print(json.dumps([each.text for each in turn.asked]))
    """
    question, result = printed(tmp_path, script)
    assert '<context kind="depot">\nOrders ship from York.\n</context>' in question
    assert '<context kind="firm">\nname: Acme\n</context>' in question
    assert result == "York"


def test_a_section_is_checked_decides_what_is_offered_and_counts_in_the_hash(tmp_path):
    install(tmp_path)
    specs = {"unset": "name: shop", "wrong": "name: shop\ndepot:\n  town: Leeds", "listed": "context: [depot]"}
    for name, spec in specs.items():
        write_team(tmp_path / name, spec, ["clerk"])
    script = f"{LOAD}\n    print(json.dumps([loaded(name) for name in {[*specs]}]))"
    unset, wrong, listed = printed(tmp_path, script)
    overridden, *_ = printed(tmp_path, script, MOOT_DEPOT_CITY="York")

    assert ("find_depot" in unset["tools"], unset["kinds"], listed["kinds"]) == (False, ["time"], ["depot"])
    assert ("find_depot" in overridden["tools"], overridden["kinds"]) == (True, ["time", "depot"])
    assert overridden["hash"] != unset["hash"]
    assert wrong.endswith("team.yaml:3: depot.town: this key is unknown")


@pytest.mark.parametrize(
    ("section", "cause"),
    [("limits = depot_plugin:Depot", "a name of Moot's own"), ("depot = depot_plugin", "must be a TeamSection")],
)
def test_a_section_that_cannot_work_is_refused(tmp_path, section, cause):
    install(tmp_path, section)
    write_team(tmp_path / "shop", "name: shop", ["clerk"])
    assert cause in printed(tmp_path, f"{LOAD}\n    print(json.dumps(loaded('shop')))")


def test_without_the_business_plugin_only_a_team_that_has_a_firm_fails_to_load(tmp_path):
    write_team(tmp_path / "shop", "name: shop\nfirm: {name: Acme}", ["clerk"])
    folders = ["shop", *(str(Path(moot_teams.__file__).parent / name) for name in ("consulting", "crew"))]
    script = f"""
    import importlib.metadata, sys
    importlib.metadata.entry_points = lambda **_: importlib.metadata.EntryPoints()
    sys.modules["moot_business"] = None
    {LOAD}
    teams = [loaded(each) for each in {folders}]
    print(json.dumps([*teams, sorted(sys.modules)]))
    """
    shop, consulting, crew, modules = printed(tmp_path, script)
    assert shop.endswith("team.yaml:2: `firm:` needs the plug-in moot-business: install it, or remove the section")
    assert ("record_lead" in consulting["tools"], consulting["hours"]) == (False, None)
    assert "create_agent" in crew["tools"]
    assert not {"anthropic", "openai", "nats", "moot_agents.runs.run"} & {*modules}
