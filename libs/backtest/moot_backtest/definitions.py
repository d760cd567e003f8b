"""The top-level definitions of a team's Python, and which of them each name in tools.py depends on.

It reads the syntax and runs nothing. Where it cannot tell, it takes a definition to be used.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from moot_backtest.probes import Statement, statements_in

TOOLS = "tools.py"
_UNNAMED = ""
"""Stands for a file's statements that define no name."""
_DECORATORS = ("tool", "guard", "flow", "context_block", "without_model")
_Function = ast.FunctionDef | ast.AsyncFunctionDef

Key = tuple[str, str]
"""A file, and a name in it."""


@dataclass
class _Definition:
    statements: list[ast.stmt] = field(default_factory=list)
    text: str = ""
    """Without comments, docstrings and layout."""
    acts_on_import: bool = False


class Definitions:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._all: dict[Key, _Definition] = defaultdict(_Definition)
        self._imported: list[str] = []
        self._read(TOOLS)
        # Rules are often data. Prompts and team.yaml are left out, because a replay runs them.
        self._data = [path for path in files if not path.endswith(".py") and not _is_spec_or_prompt(path)]
        for path in self._data:
            self._all[path, _UNNAMED].text = files[path].replace("\r\n", "\n")
        self._all = dict(self._all)
        self._uses = {key: set(self._used_by(key)) for key in self._all}

    def differences(self, other: "Definitions") -> set[Key]:
        ours, theirs = ({key: each.text for key, each in side._all.items()} for side in (self, other))
        return {key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)}

    def new_statements(self, key: Key, earlier: "Definitions") -> set[Statement]:
        """Those in the functions of a definition that its earlier version lacks."""
        known = Counter(syntax for syntax, _ in earlier._statements(key))
        ours = [*self._statements(key)]
        more = Counter(syntax for syntax, _ in ours) - known
        return {statement for syntax, statement in ours if syntax in more}

    def _statements(self, key: Key) -> Iterator[tuple[str, Statement]]:
        for each in self._all.get(key, _Definition()).statements:
            yield from statements_in(key[0], each)

    def behind(self, name: str, *, but_not: Collection[str] = ()) -> set[Key]:
        """What a name in tools.py depends on, itself included. `but_not` are other names there, which are left out."""
        roots = [*self._named(TOOLS, name)] or self._in(TOOLS)
        return self._reached(roots, {key for each in but_not for key in self._named(TOOLS, each)})

    def shared(self, names: Iterable[str]) -> set[Key]:
        """What runs on import and belongs to none of these names, such as a handler that registers itself."""
        declared = [key for key, each in self._all.items() if any(map(_is_declared, each.statements))]
        owned = self._reached([*declared, *(key for name in names for key in self._named(TOOLS, name))])
        return self._reached([key for key, each in self._all.items() if each.acts_on_import], owned)

    def _reached(self, roots: Iterable[Key], stop: Collection[Key] = ()) -> set[Key]:
        found: set[Key] = set()
        waiting = [*roots]
        while waiting:
            if (key := waiting.pop()) not in found and key not in stop:
                found.add(key)
                waiting += self._uses[key]
        return found

    def _read(self, path: str) -> None:
        if path in self._imported or path not in self._files:
            return
        self._imported.append(path)
        try:
            tree = ast.parse(self._files[path].encode())
        except (SyntaxError, ValueError):
            self._all[path, _UNNAMED] = _Definition(text=self._files[path], acts_on_import=True)
            return
        for statement in _top_level(tree):
            for name in _bound_by(statement) or [_UNNAMED]:
                definition = self._all[path, name]
                definition.statements.append(statement)
                definition.text += ast.dump(statement)
                definition.acts_on_import |= _acts_on_import(statement)
        for node in ast.walk(tree):
            modules = self._files if _can_reach_any_module(node) else self._modules_of(path, node)
            for module in (each for each in modules if each.endswith(".py")):
                for parent in PurePosixPath(module).parents[:-1]:
                    self._read(f"{parent}/__init__.py")
                self._read(module)

    def _used_by(self, key: Key) -> Iterator[Key]:
        path = key[0]
        for node in (node for statement in self._all[key].statements for node in ast.walk(statement)):
            match node:
                case _ if _can_reach_any_module(node):
                    yield from self._all
                case ast.Name(id="globals"):
                    yield from self._in(path)
                case ast.Name(id="__file__" | "__package__"):
                    yield from ((each, _UNNAMED) for each in self._data if self._is_unnamed_data(each))
                case ast.Name(id=name):
                    yield from self._named(path, name)
                case ast.Constant(value=str(text)):
                    yield from ((each, _UNNAMED) for each in self._data if _mentions(text, each))
                    yield from {(path, text)} & self._all.keys() if text else ()  # A type hint in quotes.
                case ast.ImportFrom(names=names):
                    for each in names:
                        yield from self._in(self._module(path, node, each.name))
                        source = self._module(path, node)
                        yield from self._in(source) if each.name == "*" else self._named(source, each.name)
                case ast.Import():
                    yield from (each for module in self._modules_of(path, node) for each in self._in(module))

    def _is_unnamed_data(self, path: str) -> bool:
        name = PurePosixPath(path).name
        return not path.endswith(".md") and not any(name in self._files[each] for each in self._imported)

    def _named(self, path: str | None, name: str) -> list[Key]:
        """Its definition or, failing that, the `import *` that may have brought it."""
        return [key for key in ((path or "", name), (path or "", "*")) if key in self._all][:1]

    def _in(self, path: str | None) -> list[Key]:
        return [key for key in self._all if key[0] == path]

    def _modules_of(self, path: str, node: ast.AST) -> list[str]:
        """The team's files that an import names."""
        found: list[str | None] = []
        if isinstance(node, ast.ImportFrom):
            found = [self._module(path, node, name) for name in ("", *(each.name for each in node.names))]
        elif isinstance(node, ast.Import):
            dotted = [each.name.split(".") for each in node.names]
            found = [self._file(parts[: end + 1]) for parts in dotted for end in range(len(parts))]
        return [each for each in found if each]

    def _module(self, path: str, node: ast.ImportFrom, submodule: str = "") -> str | None:
        package = path.split("/")[: -node.level] if node.level else []
        return self._file([*package, *filter(None, [*(node.module or "").split("."), submodule])])

    def _file(self, parts: list[str]) -> str | None:
        candidates = ("/".join([*parts, "__init__.py"]), "/".join(parts) + ".py")
        return next((each for each in candidates if each in self._files), None)


