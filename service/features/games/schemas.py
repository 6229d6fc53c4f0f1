"""The Game, as replies show it."""

from datetime import datetime
from typing import Annotated, Any

from service.engine.options import FirstClick, Preset
from service.engine.ranking import Unranked
from service.engine.status import Status
from service.engine.view import VisibleGame
from service.web.schemas import Cell, Milliseconds, Reply, open_string


class Result(Reply):
    """How a finished game was played."""

    bbbv: int
    """The board's 3BV, the fewest reveals that clear it: its openings, plus the numbers that
    touch no zero."""
    solved_bbbv: int
    """The part of `bbbv` that was cleared."""
    openings: int
    """Connected areas of zeros."""
    clicks: int
    """Logged cell moves."""
    bbbv_per_second: float | None
    """`solved_bbbv` a second. Null when the game took 0 ms."""
    efficiency: float
    """`solved_bbbv` divided by `clicks`."""


class _Head(Reply):
    id: str
    """Whoever has the id may watch the game, and play it if it has no owner."""
    status: Status
    version: int
    """Starts at 0 and rises by one with each log entry. Keep the highest that you have seen."""


# A class of its own puts the board near the top of a reply, where a person looks for it.
class _Board(_Head):
    board: list[str]
    """One string a row; `board[row][col]` is a `CellSymbol`."""


class GameSummary(_Head):
    """A game without its board."""

    preset: Annotated[
        str | None, open_string("The preset with this size and mine count, else null.", Preset)
    ]
    rows: int
    cols: int
    mines: int
    first_click: Annotated[str, open_string("What the first reveal is spared.", FirstClick)]
    protect_flags: bool
    """Whether revealing a flagged cell does nothing."""
    no_guess: bool
    """Whether logic alone solves the board from `start`."""
    start: Cell | None
    """Where a no-guess game must begin. Null in other games."""
    flags: int
    """Flags on the board."""
    mines_left: int
    """`mines` less `flags`. It may be negative."""
    safe_left: int
    """Safe cells that are not open yet."""
    elapsed_ms: Milliseconds
    """The clock at this reply: from the first reveal, less pauses, frozen at the end."""
    created_at: datetime
    started_at: datetime | None
    """The time of the first reveal."""
    finished_at: datetime | None
    player_id: str | None
    """The owner, who alone may change the game. Null if it has none."""
    ranked: bool
    """Whether a win would enter a leaderboard: true while `unranked_reason` is null."""
    unranked_reason: Annotated[
        str | None, open_string("The first reason that held. It never changes.", Unranked)
    ]
    hints: int
    """Logged hints and analyses."""
    result: Result | None
    """Null until the game is over. A server that hides mines gives it for wins only."""


class Game(GameSummary, _Board):
    """All that a player may see of a game."""


class GamePage(Reply):
    """A player's games, newest first."""

    items: list[GameSummary]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


def game_fields(game: VisibleGame) -> dict[str, Any]:
    """The fields of `Game`, for it and for the replies that extend it."""
    rules = game.rules
    return {
        "id": game.id,
        "status": game.status,
        "version": game.version,
        "preset": rules.preset,
        "rows": rules.grid.rows,
        "cols": rules.grid.cols,
        "mines": rules.mines,
        "first_click": rules.first_click,
        "protect_flags": rules.protect_flags,
        "no_guess": rules.no_guess,
        "start": None if rules.start is None else rules.grid.point(rules.start)._asdict(),
        "flags": game.flags,
        "mines_left": rules.mines - game.flags,
        "safe_left": game.safe_left,
        "elapsed_ms": game.elapsed_ms,
        "created_at": game.created_at,
        "started_at": game.started_at,
        "finished_at": game.finished_at,
        "player_id": game.player_id,
        "ranked": game.unranked_reason is None,
        "unranked_reason": game.unranked_reason,
        "hints": game.hints,
        "result": _result(game),
        "board": game.view.board,
    }


def game_reply(game: VisibleGame) -> Game:
    return Game.model_validate(game_fields(game))


def _result(game: VisibleGame) -> Result | None:
    if game.score is None:
        return None
    solved = game.score.solved_bbbv
    return Result(
        bbbv=game.score.bbbv,
        solved_bbbv=solved,
        openings=game.score.openings,
        clicks=game.clicks,
        bbbv_per_second=solved * 1000 / game.elapsed_ms if game.elapsed_ms else None,
        efficiency=solved / game.clicks,
    )
