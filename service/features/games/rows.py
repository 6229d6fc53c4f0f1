"""Converts games and log entries to table rows and back, and so defines how they are stored.

The fields of the three `...Columns` classes are column names. Every statement that loads or saves a
game is built from those fields, so a new part of a game's state must be listed here to be stored.
The columns `key`, `listing` and `invitation` are not part of that state, and are handled elsewhere.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, Table, case, func, literal_column, select

from service.db.bitsets import pack, unpack
from service.db.tables import challenges, games, tournaments
from service.engine.grid import grid_of
from service.engine.layout import Layout
from service.engine.log import Action, Entry
from service.engine.options import BoardSource, Difficulty, FirstClick, GameKind, GameOptions
from service.engine.secret import Secret
from service.engine.state import NO_SENDERS, GameState, Member, Owner
from service.engine.status import Status, UnrankedReason
from service.engine.view import Score


class FixedColumns(NamedTuple):
    """These columns are written once, when the game is created."""

    id: str
    player_id: str | None
    bot: bool
    seed: int | None
    chosen_board: bool
    created_at: int
    replayed: bool
    challenge_id: str | None
    tournament_id: str | None
    board_number: int | None
    kind: str


class OptionColumns(NamedTuple):
    """These columns hold the game's options. They are written once, and many games have the same
    values."""

    height: int
    width: int
    mines: int
    first_click: str
    protect_flags: bool
    start: int | None
    no_guess: bool
    difficulty: str | None
    lives: int
    forgiving: bool


class ChangingColumns(NamedTuple):
    """These columns are written again each time the game changes."""

    layout: bytes
    unranked_reason: str | None
    updated_at: int
    elapsed_ms: int
    status: str
    version: int
    opened: bytes
    flags: bytes
    questions: bytes
    clicks: int
    hints: int
    hinted_version: int | None
    started_at: int | None
    bbbv: int | None
    solved_bbbv: int | None
    openings: int | None
    senders: str | None
    idle_clicks: int | None
    fouls: str | None
    members: str | None
    has_flagged: bool


ENTRY_COLUMNS = ("game_key", "version", "action", "cell", "elapsed_ms", "opened", "seat")
# A log entry's row has the values of `ENTRY_COLUMNS`. It is a plain tuple for speed, because one
# request can log thousands of moves.
EntryRow: TypeAlias = tuple[int, int, str, int | None, int, bytes, int | None]


class StoredGame(NamedTuple):
    key: int
    state: GameState


def _look_up(
    value: ColumnElement[Any], table: Table, id_column: ColumnElement[Any]
) -> ColumnElement[Any]:
    """Returns SQL for `value` in the row of `table` whose id is in the game's `id_column`."""
    return select(value).where(table.c.id == id_column).correlate(games).scalar_subquery()


def _close_of(table: Table, id_column: ColumnElement[Any]) -> ColumnElement[Any]:
    return _look_up(case((~table.c.closed_early, table.c.closes_at)), table, id_column)


# This is the time until which a game is sealed, or 0. A sealed game gives no hints and shows no
# mines, because its challenge or tournament has not closed. The time is never copied into the game,
# so closing writes to no game. Other queries use this expression, and need not know what seals a
# game.
SEALED_UNTIL = func.coalesce(
    _close_of(challenges, games.c.challenge_id),
    _close_of(tournaments, games.c.tournament_id),
    literal_column("0"),
)
# A query must select these columns, in this order, to get a row that `game_from` can read.
GAME_COLUMNS = [
    *games.c[FixedColumns._fields + OptionColumns._fields + ChangingColumns._fields],
    _look_up(challenges.c.opens_at, challenges, games.c.challenge_id),
    SEALED_UNTIL,
    games.c.key,
]
_FIXED_END = len(FixedColumns._fields)
_OPTIONS_END = _FIXED_END + len(OptionColumns._fields)
_ID_INDEX = FixedColumns._fields.index("id")


def fixed_columns(game: GameState) -> FixedColumns:
    return FixedColumns(
        id=game.id,
        player_id=game.owner.id if game.owner else None,
        bot=game.owner is not None and game.owner.bot,
        seed=None if game.seed is None else game.seed.value,
        chosen_board=game.options.source is not BoardSource.RANDOM,
        created_at=game.created_at,
        replayed=game.options.source is BoardSource.REPLAY,
        challenge_id=game.challenge_id,
        tournament_id=game.tournament_id,
        board_number=game.board_number,
        kind=game.kind.value,
    )


def option_columns(options: GameOptions) -> OptionColumns:
    return OptionColumns(
        height=options.grid.rows,
        width=options.grid.cols,
        mines=options.mines,
        first_click=options.first_click.value,
        protect_flags=options.protect_flags,
        start=options.start,
        no_guess=options.no_guess,
        difficulty=options.difficulty and options.difficulty.value,
        lives=options.lives,
        forgiving=options.forgiving,
    )


