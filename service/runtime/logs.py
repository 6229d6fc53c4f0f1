"""Structured logs on standard error: JSON lines, or columns when a person is watching."""

import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime

import structlog
from pydantic_core import to_json
from structlog.typing import EventDict, Processor, WrappedLogger


class _Stderr:
    """A log that cannot be written, say on a full disk, must not fail a request."""

    def write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line + "\n")

    info = warning = error = critical = write


def configure_logging(level: int = logging.INFO) -> None:
    rendering: list[Processor] = [
        _stamp,
        # Plain tracebacks: the richer kind prints local variables, and those hold mines.
        structlog.processors.format_exc_info,
        structlog.dev.ConsoleRenderer(
            exception_formatter=structlog.dev.plain_traceback, pad_event_to=8, sort_keys=False
        )
        if sys.stderr.isatty()
        else _as_json,
    ]
    structlog.configure(
        processors=rendering,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Stderr(),
        # A cached logger would ignore a later call of this function.
        cache_logger_on_first_use=False,
    )
    # What libraries have to say goes out in the same form.
    handler = logging.StreamHandler()
    strip_meta = structlog.stdlib.ProcessorFormatter.remove_processors_meta
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processors=[strip_meta, *rendering]))
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)


def _stamp(_logger: WrappedLogger, level: str, event: EventDict) -> EventDict:
    event["level"] = level
    event["timestamp"] = datetime.now(UTC)
    return event


def _as_json(_logger: WrappedLogger, _level: str, event: EventDict) -> str:
    return to_json(event, ensure_ascii=True, fallback=repr).decode()
