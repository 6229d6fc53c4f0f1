"""Exports the names that the services of other features may use.

Other features may also import the routes and schemas of this feature directly.

Most of these names handle the secret state of games, so no route may import this module.
"""

from service.features.games.creation import ClosedBoard, lay_board
from service.features.games.finished_games import add_finished_game
from service.features.games.listing import GAMES_PER_STEP, relist
from service.features.games.repository import (
    LogSlice,
    add_games,
    entries_after,
    load_games,
    lock_games,
    log_page,
    mark_voided,
    reveals_and_chords,
    save_game,
)
from service.features.games.retention import delete_games, next_games
from service.features.games.rows import (
    GAME_COLUMNS,
    SEALED_UNTIL,
    StoredGame,
    members_from,
    members_json,
    stored_game,
)
from service.features.games.store import GameStore
from service.features.games.updates import GameRequest, require_access
