"""Which of a team's code a change reaches, and the probes that show whether it ran."""

import ast
import shutil
from pathlib import Path

import pytest

import moot_teams
from moot_agents.loading import load_team
from moot_backtest.changed_code import Coverage
from moot_backtest.definitions import Definitions
from moot_backtest.probes import statements_in, with_probes

BUNDLED = Path(moot_teams.__file__).parent
FILES = {
    "team.yaml": "name: shop\n",
    "agents/clerk.md": "---\nname: clerk\ntools: price, stock\n---\nYou sell.\n",
    "tools.py": '''
from moot_agents import guard, tool
import taxes
from .store.shelves import count

LIMIT = 5

@tool
def price(item: str) -> float:
    """What it costs."""
    return taxes.gross(10)  # In dollars.

@tool
def stock(item: str) -> int:
    """How many there are."""
    return count(item)

@guard("input")
def short(ctx, text):
    return text[:LIMIT]
''',
    "taxes.py": "RATE = 0.2\ndef gross(net):\n    return net * (1 + RATE)\n",
    "store/__init__.py": "",
    "store/shelves.py": "def count(item):\n    return len(open('shelves.yaml').read())\ndef unused():\n    return 1\n",
    "store/shelves.yaml": "bolts: 3\n",
    "test_shop.py": "assert 1\n",
}


def untested(folder, edit, tmp_path):
    """With nothing run."""
    old = {path: text.decode() for path, text in load_team(folder).files.items()}
    name, before, after = edit
    assert before in old[name]
    (folder / name).write_text(old[name].replace(before, after), encoding="utf-8")
    found = Coverage(load_team(folder), {"old": old}, tmp_path).untested(Definitions(old), ran=())
    return sorted(f"{kind} {name}: {place}" for (kind, name), place in found)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("tools.py", "gross(10)", "gross(11)"), ["tool price: price in tools.py"]),
        (("taxes.py", "0.2", "0.3"), ["tool price: RATE in taxes.py"]),
        (("tools.py", "LIMIT = 5", "LIMIT = 6"), ["guard short: LIMIT in tools.py"]),
        (("store/shelves.py", "len(", "hash("), ["tool stock: count in store/shelves.py"]),
        (("store/shelves.yaml", "3", "4"), ["tool stock: store/shelves.yaml"]),
        (("tools.py", "shelves import count", "shelves import unused as count"), ["tool stock: count in tools.py"]),
        (
            ("tools.py", "LIMIT = 5", "LIMIT = 5\ntaxes.RATE = 9"),
            ["guard short: tools.py", "tool price: tools.py", "tool stock: tools.py"],
        ),
        (("tools.py", "# In dollars.", "# In pounds."), []),
        (("tools.py", "What it costs.", "Its price."), []),
        (("tools.py", "\n", "\r\n"), []),
        (("tools.py", "guard, tool", "flow, guard, tool"), []),
        (("tools.py", '@guard("input")\ndef short(ctx, text):\n    return text[:LIMIT]', ""), []),
        (("store/shelves.py", "return 1", "return 2"), []),
        (("test_shop.py", "1", "2"), []),
        (("agents/clerk.md", "sell", "buy"), []),
    ],
)
def test_a_change_is_charged_to_the_code_that_depends_on_it(edit, expected, tmp_path):
    for name, text in FILES.items():
        (file := tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    assert untested(tmp_path / "shop", edit, tmp_path) == expected


@pytest.mark.parametrize(
    ("team", "edit", "expected"),
    [
        ("examples/triage", ("tools.py", "else 72", "else 96"), "function prioritise: prioritise in tools.py"),
        ("examples/orders", ("tools.py", '"A100": 30', '"A100": 31'), "flow returns: PRICES in tools.py"),
        ("examples/orders", ("tools.py", '"A100": 30', '"A100": 31'), "context block orders: PRICES in tools.py"),
        ("examples/helpdesk", ("tools.py", "limit=2", "limit=3"), "reference answer quote_the_knowledge: quote_the"),
        (
            "consulting",
            ("eligibility/data/rules.yaml", "\n", "\n\n"),
            "tool assess_eligibility: eligibility/data/rules",
        ),
    ],
)
def test_every_kind_of_code_is_found_in_the_bundled_teams(team, edit, expected, tmp_path):
    folder = shutil.copytree(BUNDLED / team, tmp_path / "team", ignore=shutil.ignore_patterns("knowledge"))
    assert any(each.startswith(expected) for each in untested(folder, edit, tmp_path))


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_probes_mark_the_lines_that_ran_and_change_nothing(saved, tmp_path):
    source = saved(
        "def f(名, *more):\n"
        "    if (名 := 名 + '字') == '': return 0\n"
        "    elif not more:\n"
        "        raise KeyError\n"
        "    for each in 1, *more:\n"
        "        名 += '字'; last = each\n"
        "    with memoryview(b'') as view:\n"
        "        return 名, last\n"
    )
    statements = {each for _, each in statements_in("tools.py", ast.parse(source))}
    exec(with_probes({"tools.py": source}, statements, tmp_path)["tools.py"], names := {})
    assert names["f"]("a", 2) == ("a字字字", 2)
    assert sorted(each.line for each in statements if each.mark(tmp_path).exists()) == [2, 3, 5, 6, 6, 7, 8]
    assert sorted(each.line for each in statements if not each.mark(tmp_path).exists()) == [2, 4]


def test_cases_are_no_part_of_a_teams_definition(tmp_path):
    folder = shutil.copytree(BUNDLED / "examples/triage", tmp_path / "team")
    before = load_team(folder)
    (folder / "evals").mkdir(exist_ok=True)
    (folder / "evals/more.yaml").write_text("cases: []\n")
    (folder / "evals/checks.py").write_text("1\n")
    after = load_team(folder)
    assert (after.hash, after.files) == (before.hash, before.files)