def changing_columns(game: GameState) -> ChangingColumns:
    bbbv, solved_bbbv, openings = game.score.value if game.score else (None, None, None)
    return ChangingColumns(
        layout=pack(game.layout.mines),
        unranked_reason=game.unranked_reason and str(game.unranked_reason),
        updated_at=game.updated_at,
        elapsed_ms=game.elapsed_ms,
        status=str(game.status),
        version=game.version,
        opened=pack(game.opened),
        flags=pack(game.flags),
        questions=pack(game.questions),
        clicks=game.clicks,
        hints=game.hints,
        hinted_version=game.hinted_version,
        started_at=game.started_at,
        bbbv=bbbv,
        solved_bbbv=solved_bbbv,
        openings=openings,
        senders=" ".join([f"{name}:{seq}" for name, seq in game.senders.value.items()]) or None,
        idle_clicks=game.idle_clicks,
        fouls=" ".join(game.fouls) if game.fouls else None,
        members=members_json(game.members) if game.members else None,
        has_flagged=game.has_flagged,
    )


def game_from(row: Sequence[Any]) -> GameState:
    """Builds a game from a row of `GAME_COLUMNS`."""
    fixed = FixedColumns._make(row[:_FIXED_END])
    state = ChangingColumns._make(row[_OPTIONS_END:-3])
    kind, reason = GameKind(fixed.kind), state.unranked_reason
    options = _options_from(tuple(row[_FIXED_END:_OPTIONS_END]), kind, _source_from(fixed))
    return GameState(
        id=fixed.id,
        options=options,
        kind=kind,
        owner=None if fixed.player_id is None else Owner(fixed.player_id, bool(fixed.bot)),
        seed=None if fixed.seed is None else Secret(fixed.seed),
        created_at=fixed.created_at,
        layout=Layout(options.grid, unpack(state.layout)),
        unranked_reason=None if reason is None else UnrankedReason(reason),
        updated_at=state.updated_at,
        elapsed_ms=state.elapsed_ms,
        status=Status(state.status),
        version=state.version,
        opened=unpack(state.opened),
        flags=unpack(state.flags),
        questions=unpack(state.questions),
        has_flagged=bool(state.has_flagged),
        clicks=state.clicks,
        hints=state.hints,
        hinted_version=state.hinted_version,
        started_at=state.started_at,
        score=_score_from(state),
        senders=_senders_from(state.senders) if state.senders else NO_SENDERS,
        idle_clicks=state.idle_clicks,
        # A tournament deals no game before it opens, so its games never wait.
        opens_at=0 if fixed.tournament_id else row[-3],
        sealed_until=row[-2],
        challenge_id=fixed.challenge_id,
        tournament_id=fixed.tournament_id,
        board_number=fixed.board_number,
        fouls=tuple(state.fouls.split()) if state.fouls else (),
        members=members_from(state.members) if state.members else (),
    )


def stored_game(row: Sequence[Any]) -> StoredGame:
    return StoredGame(key_of(row), game_from(row))


def members_json(members: Sequence[Member]) -> str:
    return to_json([each._asdict() | {"senders": each.senders.value} for each in members]).decode()


def members_from(stored: str) -> tuple[Member, ...]:
    return tuple(
        Member(**each | {"senders": Secret(each["senders"])}) for each in from_json(stored)
    )


def id_of(row: Sequence[Any]) -> str:
    game_id: str = row[_ID_INDEX]
    return game_id


def key_of(row: Sequence[Any]) -> int:
    key: int = row[-1]
    return key


def entry_rows(game_key: int, entries: Iterable[Entry]) -> list[EntryRow]:
    return [
        (game_key, version, str(action), cell, elapsed_ms, pack(opened), seat)
        for version, action, cell, elapsed_ms, opened, seat in entries
    ]


def entry_from(row: Sequence[Any]) -> Entry:
    _, version, action, cell, elapsed_ms, opened, seat = row
    return Entry(version, Action(action), cell, elapsed_ms, unpack(opened), seat)


# Every move loads its game. Without the cache, building the options would take a quarter of the
# loading time.
@lru_cache(maxsize=256)
def _options_from(values: tuple[Any, ...], kind: GameKind, source: BoardSource) -> GameOptions:
    stored = OptionColumns._make(values)
    return GameOptions(
        grid=grid_of(stored.height, stored.width),
        mines=stored.mines,
        first_click=FirstClick(stored.first_click),
        # SQLite's driver returns a boolean as 0 or 1.
        protect_flags=bool(stored.protect_flags),
        no_guess=bool(stored.no_guess),
        start=stored.start,
        source=source,
        difficulty=None if stored.difficulty is None else Difficulty(stored.difficulty),
        lives=stored.lives,
        forgiving=bool(stored.forgiving),
        coop=kind is GameKind.COOP,
    )


def _source_from(fixed: FixedColumns) -> BoardSource:
    if not fixed.chosen_board:
        return BoardSource.RANDOM
    if fixed.kind == GameKind.IMPORTED:
        return BoardSource.IMPORT
    if fixed.replayed:
        return BoardSource.REPLAY
    if fixed.challenge_id is not None:
        return BoardSource.CHALLENGE
    if fixed.tournament_id is not None:
        return BoardSource.TOURNAMENT
    return BoardSource.LAYOUT if fixed.seed is None else BoardSource.SEED


def _senders_from(stored: str) -> Secret[Mapping[str, int]]:
    pairs = [pair.partition(":") for pair in stored.split()]
    return Secret({name: int(seq) for name, _, seq in pairs})


def _score_from(state: ChangingColumns) -> Secret[Score] | None:
    if state.bbbv is None or state.solved_bbbv is None or state.openings is None:
        return None
    return Secret(Score(state.bbbv, state.solved_bbbv, state.openings))
