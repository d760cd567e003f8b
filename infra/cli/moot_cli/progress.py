"""Progress bars. They are drawn on standard error, and only if that is a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(title: str, *, of_files: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yields what to tell how much is done, and of how much. A bar of files counts them, and goes away at the end."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn()) if of_files else ()
    terminal = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=terminal, transient=of_files, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
        if not of_files:
            bar.update(task, completed=1, total=1)
