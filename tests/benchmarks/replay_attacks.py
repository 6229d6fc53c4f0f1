"""This module lists the attacks on `POST /v1/replays`. `attacks.py` explains what an attack is."""

from uuid import uuid4

from service.engine.log import MAX_LOG_ENTRIES
from service.formats.recording import MAX_CLICKS
from service.web.uploads import MAX_FILE_BYTES
from tests.benchmarks.raw_requests import Attack, request
from tests.support.replay_files import LOST_GAME, evf_file, long_game

STRIPES = "/".join(["01" * 50] * 100)
# This game has the longest log and the most clicks. Mouse moves fill the rest of the file.
COSTLIEST = [
    *(f"left {row} {col}" for row in range(99) for col in range(0, 100, 2)),
    *["middle 50 50"] * (MAX_CLICKS - MAX_LOG_ENTRIES),
    *["right 99 99"] * (MAX_LOG_ENTRIES - 5_000),
    *["mv 0 0"] * 149_000,
]


def uploads(file, key=None):
    return Attack([request("POST", "/v1/replays?format=evf", file, key=key)])


REPLAY_OPERATIONS = {
    "importReplay of the costliest file": lambda s: uploads(evf_file(STRIPES, *COSTLIEST)),
    # The clicks of this file are played twice before it is refused.
    "importReplay of a false win": lambda s: uploads(evf_file(STRIPES, *COSTLIEST, won=True)),
    "importReplay of a cut file": lambda s: uploads(evf_file(STRIPES, *COSTLIEST)[:-1]),
    # This file is quick to read, so the benchmark also sees its log being saved.
    "importReplay of a long log": lambda s: uploads(long_game(MAX_LOG_ENTRIES // 5, side=4)),
    "importReplay of a small file": lambda s: uploads(LOST_GAME),
    "importReplay of one byte": lambda s: uploads(b"\4"),
    "importReplay of too large a file": lambda s: uploads(bytes(MAX_FILE_BYTES + 1)),
    "importReplay repeated": lambda s: uploads(LOST_GAME.ljust(MAX_FILE_BYTES, b"\0"), uuid4()),
}