def _top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    """With one import for each name, so that importing one more changes nothing else."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | _Function):
            node.body = [each for each in node.body if not _is_docstring(each)]
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom):
            yield from (ast.ImportFrom(statement.module, [each], statement.level) for each in statement.names)
        elif isinstance(statement, ast.Import):
            yield from (ast.Import([each]) for each in statement.names)
        elif not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"):
            yield statement


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Name(ctx=ast.Store()):
            return [node.id]
    return [*dict.fromkeys(name for child in ast.iter_child_nodes(node) for name in _bound_by(child))]


def _acts_on_import(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return bool(statement.decorator_list)
        case ast.Import() | ast.ImportFrom():
            return False
        case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name()):
            return any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return True


def _is_declared(statement: ast.stmt) -> bool:
    decorators = statement.decorator_list if isinstance(statement, _Function) else []
    return any(ast.unparse(each).partition("(")[0].removeprefix("moot_agents.") in _DECORATORS for each in decorators)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _can_reach_any_module(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in ("import_module", "spec_from_file_location", "run_path")
    return isinstance(node, ast.Name) and node.id in ("import_module", "__import__", "exec", "eval")


def _mentions(text: str, path: str) -> bool:
    return text.rpartition("/")[2] == path.rpartition("/")[2]


def _is_spec_or_prompt(path: str) -> bool:
    return path in ("team.yaml", "team.yml") or (path.startswith(("agents/", "roles/")) and path.endswith(".md"))
