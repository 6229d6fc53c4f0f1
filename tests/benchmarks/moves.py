"""Durable expert moves over HTTP, beside an empty FastAPI endpoint. Needs wrk."""

import os
import tempfile
import time
from statistics import median

from tests.benchmarks.harness import (
    ROUNDS,
    Table,
    databases,
    empty_endpoint,
    peak_memory_mb,
    report,
)
from tests.support.server import Server


def disk_sync_ms():
    with tempfile.TemporaryFile() as file:
        times = []
        for _ in range(500):
            os.pwrite(file.fileno(), os.urandom(8192), 0)
            started = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append((time.perf_counter() - started) * 1000)
    return median(times)


def main(database_url):
    with Server(database_url) as server, empty_endpoint() as empty:
        table = Table(server)
        busy = [(empty(), table.play()) for _ in range(ROUNDS)]
        lone = [(empty(connections=1, seconds=2), table.play(1, 2)) for _ in range(ROUNDS)]
        memory = peak_memory_mb(server.process.pid)
    sync = disk_sync_ms()

    print(f"empty endpoint: {median(base.rate for base, _ in busy):,.0f} requests/s")
    print(
        f"moves: {median(run.rate for _, run in busy):,.0f}/s,"
        f" median {median(run.median_ms for _, run in busy):.1f} ms,"
        f" p99 {median(run.p99_ms for _, run in busy):.1f} ms"
    )
    target = 0.40 if database_url.startswith("sqlite") else 0.33
    report("share of the empty endpoint", [run.rate / base.rate for base, run in busy], target)
    print(
        f"alone: a move {median(run.median_ms for _, run in lone):.2f} ms,"
        f" the empty endpoint {median(base.median_ms for base, _ in lone):.2f} ms,"
        f" the disk's sync {sync:.2f} ms"
    )
    times = [(run.median_ms - sync) / base.median_ms for base, run in lone]
    report("a lone move less the sync, in empty requests", times, 5, at_least=False)
    report("peak memory", [memory], 150, at_least=False, unit=" MB")


if __name__ == "__main__":
    with databases(__doc__) as new_database:
        main(new_database())
