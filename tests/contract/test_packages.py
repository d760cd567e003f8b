"""Each package can be built and installed alone, and the root distribution is their union."""

import ast
import functools
import re
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from infra.build.packages import ROOT
from infra.build.wheels import package_folders


def read(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())


WHOLE = read(ROOT)["project"]
FOLDERS = {read(folder)["project"]["name"]: folder for folder in package_folders()}
PROJECTS = {name: read(folder)["project"] for name, folder in FOLDERS.items()}
SERVICES = [name for name, folder in FOLDERS.items() if folder.parent.name == "services"]
FILES = {
    ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): file
    for folder in FOLDERS.values()
    for file in folder.glob("moot_*/**/*.py")
}
# What a module imports by a computed name.
DYNAMIC = {"moot_search.documents": "moot_search.readers."}
# These load only when a setting asks for them, and need an extra.
OPTIONAL = (
    "moot_audit.parquet",
    "moot_bus.spans",
    "moot_agents.models.wires.bedrock",
    "moot_agents.models.wires.vertex",
)
# Each is pinned to one version by the package that it comes with, or comes with an extra of it.
COMES_WITH = {"pydantic-core": "pydantic", "google-auth": "anthropic", "boto3": "anthropic", "botocore": "anthropic"}

every_package = pytest.mark.parametrize("name", PROJECTS)


def declared(project):
    """With those of every extra."""
    return [*project["dependencies"], *sum(project.get("optional-dependencies", {}).values(), [])]  # noqa: RUF017


@functools.cache
def imports_of(module):
    found = {each for each in FILES if module in DYNAMIC and each.startswith(DYNAMIC[module])}
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found |= {node.module} | FILES.keys() & {f"{node.module}.{each.name}" for each in node.names}
    found |= {module.rpartition(".")[0]} - {""}
    return {each for each in found if each.partition(".")[0] not in sys.stdlib_module_names}


def modules_of(name):
    return {module for module in FILES if module.partition(".")[0] == name.replace("-", "_")}


@functools.cache
def installed():
    return metadata.packages_distributions()


def providers(module):
    top = module.partition(".")[0]
    names = map(canonicalize_name, [top] if top.startswith("moot_") else installed().get(top, [top]))
    return {COMES_WITH.get(name, name) for name in names}


def installed_with(*requirements):
    """The names of all the packages that pip would install here."""
    seen, waiting = set(), [Requirement(each) for each in requirements]
    while waiting:
        name = canonicalize_name((wanted := waiting.pop()).name)
        for extra in {"", *wanted.extras} - {extra for each, extra in seen if each == name}:
            seen.add((name, extra))
            if project := PROJECTS.get(name):
                needs = project["optional-dependencies"][extra] if extra else project["dependencies"]
            else:
                needs = metadata.requires(name) or []
            waiting += [n for n in map(Requirement, needs) if not n.marker or n.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def test_every_package_has_a_build_and_is_in_the_root_wheel():
    found = {each for place in ("contracts", "*/*") for each in ROOT.glob(f"{place}/moot_*/__init__.py")}
    built = {folder / name.replace("-", "_") for name, folder in FOLDERS.items()}
    in_root = {ROOT / each for each in read(ROOT)["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]}
    assert {each.parent for each in found} == built == in_root


@every_package
def test_a_package_declares_all_that_it_imports(name):
    names = {name, *(canonicalize_name(Requirement(each).name) for each in declared(PROJECTS[name]))}
    imported = {(module, each) for module in modules_of(name) for each in imports_of(module)}
    undeclared = sorted(f"{module} imports {each}" for module, each in imported if not providers(each) & names)
    assert not undeclared, "\n".join(undeclared)


@pytest.mark.parametrize("name", [*SERVICES, "moot-backtest", "moot-cli", "moot-client", "moot-teams"])
def test_a_package_asks_for_each_extra_that_its_imports_reach(name):
    names, reached, waiting = installed_with(name), set(), modules_of(name) - {*OPTIONAL}
    while waiting:
        reached |= waiting
        waiting = {each for module in waiting & FILES.keys() for each in imports_of(module)} - reached - {*OPTIONAL}
    absent = {module.partition(".")[0] for module in reached if not providers(module) & names}
    assert not absent, f"{name} alone would lack {sorted(absent)}"


@pytest.mark.parametrize(("name", "most"), [("moot-client", 20), ("moot-memory", 45)])
def test_the_client_and_memory_stay_small(name, most):
    assert len(installed_with(name)) <= most


@every_package
def test_no_package_on_a_public_index_can_stand_in_for_one_of_ours(name):
    version = f"{WHOLE['version']}+local"
    ours = [each for each in map(Requirement, declared(PROJECTS[name])) if each.name.startswith("moot")]
    assert PROJECTS[name]["version"] == version
    assert [each for each in ours if each.name not in PROJECTS or each.specifier != f"=={version}"] == []


def test_the_root_needs_what_the_packages_need_and_no_package_of_ours():
    extras = {name: needs for name, needs in WHOLE["optional-dependencies"].items() if name != "dev"}
    needed = {each for project in PROJECTS.values() for each in declared(project) if not each.startswith("moot")}
    assert {*declared({**WHOLE, "optional-dependencies": extras})} == needed
    assert [each for each in declared(WHOLE) if each.startswith("moot")] == []


def test_the_root_has_the_scripts_and_entry_points_of_the_packages():
    def entries(project):
        groups = {"scripts": project.get("scripts", {}), **project.get("entry-points", {})}
        return {(group, *entry) for group, members in groups.items() for entry in members.items()}

    assert entries(WHOLE) == {each for project in PROJECTS.values() for each in entries(project)}
    assert [name for name in SERVICES if name not in PROJECTS[name]["scripts"]] == []


def test_the_lock_file_meets_every_dependency():
    locked = re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE)

    def is_met(need):
        return any(name == canonicalize_name(need.name) and version in need.specifier for name, version in locked)

    assert [need for need in map(Requirement, declared(WHOLE)) if not is_met(need)] == []
