"""Turns a recording into a finished game, by playing its clicks under our rules.

A *recording* is what we take from another program's replay file: the mines and the clicks.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from service.engine.controls import resign
from service.engine.layout import Layout
from service.engine.log import MAX_LOG_ENTRIES, Action, Entry, Move
from service.engine.moves import MinePlacer, play
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import GameState, Transition, new_game
from service.engine.status import OVER, Status

# This counts the clicks that change nothing too. It bounds the time for playing a recording.
MAX_CLICKS = 2 * MAX_LOG_ENTRIES
# Some programs count in hundredths of a second, and round the time that they state differently
# from the times of the clicks.
_ROUNDING_MS = 20
# The mines are already placed, so the engine never asks for randomness.
_NO_PLACER = MinePlacer(entropy=bytes)


class ReplayFormat(StrEnum):
    """`avf` is the format of Minesweeper Arbiter, `evf` of Metasweeper and of this service, `mvf`
    of Minesweeper Clone 0.97, and `rmv` of Viennasweeper.
    """

    AVF = auto()
    EVF = auto()
    MVF = auto()
    RMV = auto()


class ReplayFault(StrEnum):
    """These are the reasons why a replay file cannot be imported."""

    EMPTY = auto()
    DAMAGED = auto()
    BOARD_TOO_LARGE = auto()
    NO_MINE_OR_NO_SAFE_CELL = auto()
    OTHER_RULES = auto()
    NOT_STARTED = auto()
    TOO_LONG = auto()
    OTHER_OUTCOME = auto()


class UnreadableReplay(Exception):
    def __init__(self, fault: ReplayFault) -> None:
        super().__init__(fault)
        self.fault = fault


class ClickKind(Enum):
    LEFT = auto()
    RIGHT = auto()
    # This is a click with both buttons, or with the middle one.
    CHORD = auto()


class Click(NamedTuple):
    kind: ClickKind
    row: int
    col: int
    # This is counted from the start of the file, which may be before the game's clock starts.
    time_ms: int


class Recording(NamedTuple):
    layout: Layout
    clicks: list[Click]
    # This is the playing time that the file states.
    elapsed_ms: int
    # This is None if the file does not state its outcome.
    is_won: bool | None


def imported_game(game_id: str, layout: Layout, first_click: FirstClick, now: int) -> GameState:
    """Returns an imported game as it is before its first click."""
    options = GameOptions(
        layout.grid,
        layout.mines.bit_count(),
        first_click,
        # In the programs that write these files, a left click on a flag does nothing.
        protect_flags=True,
        source=BoardSource.IMPORT,
    )
    return new_game(game_id, options, now, layout=layout)


def play_recording(recording: Recording) -> Transition:
    """Returns the finished game and its log. The game has no id, and was created at the time 0."""
    game, log = _play_clicks(recording, question_marks=False)
    if game.status is not Status.WON and recording.is_won is not False and _has_unflag(log):
        # ms-toollib does not tell us whether the player had turned question marks on. If the clicks
        # win the game only with question marks, then they were on.
        with_marks = _play_clicks(recording, question_marks=True)
        if with_marks[0].status is Status.WON:
            game, log = with_marks
    if game.started_at is None:
        raise UnreadableReplay(ReplayFault.NOT_STARTED)
    if recording.is_won not in (None, game.status is Status.WON):
        raise UnreadableReplay(ReplayFault.OTHER_OUTCOME)
    if game.status not in OVER:
        game, resignation = resign(game, game.started_at + recording.elapsed_ms)
        log += resignation
    if game.opened == game.exploded:
        unprotected = game.options._replace(first_click=FirstClick.UNPROTECTED)
        game = game._replace(options=unprotected)
    return game, log


def _play_clicks(recording: Recording, *, question_marks: bool) -> Transition:
    game = imported_game("", recording.layout, FirstClick.SAFE, now=0)
    log: list[Entry] = []
    for click in recording.clicks:
        if game.version >= MAX_LOG_ENTRIES:
            raise UnreadableReplay(ReplayFault.TOO_LONG)
        move = Move(_action_of(click, game, question_marks), click.row, click.col)
        after, entries = play(game, move, click.time_ms, _NO_PLACER)
        if after.status in OVER:
            # Players know their games by the stated time, so the last click is moved onto it.
            if abs(error_ms := recording.elapsed_ms - after.elapsed_ms) <= _ROUNDING_MS:
                after, entries = play(game, move, click.time_ms + error_ms, _NO_PLACER)
            return after, log + entries
        game = after
        log += entries
    return game, log


def _action_of(click: Click, game: GameState, question_marks: bool) -> Action:
    if click.kind is not ClickKind.RIGHT:
        return Action.REVEAL if click.kind is ClickKind.LEFT else Action.CHORD
    cell = game.options.grid.cell(click.row, click.col)
    if game.flags >> cell & 1:
        return Action.QUESTION if question_marks else Action.UNFLAG
    return Action.UNFLAG if game.questions >> cell & 1 else Action.FLAG


def _has_unflag(log: list[Entry]) -> bool:
    return any(entry.action is Action.UNFLAG for entry in log)
