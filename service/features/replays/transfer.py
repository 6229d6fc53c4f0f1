"""Carries an imported game from the sandboxed process to the server, as lines of JSON.

The first line has the game, or the reason why there is none. Each further line has a page of the
log, so that the server never decodes a long log in one go.
"""

import json
from collections.abc import Iterator

from service.db.bitsets import pack, unpack
from service.engine.grid import grid_of
from service.engine.layout import Layout
from service.engine.log import Action, Entry
from service.engine.options import FirstClick
from service.engine.secret import Secret
from service.engine.state import GameState
from service.engine.status import Status
from service.engine.view import Score
from service.formats.recording import ReplayFault, UnreadableReplay, imported_game

# The writer saves a page in about the time that it takes for one batch of moves.
ENTRIES_PER_PAGE = 1_000


def encode_fault(fault: ReplayFault) -> bytes:
    return json.dumps({"fault": fault}).encode()


def encode_game(game: GameState, log: list[Entry]) -> bytes:
    assert game.score
    head = {
        "size": (game.options.grid.rows, game.options.grid.cols),
        "mines": game.layout.mines,
        "first_click": game.options.first_click,
        "status": game.status,
        "score": game.score.value,
        # These are the game's counters, times, sets of cells and yes-or-no facts.
        "numbers": {name: each for name, each in game._asdict().items() if isinstance(each, int)},
    }
    rows = [
        (entry.version, entry.action, entry.cell, entry.elapsed_ms, pack(entry.opened).hex())
        for entry in log
    ]
    starts = range(0, len(rows), ENTRIES_PER_PAGE)
    pages = [rows[start : start + ENTRIES_PER_PAGE] for start in starts]
    return "\n".join(map(json.dumps, [head, *pages])).encode()


def decode_game(output: bytes, game_id: str, now: int) -> tuple[GameState, Iterator[list[Entry]]]:
    """Returns the game, as if it had just ended, and the pages of its log."""
    first, *pages = output.split(b"\n")
    head = json.loads(first)
    if "fault" in head:
        raise UnreadableReplay(ReplayFault(head["fault"]))
    layout = Layout(grid_of(*head["size"]), head["mines"])
    game = imported_game(game_id, layout, FirstClick(head["first_click"]), now)
    game = game._replace(**head["numbers"])._replace(
        status=Status(head["status"]),
        score=Secret(Score(*head["score"])),
        created_at=now,
        started_at=now - head["numbers"]["elapsed_ms"],
        updated_at=now,
    )
    return game, map(_decode_page, pages)


def _decode_page(line: bytes) -> list[Entry]:
    return [
        Entry(version, Action(action), cell, elapsed_ms, unpack(bytes.fromhex(opened)))
        for version, action, cell, elapsed_ms, opened in json.loads(line)
    ]
