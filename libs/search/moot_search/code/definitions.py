"""The definitions in a source file, found by tree-sitter with the queries in `queries/`.

A query captures a definition as its kind, its `@name`, and an `@owner` that it is declared outside of.
"""

import functools
import importlib
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Language, Node, Parser, Query, QueryCursor

# By suffix: the grammar's package, its function, and the query files.
_GRAMMARS = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), ("python", "language", ("python",))),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language", ("javascript",))),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript", ("javascript", "typescript"))),
    ".tsx": ("typescript", "language_tsx", ("javascript", "typescript")),
    ".go": ("go", "language", ("go",)),
    ".java": ("java", "language", ("java",)),
    ".rs": ("rust", "language", ("rust",)),
}
# A scope, such as Rust's `impl`, names its members without defining the name.
_KINDS = ("function", "type", "value", "scope")
_WRAPPERS = {
    "decorated_definition",
    "export_statement",
    "expression_statement",
    "lexical_declaration",
    "variable_declaration",
    "ambient_declaration",
    "type_declaration",
    "const_declaration",
    "var_declaration",
}
_PREAMBLE = {"comment", "line_comment", "block_comment", "attribute_item", "decorator"}
_DECORATION = re.compile(r"[<\[].*|\.prototype$|^(?:module\.)?exports$|^module$|^this$", re.DOTALL)
_DEEPEST = 8
_LONGEST_PREAMBLE = 200
# Thousands of brackets that never close take a query minutes. What it has not reached by then is cut by lines.
_QUERY_CPU_S = 3.0


@dataclass
class Definition:
    name: str
    """With its owners: `Client.send`."""
    kind: str
    line: int
    """Where its name stands. Lines count from 0 here."""
    lines: range
    """With the comments and decorators above it."""
    members: list["Definition"] = field(default_factory=list)


def find_definitions(suffix: str, text: str) -> list[Definition]:
    """The outermost ones, in order; none for a language that has no grammar. Syntax errors hide only themselves."""
    if (grammar := _GRAMMARS.get(suffix.lower())) is None:
        return []
    language, query = _load(*grammar)
    tree = Parser(language).parse(text.encode())
    matches, limit = [], time.thread_time() + _QUERY_CPU_S
    for pattern, captures in QueryCursor(query).matches(
        tree.root_node, progress_callback=lambda _: time.thread_time() > limit
    ):
        kind = next(kind for kind in _KINDS if kind in captures)
        node = captures[kind][0]
        matches.append((node.start_byte, -node.end_byte, pattern, kind, node, captures))
    outermost: list[Definition] = []
    enclosing: list[tuple[Node, Definition]] = []
    for start, _, _, kind, node, captures in sorted(matches, key=lambda match: match[:3]):
        while enclosing and enclosing[-1][0].end_byte <= start:
            enclosing.pop()
        outer, parent = enclosing[-1] if enclosing else (None, None)
        # The same definition can match twice: `const f = function f() {}`.
        repeated = outer is not None and node in (outer, *map(outer.child_by_field_name, ("value", "right")))
        if repeated or len(enclosing) == _DEEPEST or (kind == "value" and parent and parent.kind == "function"):
            continue
        name = captures["name"][0]
        parts = [parent.name if parent else "", *map(_plain, captures.get("owner", ())), _plain(name)]
        definition = Definition(".".join(filter(None, parts)), kind, name.start_point[0], _lines(node))
        (parent.members if parent else outermost).append(definition)
        enclosing.append((node, definition))
    return outermost


@functools.cache
def _load(package: str, function: str, queries: tuple[str, ...]) -> tuple[Language, Query]:
    language = Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)())
    folder = Path(__file__).with_name("queries")
    return language, Query(language, "\n".join((folder / f"{name}.scm").read_text() for name in queries))


def _plain(node: Node) -> str:
    """`*Stack[T]` and `a::Stack<T>` are both Stack."""
    names = re.findall(r"[\w$]+", _DECORATION.sub("", (node.text or b"").decode()))
    return names[-1] if names else ""


def _lines(node: Node) -> range:
    while (parent := node.parent) and parent.type in _WRAPPERS:
        if parent.type != "decorated_definition" and parent.start_point[0] != node.start_point[0]:
            break
        node = parent
    first, last = node.start_point[0], _last_line(node)
    above = node.prev_sibling
    while (
        above
        and above.type in _PREAMBLE
        and _last_line(above) >= first - 1
        and node.start_point[0] - first < _LONGEST_PREAMBLE
    ):
        earlier = above.prev_sibling
        if earlier and earlier.is_named and _last_line(earlier) == above.start_point[0]:
            break
        first, above = above.start_point[0], earlier
    return range(first, last + 1)


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row if column else row - 1
