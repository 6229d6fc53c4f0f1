"""Prometheus metrics. No label holds an id or any other text from a client."""

import os
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
    multiprocess,
)

# With several workers, each keeps its values in files in the folder that this variable names.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_registry = CollectorRegistry()
disable_created_metrics()  # type: ignore[no-untyped-call]

requests = Counter(
    "minesweeper_requests", "Requests answered.", ["method", "route", "status"], registry=_registry
)
request_seconds = Histogram(
    "minesweeper_request_seconds",
    "Time from a request to the start of its reply.",
    ["method", "route"],
    buckets=_SECONDS,
    registry=_registry,
)
games_created = Counter("minesweeper_games_created", "Games created.", registry=_registry)
games_finished = Counter(
    "minesweeper_games_finished", "Games that ended.", ["outcome"], registry=_registry
)
writer_queue = Gauge(
    "minesweeper_writer_queue",
    "Writes waiting or being committed.",
    multiprocess_mode="livesum",
    registry=_registry,
)
writer_batch_size = Histogram(
    "minesweeper_writer_batch_size",
    "Writes that shared one turn of the writer.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256),
    registry=_registry,
)
solver_seconds = Histogram(
    "minesweeper_solver_seconds",
    "Time that a solver worker spent on a task.",
    ["task"],
    buckets=_SECONDS,
    registry=_registry,
)
open_streams = Gauge(
    "minesweeper_open_streams",
    "Event streams that are open.",
    multiprocess_mode="livesum",
    registry=_registry,
)
log_lines_dropped = Counter(
    "minesweeper_log_lines_dropped",
    "Log lines that standard error did not take.",
    registry=_registry,
)


def exposition() -> bytes:
    """The metrics of all this server's workers, in Prometheus's text format."""
    folder = os.environ.get(SHARED_FOLDER_VARIABLE)
    if folder is None:
        return generate_latest(_registry)
    _forget_dead_workers(Path(folder))
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _forget_dead_workers(folder: Path) -> None:
    """A killed worker's gauges would stand for ever, and uvicorn has no hook for its death."""
    if os.name != "posix":
        return
    for path in folder.glob("gauge_livesum_*.db"):
        try:
            os.kill(int(path.stem.rpartition("_")[2]), 0)
        except (ProcessLookupError, PermissionError):
            path.unlink(missing_ok=True)
