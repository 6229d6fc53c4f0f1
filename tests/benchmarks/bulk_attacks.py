"""This module lists the attacks on `POST /v1/moves`. `attacks.py` explains what an attack is."""

from service.features.games.bulk_schemas import MAX_BULK_GAMES, BulkMoves
from tests.benchmarks.raw_requests import Attack, post, request
from tests.benchmarks.stock import CELLS, LARGE, MANY_OPENINGS, batch

PATH = "/v1/moves"
FIRST_REVEAL = batch("reveal", CELLS[:1])
# Each of these moves is logged, however often the batch is sent.
MARKS = [{"action": action, "row": 3, "col": 3} for action in ("flag", "unflag") * 7]
# The last of these 1,000 moves wins `MANY_OPENINGS`.
OPENINGS = batch("question", CELLS[:375]) + batch(
    "reveal", [cell for cell in CELLS if cell["row"] % 4 == 1 == cell["col"] % 4]
)
# With these, a body of one move has as many fields as `web/body.py` lets through to validation.
UNKNOWN_FIELDS = dict.fromkeys(range(BulkMoves.max_fields - 6), 0)


def bulk(paths, moves, token=None):
    games = [{"id": path.rpartition("/")[2], "moves": moves} for path in paths]
    return request("POST", PATH, {"games": games}, token)


def in_copies(stock, game, moves, requests=1, games=MAX_BULK_GAMES):
    """Returns an attack whose requests each play `moves` in their own copies of the game."""
    paths = stock.copies(game, requests * games)
    return Attack([bulk(paths[number::requests], moves) for number in range(requests)])


def wins_in_many_tournaments(stock, requests=12):
    """Returns an attack in which each request wins one game in each of 256 tournaments.

    Every win changes another entrant's row, which holds the times of 9,000 earlier wins.
    """
    player = stock.api.player(bot=True)
    token = player["token"]
    fields = {"rows": 3, "cols": 3, "mines": 8, "boards": 10_000, "counted": 9_999}
    tournaments = [stock.api.tournament(token, bots=True, **fields) for _ in range(MAX_BULK_GAMES)]
    for tournament in tournaments:
        tournament.enter(token)
    stock.sql(
        "UPDATE tournament_entrants SET dealt = 9000, won = 9000, wins_missing = 999,"
        f" fastest = '{[0] * 9_000}' WHERE player_id = '{player['id']}'"
    )
    dealt = [[game.path for game in each.deal(token, requests)] for each in tournaments]
    return Attack([bulk(paths, FIRST_REVEAL, token) for paths in zip(*dealt, strict=True)])


BULK_OPERATIONS = {
    "playBulkMoves of expert first reveals": lambda s: in_copies(
        s, s.api.game(preset="expert"), FIRST_REVEAL, requests=100
    ),
    "playBulkMoves of expert marks": lambda s: in_copies(s, s.api.game(preset="expert"), MARKS),
    "playBulkMoves of marks on 100x100": lambda s: in_copies(s, s.started, MARKS),
    "playBulkMoves that clear 100x100": lambda s: in_copies(
        s, s.api.game(**LARGE, mines=1), FIRST_REVEAL, requests=20
    ),
    "playBulkMoves that lay 9,999 mines": lambda s: in_copies(
        s, s.api.game(**LARGE, mines=9_999), FIRST_REVEAL, requests=8
    ),
    "playBulkMoves of 4,000 in four games": lambda s: in_copies(
        s, s.api.game(MANY_OPENINGS), OPENINGS, requests=100, games=4
    ),
    "playBulkMoves in 256 tournaments": wins_in_many_tournaments,
    # A refused batch costs the writer little, but its item still shows the whole board.
    "playBulkMoves refused on 100x100": lambda s: in_copies(s, s.won, FIRST_REVEAL),
    "playBulkMoves of unknown games": lambda s: Attack(
        [bulk([f"{number:_<22}" for number in range(MAX_BULK_GAMES)], MARKS)]
    ),
    "playBulkMoves with 13,000 errors": lambda s: post(
        PATH, {"games": [{"id": "", "moves": [FIRST_REVEAL[0] | UNKNOWN_FIELDS]}]}
    ),
}
