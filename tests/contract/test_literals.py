"""A prompt is the same in every process, whatever that process imported first."""

import ast
from collections import defaultdict

from infra.build.wheels import package_folders


def test_the_same_choices_are_always_listed_in_the_same_order():
    """Python caches `Literal[...] | None` whatever its order, so the first one imported would set a tool's schema.

    A backtest would then find no recorded reply, and workers would not share a prompt cache.
    """
    orders = defaultdict(dict)
    for file in (file for folder in package_folders() for file in folder.glob("moot_*/**/*.py")):
        text = file.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if "Literal[" in text else ():
            match node:
                case ast.Subscript(ast.Name("Literal"), ast.Tuple(items)):
                    choices = tuple(map(ast.unparse, items))
                    orders[frozenset(choices)][choices] = f"{file}:{node.lineno}"
    assert orders
    assert [each for each in orders.values() if len(each) > 1] == []
