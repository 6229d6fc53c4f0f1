"""What the writer does inside one transaction. It knows no rule of the game."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection

from service.db.connections import OUTAGES
from service.engine.state import Game, Step
from service.engine.status import OVER
from service.errors import Refusal
from service.features.games import repository as games
from service.features.games import rows
from service.features.games import update_sql as saving
from service.features.players import repository as players
from service.features.rankings import repository as results
from service.runtime.clock import now_ms

# A change's work is its moves times the cells of its board. Light ones always run. Heavy ones
# share an allowance in each batch and otherwise wait, so they cannot hold up the light ones.
LIGHT_WORK = 2_000
HEAVY_WORK_PER_BATCH = 50_000
_LEAST_WORK_A_MOVE = 100

# A pure function of the game, the id of the player who asks (if any) and the time.
Rule: TypeAlias = Callable[[Game, str | None, int], Step]


class Applied(NamedTuple):
    before: Game
    after: Game
    refusal: Refusal | None = None


@dataclass(slots=True)
class Write:
    future: asyncio.Future[Any]
    deadline: float


@dataclass(slots=True)
class Change(Write):
    game_id: str
    token_hash: str | None
    rule: Rule
    moves: int
    # Known once the game has been loaded.
    work: int = 0


@dataclass(slots=True)
class Job(Write):
    run: Callable[[Connection], Any]


class Postponed:
    """The outcome of a heavy change that found no room in its batch."""


def apply_changes(connection: Connection, changes: list[Change]) -> list[object]:
    """Gives each change's outcome: `Applied`, `Postponed` or an exception."""
    locked = saving.lock(connection, list({change.game_id for change in changes}))
    stored = {row[1]: row for row in locked}
    hashes = list({change.token_hash for change in changes if change.token_hash})
    holders = players.holders(connection, hashes) if hashes else {}
    edits = _Edits(now_ms())
    outcomes: list[object] = []
    for change in changes:
        row = stored.get(change.game_id)
        try:
            if row is None:
                raise games.not_found()
            game = edits.games.get(change.game_id) or rows.game_from(row)
            outcomes.append(edits.apply(change, row[0], game, holders.get(change.token_hash or "")))
        except Exception as error:
            outcomes.append(error)
    if edits.entries:
        saving.save(connection, list(edits.states.values()), edits.entries)
        results.add(connection, edits.finished)
    return outcomes


class _Edits:
    """What a batch has changed so far."""

    def __init__(self, now: int) -> None:
        self.now = now
        self.allowance = HEAVY_WORK_PER_BATCH
        self.games: dict[str, Game] = {}
        self.states: dict[int, rows.Values] = {}
        self.entries: list[rows.Values] = []
        self.finished: list[Game] = []

    def apply(self, change: Change, key: int, game: Game, caller: str | None) -> object:
        change.work = change.moves * max(game.rules.grid.area, _LEAST_WORK_A_MOVE)
        if change.work > LIGHT_WORK:
            if self.allowance <= 0:
                return Postponed()
            self.allowance -= change.work
        try:
            after, entries = change.rule(game, caller, self.now)
        except Refusal as refusal:
            return Applied(game, game, refusal)
        if entries:
            state = rows.changing_values(after)
            state["key"] = key
            self.entries += [rows.entry_values(key, entry) for entry in entries]
            self.states[key] = state
            self.games[game.id] = after
            if after.status in OVER:
                self.finished.append(after)
        return Applied(game, after)


def run_jobs(connection: Connection, jobs: list[Job]) -> list[object]:
    """Gives each job's result or exception. A job that raises leaves nothing behind."""
    outcomes: list[object] = []
    for job in jobs:
        connection.exec_driver_sql("SAVEPOINT job")
        try:
            # One that got its 503 during the wait for the lock must not happen after all: a
            # sign-up would take a name whose token nobody has.
            outcomes.append(None if job.future.done() else job.run(connection))
        except OUTAGES:
            raise
        except Exception as error:
            connection.exec_driver_sql("ROLLBACK TO job")
            outcomes.append(error)
        connection.exec_driver_sql("RELEASE job")
    return outcomes
