"""A condition as its author wrote it, split into what is computed and what a model judges."""

import ast
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from moot_agents.teams import expressions
from moot_agents.teams.files import closest, suggest
from moot_agents.teams.prose import NUMBER, Unclear, names_in, normal, pattern, words

_LONGEST = 1000
_SIGNS = {"≥": ">=", "≧": ">=", "≤": "<=", "≦": "<=", "≠": "!=", "&&": " and ", "||": " or "}
_SIGNS |= {"“": '"', "”": '"', "‘": "'", "’": "'"}
_SINGLE = ("true", "false", "none", "null")
_SIGN = "[<>=!]=|[<>]"


class Condition(BaseModel):
    model_config = ConfigDict(frozen=True)

    written: str
    expression: str | None = None
    question: str | None = None
    """What a model judges."""
    join: Literal["and", "or"] = "and"

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if not isinstance(given, str | int | float) or not 0 < len(str(given).strip()) <= _LONGEST:
            raise ValueError(f"write a condition as text, of up to {_LONGEST} characters")
        return {"written": str(given).strip()}

    def meaning(self) -> str:
        parts = [self.expression and f"`{self.expression}`", self.question and f'a model judges "{self.question}"']
        return f", {self.join} ".join(filter(None, parts))


@dataclass(frozen=True)
class Scope:
    """The variables that a condition may read."""

    names: Collection[str]
    subject: str | None = None
    """The variable of which any other name is a field: `score` for `verdict.score`."""
    counter: str | None = None
    """The variable that counts up to `max_<counter>s`."""
    ends: bool = False
    """The condition ends the counting, so "at most 8 rounds" holds at the eighth, not before it."""
    bare: str | None = None
    """The comparison of the score that a number alone stands for."""


def understand(condition: Condition, scope: Scope) -> Condition:
    """Raises Unclear."""
    text = re.sub(r"\{([\w.]+)\}", r"\1", condition.written)
    if whole := _as_expression(text, scope) or _as_threshold(text, scope):
        return condition.model_copy(update={"expression": whole})
    clauses, joins = _split(text)
    computed = [_as_expression(each, scope) or _as_comparison(each, scope) for each in clauses]
    if not any(computed):
        return condition.model_copy(update={"question": condition.written})
    if len(joins) > 1:
        raise Unclear("it mixes `and` with `or`, which has two readings: write an expression with brackets")
    judged = [clause for clause, expression in zip(clauses, computed, strict=True) if not expression]
    if stray := [clause for clause in judged if re.fullmatch(rf"(?:{_SIGN})?\s*{NUMBER}\s*分?", normal(clause))]:
        raise Unclear(f"it does not say what is compared with {stray[0]}: write each comparison in full")
    join = joins.pop() if joins else "and"
    expression = f" {join} ".join(filter(None, computed))
    return condition.model_copy(
        update={"expression": expression, "question": f" {join} ".join(judged) or None, "join": join}
    )


def _as_threshold(text: str, scope: Scope) -> str | None:
    """`0.7` or `below 0.7`, where only the score can be meant."""
    signs = "|".join([*words()["before_number"].values(), *words()["after_number"].values(), _SIGN])
    if not scope.bare or not re.fullmatch(rf"(?:{signs})?\s*{NUMBER}\s*(?:{signs})?", text := normal(_plain(text))):
        return None
    return _as_comparison(f"score {scope.bare if re.fullmatch(NUMBER, text) else ''} {text}", scope)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    return re.sub(r"(?<![<>=!])=(?!=)", "==", text)


def _as_expression(text: str, scope: Scope) -> str | None:
    """None for prose, much of which is also valid Python: `everyone is happy`, `大家同意`."""
    tree = expressions.parse(text) or expressions.parse(_plain(text))
    if tree is None or isinstance(tree, ast.Tuple | ast.BinOp):
        return None
    if isinstance(tree, ast.Constant) and not isinstance(tree.value, bool):
        return None
    used = expressions.variables(tree)
    unknown = [node for node in used if node.id not in scope.names]
    if any(not node.id.isascii() or _is_limit(node.id, scope) for node in (*unknown, *_alone(tree))):
        return None
    operands = [each for each in ast.walk(tree) if isinstance(each, ast.Attribute | ast.Subscript | ast.Call)]
    if unknown and not operands and not re.search(rf"{_SIGN}|['\"]", _plain(text)):
        return None
    compared = [
        pair
        for each in ast.walk(tree)
        if isinstance(each, ast.Compare)
        for pair in zip(each.ops, each.comparators, strict=True)
    ]
    if any(
        isinstance(sign, ast.Is | ast.IsNot) and ast.unparse(right).lower() not in _SINGLE for sign, right in compared
    ):
        return None
    for sign, right in compared:
        if isinstance(sign, ast.Eq | ast.NotEq) and isinstance(right, ast.Name) and right in unknown:
            raise Unclear(f"{suggest('variable', right.id, scope.names)}. If it is text, write '{right.id}'")
    if part := expressions.forbidden(tree):
        allowed = ", ".join(expressions.FUNCTIONS)
        raise Unclear(f"a condition cannot use {part}: it may compare, calculate and call {allowed}")
    owners = [each.value for each in operands if not isinstance(each, ast.Call)]
    for node in unknown:
        if not scope.subject or node in owners or closest(node.id, scope.names, 0.8):
            raise Unclear(suggest("variable", node.id, scope.names))
        node.id = f"{scope.subject}.{node.id}"
    return ast.unparse(tree)


