"""The Python client of minesweeper-service, with a private server and the solver.

    with minesweeper.serve() as url, minesweeper.Client(url) as client:
        game = client.new_game(preset="expert")
        game = client.reveal(game.id, 0, 0)
        print(minesweeper.best_moves(game.board, game.mines))

The names in `__all__` are public. The modules whose names start with an underscore are not.
"""

import importlib
from typing import TYPE_CHECKING

from minesweeper._errors import (
    ApiError,
    ConnectionFailed,
    OutcomeUnknown,
    PolicyError,
    UnexpectedReply,
)
from minesweeper._import_path import require_our_service
from minesweeper._private_server import serve

__all__ = [
    "Analysis",
    "ApiError",
    "Cell",
    "Client",
    "ConnectionFailed",
    "CreatedTournament",
    "Game",
    "Hint",
    "OutcomeUnknown",
    "Player",
    "PolicyError",
    "Review",
    "Tournament",
    "TournamentStanding",
    "UnexpectedReply",
    "analyse",
    "best_moves",
    "serve",
]

if TYPE_CHECKING:
    from minesweeper._client import Client
    from minesweeper._models import (
        Analysis,
        Cell,
        CreatedTournament,
        Game,
        Hint,
        Player,
        Review,
        Tournament,
        TournamentStanding,
    )
    from minesweeper._solver import analyse, best_moves
else:
    # These names are loaded at their first use, so that a program which needs only the solver or
    # the Gymnasium environment does not wait for httpx and the reply models.
    _MODULES = {"Client": "_client", "analyse": "_solver", "best_moves": "_solver"}

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_our_service()
        module = importlib.import_module(f"{__name__}.{_MODULES.get(name, '_models')}")
        globals()[name] = getattr(module, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
