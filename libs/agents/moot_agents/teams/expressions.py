"""Conditions that are computed: a small part of Python's syntax, evaluated by simpleeval over JSON values."""

import ast
import operator
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes, InvalidExpression

from moot_contracts.base import Json

FUNCTIONS = {"len": len, "min": min, "max": max, "abs": abs, "lower": str.lower}
CONSTANTS = {"true": True, "false": False, "null": None}
_ALLOWED = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.Compare, ast.cmpop),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Mod),
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.List, ast.Tuple, ast.Call, ast.Load),
)
# On text, these two could build a huge value.
_OPERATORS = DEFAULT_OPERATORS | {
    ast.Mult: lambda left, right: operator.mul(float(left), float(right)),
    ast.Mod: lambda left, right: operator.mod(float(left), float(right)),
}


def parse(text: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def forbidden(tree: ast.expr) -> str | None:
    """The first part that a condition may not have."""
    for node in ast.walk(tree):
        strange_call = isinstance(node, ast.Call) and getattr(node.func, "id", None) not in FUNCTIONS
        private = isinstance(node, ast.Attribute) and node.attr.startswith("_")
        if strange_call or private or not isinstance(node, _ALLOWED):
            return ast.unparse(node) or ast.unparse(tree)
    return None


def variables(tree: ast.expr) -> list[ast.Name]:
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [node for node in names if node not in called and node.id not in CONSTANTS]


def holds(expression: str, values: Mapping[str, Any]) -> bool:
    """A condition that cannot be computed, because a value is missing or of another type, does not hold."""
    try:
        return bool(_Evaluator(_OPERATORS, dict(FUNCTIONS), {**CONSTANTS, **values}).eval(expression))
    except (InvalidExpression, TypeError, ValueError, LookupError, ArithmeticError):
        return False


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    def _eval_attribute(self, node: ast.Attribute) -> Any:
        """A dot only ever reads a key."""
        return self._eval(node.value)[node.attr]


def fields_read(expression: str) -> Iterator[tuple[list[str], Json]]:
    """Each `a.b` in it, with the JSON Schema that its use implies."""
    tree = ast.parse(expression, mode="eval")
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            if len(path := _path(node)) > 1 and not _path(parent):
                yield path, _implied(node, parent)


def _path(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(value, key) | ast.Subscript(value, ast.Constant(str() as key)):
            return [*path, key] if (path := _path(value)) else []
    return []


def _implied(node: ast.AST, parent: ast.AST) -> Json:
    match parent:
        case ast.Call(ast.Name("len")) | ast.Subscript():
            return {"type": "array", "items": {"type": "string"}}
        case ast.Call(ast.Name("lower")):
            return {"type": "string"}
        case ast.Call() | ast.BinOp() | ast.UnaryOp(ast.USub()):
            return {"type": "number"}
        case ast.Compare():
            others = [each for each in (parent.left, *parent.comparators) if each is not node]
            sample = next((each for other in others for each in ast.walk(other) if _is_literal(each)), None)
            value = CONSTANTS[sample.id] if isinstance(sample, ast.Name) else getattr(sample, "value", 0)
            return {"type": "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"}
    return {"type": "boolean"}


def _is_literal(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id in CONSTANTS)
