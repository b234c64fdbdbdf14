"""A progress bar on the terminal. Nothing is written to a pipe or a file."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(
    title: str, total: int | None, *, done: int = 0, keep: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar. The bar is erased at the end, unless `keep`."""
    if not sys.stderr.isatty() or getattr(sys, "frozen", False):  # a build leaves rich out
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=not keep, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda amount: bar.advance(task, amount)
