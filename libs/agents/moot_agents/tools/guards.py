"""`@guard`: a team's check of what comes in, what goes out, or what a tool is asked to do."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from moot_agents.tools.context import ToolContext
from moot_agents.tools.execution import call_function, is_async
from moot_contracts.events import Approver, GuardKind
from moot_contracts.text import clean

Holds = Literal["answer", "sentence", "nothing"]


class Blocked(Exception):
    """Raise it in a guard, with what the user is told. For a tool call, the model is told."""


class NeedsApproval(Exception):
    """Raise it in a tool guard, to have a person decide on this call."""

    def __init__(self, approver: Approver = "operator") -> None:
        if approver not in get_args(Approver):
            raise ValueError('the approver must be "user" or "operator"')
        self.approver = approver


@dataclass
class Verdict:
    name: str = "passed"
    text: str | None = None
    """The replacement, the reason for a block, the approver, or what crashed."""
    said: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)

    @property
    def blocks(self) -> bool:
        return self.name in ("blocked", "crashed")


@dataclass(frozen=True)
class GuardContext(ToolContext):
    verdict: Verdict = field(default_factory=Verdict, repr=False)

    def say(self, text: str) -> None:
        """In an input guard: tell the user this before the answer, whatever the answer is."""
        self.verdict.said.append(_plain(text))

    def flag(self, *found: str) -> None:
        """List this turn for staff, with what was found."""
        self.verdict.found.extend(map(_plain, found))


@dataclass(frozen=True)
class Guard:
    name: str
    kind: GuardKind
    function: Callable[..., Any]
    agents: tuple[str, ...] = ()
    """None named: the whole team."""
    holds: Holds = "answer"
    """What an output guard keeps from the user until it has seen it."""
    timeout_s: float = 10
    is_builtin: bool = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The function itself, for a team's tests."""
        return self.function(*args, **kwargs)

    async def judge(self, context: ToolContext, *subject: Any) -> Verdict:
        """Raises whatever else the function does."""
        ctx = GuardContext(**{each.name: getattr(context, each.name) for each in fields(ToolContext)})
        verdict = ctx.verdict
        try:
            result = await call_function(lambda: self.function(ctx, *subject), is_async=is_async(self.function))
        except Blocked as blocked:
            verdict.name, verdict.text = "blocked", _plain(blocked)
        except NeedsApproval as needed:
            if self.kind != "tool":
                raise
            verdict.name, verdict.text = "approval", needed.approver
        else:
            # Taken for a pass, `return False` would let through what its author meant to stop.
            if result is not None and (self.kind == "tool" or not isinstance(result, str)):
                raise TypeError(
                    "a guard returns None or, for input and output, a replacement. To refuse, raise Blocked"
                )
            if result not in (None, subject[0]):
                verdict.name, verdict.text = "replaced", _plain(result)
        return verdict


def guard(
    kind: GuardKind, *, agents: str | Iterable[str] = (), holds: Holds = "answer", timeout_s: float = 10
) -> Callable[[Callable[..., Any]], Guard]:
    """Make a function a guard: `(ctx, text)` for "input" and "output", and `(ctx, name, input)` for "tool".

    Guards run in the order of the file, for the whole team unless they name `agents`. Return None to let it pass, or a
    replacement. One that raises anything but Blocked or NeedsApproval, or outlasts `timeout_s`, blocks. With
    `holds="nothing"` the text streams and is then corrected. An agent remembers its own wording of an answer that was
    replaced.

    An input guard also sees each form, as JSON. A form cannot wait for an approval, so a tool guard that asks for one
    refuses it.
    """
    if kind not in get_args(GuardKind):
        raise ValueError('say what it guards: @guard("input"), @guard("output") or @guard("tool")')
    if holds not in get_args(Holds) or (holds != "answer" and kind != "output"):
        raise ValueError('only an output guard has `holds`, which is "answer", "sentence" or "nothing"')
    if timeout_s <= 0:
        raise ValueError("the timeout of a guard must be above zero")

    def define(function: Callable[..., Any]) -> Guard:
        wanted = ("ctx", "name", "input") if kind == "tool" else ("ctx", "text")
        try:
            inspect.signature(function).bind(*wanted)
        except TypeError:
            raise TypeError(f"the guard {function.__name__} must take ({', '.join(wanted)})") from None
        named = (agents,) if isinstance(agents, str) else tuple(agents)
        return Guard(function.__name__, kind, function, named, holds, timeout_s)

    return define


def guards_in(names: Mapping[str, Any]) -> dict[str, Guard]:
    """Those of a tools.py, in order. They go by their names there, since a factory gives all of its own one name."""
    found = {each: name for name, each in reversed([*names.items()]) if isinstance(each, Guard)}
    return {name: replace(each, name=name) for each, name in reversed(found.items())}


def _plain(text: object) -> str:
    return str.__str__(clean(str(text)))
