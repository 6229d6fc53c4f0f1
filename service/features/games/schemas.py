"""The Game, as replies show it."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from service.engine.options import (
    Difficulty,
    FirstClick,
    Preset,
)
from service.engine.status import Status, UnrankedReason
from service.engine.view import VisibleGame, VisibleMember
from service.errors import Code, Refusal
from service.features.games.fields import Cell
from service.web.schemas import (
    BaseProblem,
    Milliseconds,
    Reply,
    open_string,
)
from service.wording import Message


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
    """`solved_bbbv` per second. Null when the game took 0 ms."""
    efficiency: float
    """`solved_bbbv` divided by `clicks`."""
    idle_clicks: Annotated[int, Field(json_schema_extra={"format": "int64"})] | None
    """Cell moves that changed nothing while the game was `playing`. Null if the game was started
    by a release that did not count them."""
    ioe: float | None
    """The index of efficiency, as players count it: `solved_bbbv` divided by `clicks` plus
    `idle_clicks`. Null when `idle_clicks` is."""


class _Head(Reply):
    id: str
    """Anyone who has the id may watch the game, and play it if it has no owner."""
    status: Status
    version: int
    """Starts at 0 and rises by one with each log entry. Keep the highest that you have seen."""


# A class of its own puts the board near the top of a reply, where a person looks for it.
class _Board(_Head):
    board: list[str]
    """One string per row; `board[row][col]` is a `CellSymbol`."""


class GameSummary(_Head):
    """A game without its board."""

    preset: Annotated[
        str | None, open_string("The preset with this size and mine count, else null.", Preset)
    ]
    rows: int
    cols: int
    mines: int
    first_click: Annotated[str, open_string("How the first reveal is protected.", FirstClick)]
    protect_flags: bool
    """Whether revealing a flagged cell does nothing."""
    no_guess: bool
    """Whether logic alone solves the board from `start`."""
    difficulty: Annotated[
        str | None, open_string("The level of a no-guess board, if one was asked for.", Difficulty)
    ]
    lives: int
    """How many opened mines lose the game."""
    lives_left: int
    forgiving: bool
    """Whether a guess that could not be avoided is always safe."""
    coop: bool
    """Whether the owner may invite others to play it."""
    start: Cell | None
    """Where the first reveal must be. Null if the player chooses."""
    challenge_id: str | None
    """The challenge that this game is an entry in, or null."""
    flags: int
    """Flags on the board. With more than one life, opened mines too."""
    mines_left: int
    """`mines` minus `flags`. It may be negative."""
    safe_left: int
    """Safe cells that are not open yet."""
    elapsed_ms: Milliseconds
    """The clock at this reply: time since the first reveal, without pauses, until the end."""
    created_at: datetime
    started_at: datetime | None
    """The time of the first reveal."""
    finished_at: datetime | None
    player_id: str | None
    """The owner, who alone may change the game, but for co-op members. Null if it has none."""
    ranked: bool
    """Whether a win would enter a leaderboard: true while `unranked_reason` is null."""
    unranked_reason: Annotated[
        str | None,
        open_string("The first reason that applied. Once set, it never changes.", UnrankedReason),
    ]
    hints: int
    """Logged hints and analyses."""
    result: Result | None
    """Null until the game is over. A server that hides mines gives it for wins only."""


class GameMember(Reply):
    """A player of a co-op game, and their share of it."""

    player_id: str
    opened: int
    """The safe cells that their moves opened."""
    mines_hit: int
    last_cell: Cell | None
    """Where their last logged move was. Null before their first."""


class Game(GameSummary, _Board):
    """All that a player may see of a game."""

    members: list[GameMember] | None
    """The owner, then the others in the order of joining. Null without `coop`."""


class GamePage(Reply):
    """A player's games, newest first."""

    items: list[GameSummary]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class PublicGame(GameSummary):
    """A game in the public list."""

    player_name: str | None
    """Null for a guest. It is text from a user: escape it before you put it in a page."""
    updated_at: datetime
    """The time of the last logged change. It tells a game being played from one that was left."""


class PublicGamePage(Reply):
    """The games of public players, newest first."""

    items: list[PublicGame]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class Problem(BaseProblem):
    """An error, in the format of RFC 9457. A 4xx changes nothing."""

    game: Game | SkipJsonSchema[None] = None
    """Only with a 409 about a game: its current state, for you to redraw."""
    move_index: int | SkipJsonSchema[None] = None
    """Only when one move made a batch fail: its index, from 0."""


def game_not_found() -> Refusal:
    return Refusal(
        Code.GAME_NOT_FOUND,
        Message(
            "No game has this id. It may have been deleted. If it is a challenge's id, enter the "
            "challenge with `POST /v1/challenges/{{id}}/games`, which gives you a game."
        ),
    )


def game_fields(game: VisibleGame) -> dict[str, Any]:
    """The fields of `Game`, for it and for the replies that extend it."""
    options = game.options
    return {
        "id": game.id,
        "status": game.status,
        "version": game.version,
        "preset": options.preset,
        "rows": options.grid.rows,
        "cols": options.grid.cols,
        "mines": options.mines,
        "first_click": options.first_click,
        "protect_flags": options.protect_flags,
        "no_guess": options.no_guess,
        "start": None if options.start is None else options.grid.point(options.start)._asdict(),
        "difficulty": options.difficulty,
        "lives": options.lives,
        "lives_left": game.lives_left,
        "forgiving": options.forgiving,
        "coop": options.coop,
        "members": game.members and [member_fields(each) for each in game.members],
        "challenge_id": game.challenge_id,
        "flags": game.flags,
        "mines_left": options.mines - game.flags,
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


def member_fields(member: VisibleMember) -> dict[str, Any]:
    return member._asdict() | {"last_cell": member.last_cell and member.last_cell._asdict()}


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
        idle_clicks=game.idle_clicks,
        ioe=None if game.idle_clicks is None else solved / (game.clicks + game.idle_clicks),
    )
