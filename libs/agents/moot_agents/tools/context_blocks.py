"""`@context_block`: a team's function whose text a model is given beside the messages."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, overload

Function = Callable[..., Any]


@dataclass(frozen=True)
class ContextBlock:
    """It goes by its name in tools.py, which the model is told as the block's kind."""

    function: Function
    agents: tuple[str, ...] = ()
    """None named: whichever agent answers the user."""
    timeout_s: float = 5

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The function itself, for a team's tests."""
        return self.function(*args, **kwargs)


@overload
def context_block(function: Function, /) -> ContextBlock: ...
@overload
def context_block(*, agents: str | Iterable[str] = (), timeout_s: float = 5) -> Callable[[Function], ContextBlock]: ...
def context_block(
    function: Function | None = None, /, *, agents: str | Iterable[str] = (), timeout_s: float = 5
) -> Any:
    """Make a function of `ctx` a block. It runs before each turn or task, and returns text, or None for no block.

    The agent is given up to 20,000 characters of it, whenever that has changed. If it raises or outlasts `timeout_s`,
    the model is told that the block could not be looked up, and the turn goes on. A backtest uses the recorded text.
    """
    if timeout_s <= 0:
        raise ValueError("the timeout of a context block must be above zero")

    def define(function: Function) -> ContextBlock:
        if not callable(function):
            raise TypeError('a context block goes by its function\'s name: write @context_block, or (agents="NAME")')
        try:
            inspect.signature(function).bind("ctx")
        except TypeError:
            raise TypeError(f"the context block {function.__name__} must take (ctx)") from None
        return ContextBlock(function, (agents,) if isinstance(agents, str) else tuple(agents), timeout_s)

    return define if function is None else define(function)
