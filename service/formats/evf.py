"""Writes a finished game as a replay file in version 4 of EVF, a Minesweeper video format.

The file holds a header, the mines and a list of mouse events. A replay viewer applies its own game
rules to those events, so each entry of our move log is written as the clicks that have the same
effect.
"""

import struct
from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum

from service.engine.grid import CellIndex, Grid
from service.engine.layout import Layout
from service.engine.log import Action, Entry
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import GameState
from service.engine.status import Status

_VERSION = 4
_WON = 0x80
_NO_FLAGS = 0x10
_QUESTION_MARKS_OFF = 0x80
_CELL_PIXELS = 16
_NO_COUNTRY = b"XX"
# EVF stores the game's time in 32 bits, which is 49.7 days. Later times are capped at this value,
# which also bounds the number of wait events in a file.
_MAX_TIME_MS = 0xFFFF_FFFF

# If a board came from one of these sources, the player may have known where the mines were.
_KNOWN_SOURCES = frozenset(
    {BoardSource.SEED, BoardSource.LAYOUT, BoardSource.REPLAY, BoardSource.IMPORT}
)

# A mouse event holds its code, the milliseconds since the last event, and the pointer's movement in
# x and in y.
_MOUSE_EVENT = struct.Struct(">BBhh")
_MAX_EVENT_DELAY_MS = 0xFF
# A delay that is too long for a mouse event is written before it, as one or more wait events.
_WAIT = struct.Struct(">BH")
_WAIT_CODE = 255
_MAX_WAIT_MS = 0xFFFF
_END_OF_EVENTS = b"\0"
# Optional sections start with their length in two bytes, so this is an empty section.
_EMPTY = b"\0\0"


class _Mode(IntEnum):
    STANDARD = 0
    KNOWN_BOARD = 1
    FIRST_CLICK_OPENS = 4
    NO_GUESS = 5


class _Button(Enum):
    """Each mouse button has two event codes: one for pressing it and one for releasing it."""

    LEFT = 2, 3
    RIGHT = 4, 5
    MIDDLE = 6, 7

    def __init__(self, press: int, release: int) -> None:
        self.press = press
        self.release_event = _MOUSE_EVENT.pack(release, 0, 0, 0)


def write_evf(game: GameState, entries: Sequence[Entry], player_name: str, program: str) -> bytes:
    """Returns the replay file of a finished game.

    `entries` is the game's whole move log. `program` is this server's name and version.
    """
    return b"".join(
        [
            _header(game, entries),
            _string(program),
            _string(player_name),
            _string(""),  # The competition
            _string(""),  # The player's unique id
            _EMPTY,  # The device's id
            _mine_bits(game.layout),
            _EMPTY,  # Custom metrics
            _events(game.options.grid, entries),
            _END_OF_EVENTS,
            _EMPTY,  # The checksum
        ]
    )


def _header(game: GameState, entries: Sequence[Entry]) -> bytes:
    if game.score is None or game.started_at is None or game.finished_at is None:
        raise ValueError("Only a finished game has a replay.")
    options = game.options
    used_flags = any(entry.action is Action.FLAG for entry in entries)
    return struct.pack(
        ">BBBBBHBHHI2sQQ",
        _VERSION,
        # The bits for "official" and "fair" stay clear: we cannot vouch for either.
        (_WON if game.status is Status.WON else 0) | (0 if used_flags else _NO_FLAGS),
        _QUESTION_MARKS_OFF,
        options.grid.rows,
        options.grid.cols,
        options.mines,
        _CELL_PIXELS,
        _mode(options),
        game.score.value.bbbv,
        min(game.elapsed_ms, _MAX_TIME_MS),
        _NO_COUNTRY,
        game.started_at * 1000,
        game.finished_at * 1000,
    )


def _mode(options: GameOptions) -> _Mode:
    if options.source in _KNOWN_SOURCES:
        return _Mode.KNOWN_BOARD
    if options.no_guess:
        return _Mode.NO_GUESS
    return _Mode.FIRST_CLICK_OPENS if options.first_click is FirstClick.OPENING else _Mode.STANDARD


def _string(text: str) -> bytes:
    # A zero byte ends a string, so one inside it would shift every later field.
    return text.replace("\0", "").encode() + b"\0"


def _mine_bits(layout: Layout) -> bytes:
    """Packs the board as one bit per cell, row by row, starting at the high bit of each byte.

    Rows are not padded to whole bytes. Only the last byte is padded.
    """
    grid = layout.grid
    with_unused_column = f"{layout.mines:0{grid.rows * grid.stride}b}"[::-1]
    starts = range(0, len(with_unused_column), grid.stride)
    bits = "".join(with_unused_column[start : start + grid.cols] for start in starts)
    size = (grid.area + 7) // 8
    return int(bits.ljust(size * 8, "0"), 2).to_bytes(size)


def _events(grid: Grid, entries: Sequence[Entry]) -> bytearray:
    """Encodes the clicks as mouse events, with wait events for the long delays.

    Replay viewers refuse a file that starts with a wait event. That cannot happen here, because the
    first click is always at 0 ms.
    """
    events = bytearray()
    last_ms = last_x = last_y = 0
    for button, cell, elapsed_ms in _clicks(entries):
        time_ms = min(elapsed_ms, _MAX_TIME_MS)
        delay_ms = time_ms - last_ms
        while delay_ms > _MAX_EVENT_DELAY_MS:
            wait_ms = min(delay_ms, _MAX_WAIT_MS)
            events += _WAIT.pack(_WAIT_CODE, wait_ms)
            delay_ms -= wait_ms
        row, col = divmod(cell, grid.stride)
        x, y = col * _CELL_PIXELS + _CELL_PIXELS // 2, row * _CELL_PIXELS + _CELL_PIXELS // 2
        events += _MOUSE_EVENT.pack(button.press, delay_ms, x - last_x, y - last_y)
        events += button.release_event
        last_ms, last_x, last_y = time_ms, x, y
    return events


def _clicks(entries: Sequence[Entry]) -> Iterator[tuple[_Button, CellIndex, int]]:
    """Yields the button, the cell and the time of each click that is needed to replay the log.

    The header turns question marks off, so a right click simply toggles a flag. A left click does
    nothing on a flagged cell, so the flag must be removed first.
    """
    flags: set[CellIndex] = set()
    for _, action, cell, elapsed_ms, *_ in entries:
        if cell is None:
            continue
        # Any logged move on a flagged cell removes the flag. A flag cannot disappear in any other
        # way, because flood fills stop at flags.
        if cell in flags:
            flags.remove(cell)
            yield _Button.RIGHT, cell, elapsed_ms
        if action is Action.FLAG:
            flags.add(cell)
            yield _Button.RIGHT, cell, elapsed_ms
        elif action is Action.REVEAL:
            yield _Button.LEFT, cell, elapsed_ms
        elif action is Action.CHORD:
            yield _Button.MIDDLE, cell, elapsed_ms
