"""Reads a replay file with the ms-toollib library.

The library aborts the whole process on a bad file, so only a sandboxed process may call it.
"""

from typing import Any

import ms_toollib

from service.engine.layout import Layout
from service.engine.options import MAX_SIDE
from service.formats.recording import (
    MAX_CLICKS,
    Click,
    ClickKind,
    Recording,
    ReplayFault,
    ReplayFormat,
    UnreadableReplay,
)

# The library's type stubs lack several of the attributes that we need.
_VIDEOS: dict[ReplayFormat, Any] = {
    ReplayFormat.AVF: ms_toollib.AvfVideo,
    ReplayFormat.EVF: ms_toollib.EvfVideo,
    ReplayFormat.MVF: ms_toollib.MvfVideo,
    ReplayFormat.RMV: ms_toollib.RmvVideo,
}
_MINE = -1
# The game modes up to this one differ only in how the mines are placed, and the file has their
# final places. In later modes, a chord or a flag sets off further chords.
_LAST_STANDARD_MODE = 10
_MOUSE_MOVE = "mv"


def read_recording(replay_format: ReplayFormat, file: bytes) -> Recording:
    video = _VIDEOS[replay_format](raw_data=file)
    video.parse()
    if not video.row or not video.column:
        # The library reports no error for an MVF version that it does not know.
        raise UnreadableReplay(ReplayFault.DAMAGED)
    if max(video.row, video.column) > MAX_SIDE:
        raise UnreadableReplay(ReplayFault.BOARD_TOO_LARGE)
    if video.mode > _LAST_STANDARD_MODE:
        raise UnreadableReplay(ReplayFault.OTHER_RULES)
    layout = Layout.of(["".join("01"[cell == _MINE] for cell in row) for row in video.board])
    if not layout.mines or not layout.safe:
        raise UnreadableReplay(ReplayFault.NO_MINE_OR_NO_SAFE_CELL)
    is_won = None if replay_format is ReplayFormat.AVF else video.is_completed
    return Recording(layout, _clicks_on_the_board(video), video.rtime_ms, is_won)


def _clicks_on_the_board(video: Any) -> list[Click]:
    """Turns the presses and releases of the mouse buttons into clicks.

    The library's `MinesweeperBoard` follows the buttons, and counts each kind of click. So an event
    completes a click if it changes a count. We do not call `video.analyse`, which does the same but
    keeps a copy of the board for every click, and so needs gigabytes for a long game.
    """
    board = ms_toollib.MinesweeperBoard(video.board)
    rows, cols, cell_pixels = video.row, video.column, video.pix_size
    if not cell_pixels:
        raise UnreadableReplay(ReplayFault.DAMAGED)
    clicks: list[Click] = []
    for record in video.events:
        if not record.event.is_mouse():
            continue
        event = record.event.unwrap_mouse()
        if event.mouse == _MOUSE_MOVE:
            continue
        row, col = event.y // cell_pixels, event.x // cell_pixels
        if row >= rows or col >= cols:
            # This is the only position outside the board that the library accepts.
            row, col = rows, cols
        left, right, double = board.left, board.right, board.double
        board.step(event.mouse, (row, col))
        if board.double > double:
            kind = ClickKind.CHORD
            if board.right < right and clicks and clicks[-1].kind is ClickKind.RIGHT:
                # The right button went down on an open cell only to begin this chord.
                clicks.pop()
        elif board.left > left:
            kind = ClickKind.LEFT
        elif board.right != right:
            # The count also falls, to 0, when the last flag is removed before the game starts.
            kind = ClickKind.RIGHT
        else:
            continue
        clicks.append(Click(kind, row, col, round(record.time * 1000)))
        if len(clicks) > MAX_CLICKS:
            raise UnreadableReplay(ReplayFault.TOO_LONG)
    return [click for click in clicks if click.row < rows]
