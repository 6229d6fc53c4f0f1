"""Shows a tournament's progress bar on standard error, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(boards: int, finished: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number of boards that this run has finished."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    with Progress(
        "Boards",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        # What a policy prints appears above the bar, unless the output goes to a file.
        redirect_stdout=bool(sys.stdout and sys.stdout.isatty()),
    ) as progress:
        task = progress.add_task("", total=boards, completed=finished)
        yield lambda count: progress.update(task, completed=finished + count)
