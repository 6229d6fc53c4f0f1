"""This module lists the attacks on tournaments. `attacks.py` explains what an attack is."""

from service.db.tables import tournament_entrants
from tests.benchmarks.filling import NUMBERS, id_sql
from tests.benchmarks.raw_requests import Attack, each, get, keyed, post, request
from tests.benchmarks.stock import LARGE
from tests.support.api import ok

PATH = "/v1/tournaments"
MOST_GAMES = {"count": 256}


def entered(stock, entrants, **fields):
    """Returns a new tournament, and the tokens of its entrants. The first one is the host."""
    tokens = stock.players("contender", entrants)
    tournament = stock.api.tournament(tokens[0], **fields)
    tournament.enter(tokens[0], code=next(iter(tournament.created["invitations"]), None))
    same = ", ".join(c.name for c in tournament_entrants.c if c.name not in ("key", "player_id"))
    stock.sql(
        f"{NUMBERS.format(entrants)} INSERT INTO tournament_entrants (player_id, {same})"
        f" SELECT {id_sql(tokens[0][:16])}, {same} FROM numbers, tournament_entrants"
        f" WHERE n > 1 AND player_id = '{tokens[0]}'"
    )
    return tournament, tokens


def deals(stock, **fields):
    """Returns an attack in which each request comes from an entrant who has no board yet."""
    tournament, tokens = entered(stock, 500, **fields)
    return Attack([request("POST", f"{tournament.path}/games", MOST_GAMES, t) for t in tokens])


def with_large_games(stock):
    """Returns a tournament, and the token of an entrant who has begun 256 of its large boards."""
    tournament, [token] = entered(stock, 1, **LARGE, mines=500, boards=256, first_click="opening")
    batches = ((game.id, [("reveal", 50, 50)]) for game in tournament.deal(token, 256))
    ok(stock.api.bulk(*batches, token=token))
    return tournament, token


def repeated_deals(stock):
    tournament, token = with_large_games(stock)
    return post(f"{tournament.path}/games", MOST_GAMES, token)


def lists_of_games(stock):
    tournament, token = with_large_games(stock)
    return get(f"{tournament.path}/games?limit=100", token)


def entries(stock):
    """Returns an attack by new entrants, each of whom is told a rank below 10,000 others."""
    path = f"{stock.crowded_tournament(stock.ranked_token).path}/entrants"
    return Attack([request("POST", path, {}, token) for token in stock.players("late", 2_000)])


def closes(stock):
    """Returns an attack in which each close starts a job that lists 256 games of a public host."""
    [token] = stock.players("closer", 1)
    stock.api.change({"token": token}, public=True)
    tournaments = [stock.api.tournament(token, boards=256) for _ in range(60)]
    for tournament in tournaments:
        tournament.enter(token)
        tournament.deal(token, 256)
    return each("POST", [tournament.path for tournament in tournaments], "/close", token=token)


def lists_of_crowded_tournaments(stock):
    [token] = stock.players("organiser", 1)
    for _ in range(100):
        stock.crowded_tournament(token)
    return get("/v1/players/me/tournaments?limit=100", token)


TOURNAMENT_OPERATIONS = {
    "createTournament of 1,000 seats": lambda s: post(PATH, {"seats": 1_000}, s.ranked_token),
    "createTournament repeated": lambda s: keyed(PATH, {"seats": 1_000}, 32, s.ranked_token),
    "createTournament no-guess": lambda s: post(
        PATH, LARGE | {"mines": 7_000, "no_guess": True}, s.ranked_token
    ),
    "getTournament": lambda s: get(s.crowded.path),
    "enterTournament": entries,
    "dealTournamentGames of 100x100": lambda s: deals(
        s, **LARGE, mines=2_000, boards=10_000, same_boards=True, seats=500
    ),
    "dealTournamentGames again": repeated_deals,
    "dealTournamentGames no-guess": lambda s: deals(s, preset="expert", no_guess=True, boards=100),
    "dealTournamentGames shared no-guess": lambda s: deals(
        s, no_guess=True, boards=100, same_boards=True, seats=500
    ),
    "listTournamentGames": lists_of_games,
    "getTournamentStandings": lambda s: get(
        f"{s.crowded.path}/standings?limit=100", s.ranked_token
    ),
    "getTournamentStandingsCsv": lambda s: get(f"{s.crowded.path}/standings.csv"),
    "closeTournament": closes,
    "closeTournament again": lambda s: post(
        f"{s.crowded_tournament(s.ranked_token).path}/close", None, s.ranked_token
    ),
    "listMyTournaments": lists_of_crowded_tournaments,
}
