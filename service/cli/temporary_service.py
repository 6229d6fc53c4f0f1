"""Starts the private server of a command that was given no `--url`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from minesweeper import serve

from service.errors import OperatorError


@contextmanager
def temporary_service() -> Iterator[str]:
    """Works like `minesweeper.serve`, but reports a failure to start without a traceback."""
    with ExitStack() as stack:
        try:
            url = stack.enter_context(serve())
        except RuntimeError as error:
            raise OperatorError(str(error)) from None
        yield url
