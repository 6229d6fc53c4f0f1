"""These helpers write EVF files with any mouse events, including those that our export avoids."""

import struct

from tests.support.api import bearer

CELL_PIXELS = 16
CODES = {"mv": 1, "lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7, "pf": 8, "cc": 9}
# These are the events of each kind of click. In `both`, the right button goes down first.
CLICKS = {"left": "lc lr", "right": "rc rr", "middle": "mc mr", "both": "rc lc lr rr"}


def evf_file(layout, *steps, won=False, elapsed_ms=None, mode=0):
    """Returns a replay of `layout`, in which a `/` separates the rows and a `1` is a mine.

    Each step is a wait of up to 255 ms, or a click or an event with its cell, such as `left 0 2`.
    The stated time is by default the sum of the waits.
    """
    rows = layout.split("/")
    bits = "".join(rows)
    if elapsed_ms is None:
        elapsed_ms = sum(step for step in steps if isinstance(step, int))
    board = len(rows), len(rows[0]), bits.count("1")
    header = struct.pack(
        ">BBBBBHBHHI2sQQ", 4, 0x80 * won, 0, *board, CELL_PIXELS, mode, 1, elapsed_ms, b"NZ", 1, 2
    )
    size = (len(bits) + 7) // 8
    mines = int(bits.ljust(size * 8, "0"), 2).to_bytes(size)
    names = b"A program\0A private name\0\0\0"
    return header + names + b"\0\0" + mines + b"\0\0" + b"".join(_events(steps)) + b"\0\0\0"


def _events(steps):
    delay_ms = last_x = last_y = 0
    for step in steps:
        if isinstance(step, int):
            delay_ms += step
            continue
        kind, *cell = step.split()
        y, x = (int(each) * CELL_PIXELS for each in cell)
        for event in CLICKS.get(kind, kind).split():
            yield struct.pack(">BBhh", CODES[event], delay_ms, x - last_x, y - last_y)
            delay_ms, last_x, last_y = 0, x, y


# The second click of this game opens a cell that is certain to be a mine.
LOST_GAME = evf_file("0001000/0000001/0000000", "left 2 0", 250, "left 0 3")


def long_game(moves, side=100):
    """Returns an unfinished game on a large board, with this many moves that change the board."""
    layout = "/".join(["01" * (side // 2)] * side)
    return evf_file(layout, "left 0 0", *[f"right {side - 1} {side - 1}"] * (moves - 1))


def send_replay(api, file, token=None, replay_format="evf", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers = {"content-type": "application/octet-stream"} | headers | bearer(token)
    return api.post("/v1/replays", params={"format": replay_format}, content=file, headers=headers)
