"""Finding out whether statements run. The team's process is given code in which each touches a file as it begins."""

import ast
import codecs
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from moot_contracts.subjects import key_of


@dataclass(frozen=True)
class Statement:
    """A simple statement in a function, or the expression with which a compound one begins."""

    path: str
    line: int
    column: int
    end: tuple[int, int] | None
    """Of an expression."""

    def mark(self, folder: Path) -> Path:
        return folder / key_of(f"{self.path} {self.line} {self.column}")


def statements_in(path: str, node: ast.AST, *, in_function: bool = False) -> Iterator[tuple[str, Statement]]:
    """Each with its syntax, by which it is known in another version of the code."""
    head: ast.expr | None = None
    match node:
        case ast.If(test=first) | ast.While(test=first) | ast.Match(subject=first):
            head = first
        case ast.For(iter=first) | ast.AsyncFor(iter=first):
            head = first
        case ast.With(items=items) | ast.AsyncWith(items=items):
            head = items[0].context_expr
        case ast.stmt() if in_function and not hasattr(node, "body"):
            yield ast.dump(node), Statement(path, node.lineno, node.col_offset, None)
    if head and in_function:
        yield (
            ast.dump(head),
            Statement(path, head.lineno, head.col_offset, (head.end_lineno or 0, head.end_col_offset or 0)),
        )
    in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    for child in ast.iter_child_nodes(node):
        yield from statements_in(path, child, in_function=in_function)


def with_probes(files: Mapping[str, bytes], statements: set[Statement], folder: Path) -> dict[str, bytes]:
    """Every line keeps its number, so tracebacks stay true."""
    probed = dict(files)
    for path in {each.path for each in statements}:
        text = files[path].removeprefix(codecs.BOM_UTF8)
        if text.decode(errors="replace").encode() != text:
            continue  # Columns count UTF-8. With no probe, its statements count as not run.
        starts = [0, 0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]
        added: list[tuple[int, str]] = []
        for each in (each for each in statements if each.path == path):
            probe, at = (
                f"__import__('pathlib').Path({str(each.mark(folder))!a}).touch()",
                starts[each.line] + each.column,
            )
            if each.end:
                added += [(at, f"({probe} or ("), (starts[each.end[0]] + each.end[1], "))")]
            else:
                added.append((at, f"{probe}; "))
        for at, code in sorted(added, reverse=True):
            text = text[:at] + code.encode() + text[at:]
        probed[path] = text
    return probed