def _alone(tree: ast.expr) -> list[ast.Name]:
    """Names that stand as a whole clause."""
    return [each for each in (tree.values if isinstance(tree, ast.BoolOp) else [tree]) if isinstance(each, ast.Name)]


def _is_limit(text: str, scope: Scope) -> bool:
    return bool(scope.counter and re.search(words()["limit"], text))


def _split(text: str) -> tuple[list[str], set[str]]:
    """Its clauses, and the words that join them. A comma alone means `and`."""
    text = _plain(text)
    # The `or` of "7 or more" joins nothing, and neither does one in quotes.
    kept = "|".join([*words()["before_number"].values(), *words()["after_number"].values(), "'[^']*'", '"[^"]*"'])
    cuts = re.finditer(f"(?:{kept})|(?P<or>{words()['or']})|(?P<and>{words()['and']})|(?P<comma>[,;。])", text, re.I)
    pieces, start, joined_by = [], 0, "comma"
    for cut in (cut for cut in cuts if cut.lastgroup):
        if piece := text[start : cut.start()].strip():
            pieces.append((joined_by, piece))
            joined_by = "comma"
        start, joined_by = cut.end(), joined_by if cut.lastgroup == "comma" else str(cut.lastgroup)
    pieces.append((joined_by, text[start:].strip()))
    pieces = [(join, piece) for join, piece in pieces if _essence(piece)]
    return [piece for _, piece in pieces], {join for join, _ in pieces[1:]} - {"comma"}


def _essence(clause: str) -> str:
    return re.sub(words()["consequence"], "", re.sub(words()["scale"], "", normal(clause))).strip(" ()")


def _as_comparison(clause: str, scope: Scope) -> str | None:
    """One variable, one comparison and one number, in words."""
    text = _essence(clause)
    signs = set()
    for sign, source in words()["after_number"].items():
        text, count = re.subn(rf"({NUMBER}\s*(?:points?|rounds?|分|轮|次)?)\s*(?:{source})", r"\1 ", text)
        signs |= {sign} if count else set()
    at_limit = _is_limit(text, scope)
    text = re.sub(words()["limit"], " ", text) if at_limit else text
    before = set(re.findall(_SIGN, text))
    for sign, source in words()["before_number"].items():
        text, count = pattern(source).subn(" ", text)
        before |= {sign} if count else set()
    # "达到 7 分以上" says one thing twice.
    signs |= before
    numbers = re.findall(NUMBER, text)
    if re.search(words()["negation"], text):
        return None
    if at_limit and len(numbers) < 2:
        return f"{scope.counter} >= {numbers[0] if numbers else f'max_{scope.counter}s'}"
    variables, rest = _variables_in(text, scope)
    if not variables or not numbers:
        return None
    if scope.counter in variables:
        # "两轮都同意" counts rounds, but is no limit on them.
        rest = pattern(words()["around_count"]).sub("", re.sub(f"{NUMBER}|{_SIGN}", "", rest)).strip()
        signs = set() if rest else {">="} if not signs or (scope.ends and signs == {"<="}) else signs
    if not signs:
        return None
    if len(signs) > 1 or len(numbers) > 1 or len(variables) > 1:
        readings = next(each for each in (variables, numbers, sorted(signs)) if len(each) > 1)
        raise Unclear(f"it could mean {' or '.join(readings)}: write it as one comparison, such as `score >= 7`")
    if re.search(rf"{NUMBER}\s*[<>]", text):
        return None
    return f"{variables[0]} {signs.pop()} {float(numbers[0]):g}"


def _variables_in(text: str, scope: Scope) -> tuple[list[str], str]:
    found = []
    for dotted in re.findall(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+", text):
        owner, _, fields = dotted.partition(".")
        if known := names_in(owner, scope.names):
            found.append(f"{known[0]}.{fields}")
            text = text.replace(dotted, " ")
        elif closest(owner, scope.names, 0.75) or fields in words()["synonyms"]:  # Any other is a word, as Node.js is.
            raise Unclear(suggest("variable", owner, scope.names))
    if found:
        return found, text
    for name, source in words()["synonyms"].items():
        implied = scope.subject and name in ("score", "confidence")
        if (implied or name in scope.names) and pattern(source).search(text):
            found.append(f"{scope.subject}.{name}" if implied else name)
            text = pattern(source).sub(" ", text)
    return found, text
