"""Defines how replies show a game."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from service.engine.options import Difficulty, FirstClick, Preset
from service.engine.status import DISQUALIFYING, Status, UnrankedReason
from service.engine.view import VisibleGame, VisibleMember
from service.errors import Code, Refusal
from service.features.games.fields import Cell
from service.web.schemas import BaseProblem, Milliseconds, Reply, open_string
from service.wording import Message

_FOULS = [*sorted(DISQUALIFYING), "unknown"]


class Result(Reply):
    """These statistics show how well a finished game was played."""

    bbbv: int
    """The board's 3BV, which is the smallest number of reveals that clears it. It is the number of
    openings, plus the number of safe cells that no opening reveals."""
    solved_bbbv: int
    """The part of `bbbv` that was cleared."""
    openings: int
    """The number of openings on the board. An opening is a connected area of zeros."""
    clicks: int
    """The number of moves on cells that changed the board."""
    bbbv_per_second: float | None
    """`solved_bbbv` per second. It is null if the game took 0 ms."""
    efficiency: float
    """`solved_bbbv` divided by `clicks`."""
    idle_clicks: Annotated[int, Field(json_schema_extra={"format": "int64"})] | None
    """The number of moves on cells that changed nothing while the game was `playing`. It is null if
    the game was started by a release that did not count them."""
    ioe: float | None
    """The index of efficiency (IOE), as Minesweeper players calculate it: `solved_bbbv / (clicks +
    idle_clicks)`. It is null if `idle_clicks` is null."""
    no_flags: bool
    """Whether the game was played without ever placing a flag. Question marks do not count as
    flags, and neither do the flags that appear when a game is won."""


class _Head(Reply):
    id: str
    """Anyone who has the id may watch the game, and play it if it has no owner."""
    status: Status
    version: int
    """The version starts at 0, and rises by one with each log entry. If replies arrive out of
    order, keep the one with the highest version."""


# Pydantic lists the fields of the last base class first, and `Game` has this class as its last
# base. That puts the board near the top of a reply, where a person looks for it.
class _Board(_Head):
    board: list[str]
    """The board has one string per row. `board[row][col]` is a `CellSymbol`."""


class GameSummary(_Head):
    """This is a game without its board."""

    preset: Annotated[
        str | None,
        open_string("The preset with this size and mine count, or null if there is none.", Preset),
    ]
    rows: int
    cols: int
    mines: int
    first_click: Annotated[str, open_string("How the first reveal is protected.", FirstClick)]
    protect_flags: bool
    """Whether revealing a flagged cell does nothing."""
    no_guess: bool
    """Whether the board can be solved from `start` without guessing."""
    difficulty: Annotated[
        str | None, open_string("The level of a no-guess board, if one was asked for.", Difficulty)
    ]
    lives: int
    """The game is lost when this many mines have been opened."""
    lives_left: int
    forgiving: bool
    """Whether a guess that could not be avoided is always safe."""
    coop: bool
    """Whether the owner may invite others to play the game."""
    start: Cell | None
    """The cell where the first reveal must be. It is null if the player may choose."""
    challenge_id: str | None
    """The id of the challenge that this game belongs to, or null."""
    tournament_id: str | None
    """The id of the tournament that this game belongs to, or null."""
    board_number: int | None
    """The game's position among its owner's boards in the tournament, counted from 1. It is null if
    the game is not in a tournament."""
    flags: int
    """The number of flags on the board. In a game with several lives, opened mines count too."""
    mines_left: int
    """`mines` minus `flags`. It may be negative."""
    safe_left: int
    """The number of safe cells that are not open yet."""
    elapsed_ms: Milliseconds
    """The time on the game's clock when this reply was made. The clock starts at the first reveal,
    and stops during pauses and when the game ends."""
    created_at: datetime
    started_at: datetime | None
    """The time of the first reveal."""
    finished_at: datetime | None
    player_id: str | None
    """The id of the game's owner, or null if it has none. Only the owner and the members of a co-op
    game may change a game that has an owner."""
    ranked: bool
    """Whether a win would count for a leaderboard. It is true while `unranked_reason` is null."""
    unranked_reason: Annotated[
        str | None,
        open_string(
            "The first reason that made the game unranked. Once set, it never changes.",
            UnrankedReason,
        ),
    ]
    fouls: list[Annotated[str, open_string("This is one foul.", _FOULS)]]
    """The reasons why a win in this game does not count in its challenge or tournament. The list is
    always empty for a game that is in neither. A win without fouls can still fail to count, for
    example after the close. `unknown` is a foul whose kind an old release did not store."""
    hints: int
    """The number of hints and analyses in the game's log."""
    result: Result | None
    """The result is null until the game is over. If the server hides the mines of lost games, only
    won games have a result."""


class GameMember(Reply):
    """This is a player of a co-op game, with their contribution to it."""

    player_id: str
    opened: int
    """The number of safe cells that this player's moves opened."""
    mines_hit: int
    last_cell: Cell | None
    """The cell of this player's last logged move. It is null before their first move."""


class Game(GameSummary, _Board):
    """This is everything that a player may see of a game."""

    members: list[GameMember] | None
    """The players of a co-op game. The owner comes first, and the others follow in the order in
    which they joined. It is null in other games."""


class GamePage(Reply):
    """This is a page of a player's games, newest first."""

    items: list[GameSummary]
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""


class PublicGame(GameSummary):
    """This is a game in the public list."""

    player_name: str | None
    """The owner's name, or null for a guest. A user wrote this text, so escape it before you put it
    in a web page."""
    updated_at: datetime
    """The time of the last logged change. Use it to tell an active game from an abandoned one."""


class PublicGamePage(Reply):
    """This is a page of public players' games, newest first."""

    items: list[PublicGame]
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""


class Problem(BaseProblem):
    """This is an error, in the format of RFC 9457. A request that gets a 4xx has changed
    nothing."""

    game: Game | SkipJsonSchema[None] = None
    """The game's current state, so that you can redraw it. Only a 409 about a game has this
    field."""
    move_index: int | SkipJsonSchema[None] = None
    """The index of the move that made a batch fail, counted from 0. Other errors lack this
    field."""


def game_not_found() -> Refusal:
    return Refusal(
        Code.GAME_NOT_FOUND,
        Message(
            "No game has this id. It may have been deleted. If it is a challenge's id, enter the "
            "challenge with `POST /v1/challenges/{{id}}/games`, which gives you a game."
        ),
    )


def game_fields(game: VisibleGame) -> dict[str, Any]:
    """Returns the fields of a `Game` as a dict, to which other replies can add their own."""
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
        "tournament_id": game.tournament_id,
        "board_number": game.board_number,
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
        "fouls": game.fouls,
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
        no_flags=not game.has_flagged,
    )
