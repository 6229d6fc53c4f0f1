"""The writer's connection: it commits a batch, and comes back by itself after a failure."""

from collections.abc import Callable
from typing import TypeVar

import structlog
from sqlalchemy import Connection, Engine

from service.db.connections import (
    OUTAGES,
    cause_of,
    log_outage,
    prepare_for_writing,
    transaction,
    unavailable,
)
from service.features.games.updates import Write

W = TypeVar("W", bound=Write)

_DEADLOCK = "40P01"

log = structlog.get_logger()


class Committer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def commit(
        self,
        run: Callable[[Connection, list[W]], list[object]],
        writes: list[W],
        retry: bool = True,
    ) -> list[object]:
        """The outcomes of the writes, once they are on disk. If that fails, a 503 for each."""
        committing = False
        try:
            if self._connection is None:
                self._connection = self._engine.connect()
                prepare_for_writing(self._connection)
            with transaction(self._connection):
                outcomes = run(self._connection, writes)
                committing = True
        except Exception as error:
            self.close()
            # A commit that failed may still have happened, so it is never tried again.
            if retry and not committing and _passes(error):
                return self.commit(run, writes, retry=False)
            if isinstance(error, OUTAGES):
                log_outage(error)
            else:
                log.error("batch_failed", error=type(error).__name__, cause=cause_of(error))
            return [
                unavailable(
                    "The database did not confirm the write, which may or may not have applied."
                )
                for _ in writes
            ]
        return outcomes

    def close(self) -> None:
        if self._connection is not None:
            # Its state is unknown, so it does not go back to the readers' pool.
            self._connection.invalidate()
            self._connection.close()
            self._connection = None


def _passes(error: Exception) -> bool:
    """A connection that died while idle, or a deadlock: a second try should work."""
    lost = getattr(error, "connection_invalidated", False)
    return lost or getattr(getattr(error, "orig", None), "sqlstate", None) == _DEADLOCK
