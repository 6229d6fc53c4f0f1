"""Queries on challenges. Only `layout_of` reads the mines."""

import datetime as dt
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, exc, insert, select, update

from service.db.tables import challenges
from service.engine.challenge import ChallengeStatus, Schedule
from service.engine.grid import grid_of
from service.engine.layout import Layout
from service.engine.options import PRESETS, Difficulty, GameOptions, Preset, Size
from service.errors import Code, Refusal
from service.features.challenges.schemas import challenge_options
from service.features.games.rows import pack, unpack


class ChallengeRow(NamedTuple):
    key: int
    id: str
    kind: str
    host_id: str | None
    date: dt.date | None
    height: int
    width: int
    mines: int
    no_guess: bool
    difficulty: str | None
    start: int
    duration_ms: int
    opens_at: int | None
    closes_at: int
    closed_early: bool
    revision: int

    @property
    def options(self) -> GameOptions:
        size = Size(self.height, self.width, self.mines)
        difficulty = None if self.difficulty is None else Difficulty(self.difficulty)
        return challenge_options(size, self.no_guess, difficulty)._replace(start=self.start)

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.id, self.opens_at, 0 if self.closed_early else self.closes_at)

    def is_closed(self, now: int) -> bool:
        return self.schedule.status(now) is ChallengeStatus.CLOSED


CHALLENGES = select(*challenges.c[ChallengeRow._fields])
_BY_ID = CHALLENGES.where(challenges.c.id == bindparam("id"))
_LOCKED = _BY_ID.with_for_update(key_share=True)
_DAILY = CHALLENGES.where(
    challenges.c.date == bindparam("date"), challenges.c.mines == bindparam("mines")
)
_LAYOUT = select(challenges.c.layout).where(challenges.c.key == bindparam("key"))
_SAVE = update(challenges).where(challenges.c.key == bindparam("old_key"))


def add(connection: Connection, options: GameOptions, layout: Layout, **columns: object) -> None:
    board = {
        "height": options.grid.rows,
        "width": options.grid.cols,
        "mines": options.mines,
        "no_guess": options.no_guess,
        "difficulty": options.difficulty and options.difficulty.value,
        "start": options.start,
        "layout": pack(layout.mines),
    }
    unplayed = {"closed_early": False, "revision": 0, "listed_to": ""}
    try:
        connection.execute(insert(challenges), board | unplayed | columns)
    except exc.IntegrityError:
        if columns.get("date") is None:
            raise
        raise DailyExists from None


class DailyExists(Exception):
    """Another request made that day's board first."""


def get(connection: Connection, challenge_id: str) -> ChallengeRow:
    return _one(connection, _BY_ID, challenge_id)


def lock(connection: Connection, challenge_id: str) -> ChallengeRow:
    """Every change to a challenge or its entrants holds this lock, and ends with `save`."""
    return _one(connection, _LOCKED, challenge_id)


def save(connection: Connection, challenge: ChallengeRow) -> None:
    changed = {
        "opens_at": challenge.opens_at,
        "closes_at": challenge.closes_at,
        "closed_early": challenge.closed_early,
        "revision": challenge.revision + 1,
    }
    connection.execute(_SAVE, changed | {"old_key": challenge.key})


def daily(connection: Connection, preset: Preset, date: dt.date) -> ChallengeRow | None:
    row = connection.execute(_DAILY, {"date": date, "mines": PRESETS[preset].mines}).first()
    return None if row is None else ChallengeRow._make(row)


def layout_of(connection: Connection, challenge: ChallengeRow) -> Layout:
    stored = connection.execute(_LAYOUT, {"key": challenge.key}).scalar_one()
    return Layout(grid_of(challenge.height, challenge.width), unpack(stored))


def challenge_not_found() -> Refusal:
    return Refusal(
        Code.CHALLENGE_NOT_FOUND,
        "No challenge has this id. For today's, read /v1/challenges/daily/beginner.",
    )


def _one(connection: Connection, query: Executable, challenge_id: str) -> ChallengeRow:
    row = connection.execute(query, {"id": challenge_id}).first()
    if row is None:
        raise challenge_not_found()
    return ChallengeRow._make(row)
