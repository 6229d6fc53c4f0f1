"""This module lists the attacks that the `isolation` benchmark runs.

An attack is the costliest load that one client can put on an operation, a misbehaving socket, or a
flood of cheap requests. Each entry is a function that takes a `Stock`, prepares its data and
returns an `Attack`. Every operation in the OpenAPI spec needs an entry.
"""

from urllib.parse import urlencode

from service.db.tables import challenges, puzzles
from tests.benchmarks.bulk_attacks import BULK_OPERATIONS
from tests.benchmarks.filling import NUMBERS, id_sql
from tests.benchmarks.raw_requests import Attack, each, get, keyed, post, request
from tests.benchmarks.replay_attacks import REPLAY_OPERATIONS
from tests.benchmarks.stock import CELLS, LARGE, MANY_OPENINGS, ONE_MINE, batch
from tests.benchmarks.tournament_attacks import TOURNAMENT_OPERATIONS
from tests.engine.boards import winding
from tests.support.api import ADMIN_KEY, ok
from tests.support.leaderboards import RANKINGS

# This is a consistent position, written with as many separators as the board reader accepts.
WORDY_BOARD = "\n".join(
    " ,  ".join(row)
    for row in ["2" + "3" * 98 + "2"] + ["*" * 100, "4" + "6" * 98 + "4"] * 49 + ["*" * 100]
)


def marks(action):
    def attack(stock):
        game = stock.api.game(**LARGE, mines=1)
        for start in range(0, len(CELLS) if action == "unflag" else 0, 1000):
            ok(game.send("moves", moves=batch("flag", CELLS[start : start + 1000])))
        return Attack([request("POST", f"{game.path}/{action}", cell) for cell in CELLS])

    return attack


def pauses(stock):
    paths = stock.copies(stock.started, 100)
    return Attack([request("POST", f"{p}/{word}") for word in ("pause", "resume") for p in paths])


def short_batches(stock, rows=16, cols=30):
    """Returns an attack of short batches, each of which clears a whole board."""
    game = stock.api.game(rows=rows, cols=cols, mines=1)
    moves = batch("flag", CELLS[:7]) + batch("reveal", [{"row": 9, "col": 15}])
    return each("POST", stock.copies(game, 8_000), "/moves", {"moves": moves})


def batches_of_marks(stock):
    paths = stock.copies(stock.api.game(preset="expert"), 8_000)
    return each("POST", paths, "/moves", {"moves": batch("flag", CELLS[:8])})


def deletions_of_players(stock):
    tokens = stock.leavers("leaver")
    return Attack([request("DELETE", "/v1/players/me", token=token) for token in tokens])


def visibility_changes(stock):
    bodies = ({"public": True}, {"public": False})
    return Attack([request("PATCH", "/v1/players/me", body, stock.hoarder) for body in bodies])


def renames_of_a_keen_entrant(stock):
    [token] = stock.players("keen", 1)
    trial = stock.api.challenge(token, no_guess=False)
    same = ", ".join(c.name for c in challenges.columns if c.name not in ("key", "id"))
    stock.sql(
        f"{NUMBERS.format(30_000)} INSERT INTO challenges (id, {same})"
        f" SELECT {id_sql('trial')}, {same} FROM numbers, challenges WHERE id = '{trial.id}'",
        "INSERT INTO entrants (challenge_key, player_id, division, time_ms, sequence)"
        f" SELECT key, host_id, 0, 1, 0 FROM challenges WHERE host_id = '{token}'",
    )
    return Attack(
        [request("PATCH", "/v1/players/me", {"name": name}, token) for name in "ab"], connections=2
    )


def voided_records(stock):
    entries = stock.api.all_pages("/v1/leaderboards/expert", limit=100)
    return each("DELETE", [f"/v1/admin/records/{e['record_id']}" for e in entries], token=ADMIN_KEY)


def as_players(name, method, tail, body=None):
    def attack(stock):
        tokens = stock.players(name, 500)
        path = f"/v1/players/me{tail}"
        return Attack([request(method, path, body and body(token), token) for token in tokens])

    return attack


def streams_of(path, stock):
    """Returns an attack in which 500 connections watch a large game, and one more plays it."""
    game = stock.api.game(**LARGE, mines=1)
    flags = [request("POST", f"{game.path}/flag", cell) for cell in CELLS]
    return Attack([request("GET", path.format(id=game.id)), *flags], "watch_or_play", 501)


def fifty_streams(stock):
    query = "&".join(f"game={path.rpartition('/')[2]}" for path in stock.copies(stock.won, 50))
    return Attack([request("GET", f"/v1/events?{query}")], "read_a_little")


def entries(stock):
    tokens = stock.players("entrant", 500)
    paths = [stock.large_race(tokens[0], "trial").path for _ in range(20)]
    return Attack([request("POST", f"{p}/games", token=token) for p in paths for token in tokens])


def answers_to_puzzles(stock):
    [token] = stock.players("learner", 1)
    first = stock.api.puzzle(token, theme="single")
    prefix = f"for-{token[:12]}"
    same = ", ".join(c.name for c in puzzles.columns if c.name != "id")
    stock.sql(
        f"{NUMBERS.format(8_000)} INSERT INTO puzzles (id, {same})"
        f" SELECT {id_sql(prefix)}, {same} FROM numbers, puzzles WHERE id = '{first.id}'"
    )
    paths = [f"/v1/puzzles/{prefix}{100000 + n}" for n in range(1, 8_001)]
    return each("POST", paths, "/answer", CELLS[0], token)


def comings_and_goings(stock):
    game = stock.api.game(token=stock.party.token, **LARGE, mines=1, coop=True)
    body, tokens = {"code": game.invite()}, stock.players("visitor", 7)
    joins = [request("POST", f"{game.path}/members", body, each) for each in tokens]
    leaves = [request("DELETE", f"{game.path}/members/{each}", token=each) for each in tokens]
    return Attack(joins + leaves)


def marks_of_members(stock):
    path, token = stock.party.path, stock.party.token
    return Attack(
        [request("POST", f"{path}/{word}", CELLS[0], token) for word in ("flag", "unflag")]
    )


def forgiving_reveals(stock, **size):
    game = stock.api.game(**size, forgiving=True, first_click="unprotected")
    return each("POST", stock.copies(game, 3_000), "/reveal", CELLS[0])


def fifty_races(stock):
    return "/v1/events?" + "&".join(f"challenge={race.id}" for race in stock.full_races)


def races_that_all_change(stock):
    marks = [
        request("POST", f"{race.games[0].path}/{action}", CELLS[0], race.games[0].token)
        for action in ("flag", "unflag")
        for race in stock.full_races
    ]
    return Attack([request("GET", fifty_races(stock)), *marks], "watch_or_play", 33)


def starts(stock):
    race = stock.full_races[0]
    return each("POST", [race.path], "/start", token=race.host_token)


def waits(stock):
    """Returns an attack by three players who wait in the match queue.

    Each player is alone in their preset and is never paired, so every request writes a ticket.
    """
    pairs = zip(stock.players("waiter", 3), ("beginner", "intermediate", "expert"), strict=True)
    return Attack([request("POST", "/v1/queue", {"preset": name}, token) for token, name in pairs])


def pairings(stock):
    tokens = stock.players("duellist", 5_000)
    return Attack([request("POST", "/v1/queue", {"preset": "expert"}, token) for token in tokens])


def rematches(stock):
    [token] = stock.players("avenger", 1)
    race, prefix = stock.large_race(token), f"for-{token[:12]}"
    same = ", ".join(c.name for c in challenges.columns if c.name not in ("key", "id", "closes_at"))
    stock.sql(
        f"{NUMBERS.format(3_000)} INSERT INTO challenges (id, closes_at, {same})"
        f" SELECT {id_sql(prefix)}, 0, {same} FROM numbers, challenges WHERE id = '{race.id}'",
        "INSERT INTO entrants (challenge_key, player_id, division, time_ms, sequence)"
        f" SELECT key, host_id, 0, 1, 0 FROM challenges WHERE host_id = '{token}'",
    )
    paths = [f"/v1/challenges/{prefix}{100000 + n}" for n in range(1, 3_001)]
    return each("POST", paths, "/rematch", token=token)


def voided_standings(stock):
    path = f"/v1/admin/challenges/{stock.daily.id}/standings/{'ranked':_<16}"
    return each("DELETE", [f"{path}{100000 + n}" for n in range(1, 4_000)], token=ADMIN_KEY)


def replays(stock):
    source = stock.finished_log
    return post("/v1/games", {"from_game": source["id"], "at_version": source["version"] - 1})


HEAD = b"GET /v1/config HTTP/1.1\r\nHost: x\r\n"

# The first word of each name is the operation's id in the OpenAPI spec.
OPERATIONS = {
    "createGame with a layout": lambda s: post("/v1/games", {"layout": winding()}),
    "createGame with a wordy layout": lambda s: post("/v1/games", {"layout": WORDY_BOARD}),
    "createGame small": lambda s: post("/v1/games", {"preset": "expert"}),
    "createGame no-guess": lambda s: post("/v1/games", LARGE | {"mines": 7000, "no_guess": True}),
    "createGame hard": lambda s: post(
        "/v1/games", LARGE | {"mines": 2500, "no_guess": True, "difficulty": "hard"}
    ),
    "createGame with 13,000 errors": lambda s: post("/v1/games", dict.fromkeys(range(13_000), 0)),
    "createGame from a long log": replays,
    "createChallenge": lambda s: each(
        "POST", ["/v1/challenges"], "", LARGE | {"mines": 9991, "no_guess": False}, s.ranked_token
    ),
    "getDailyChallenge": lambda s: s.daily and get("/v1/challenges/daily/expert", s.ranked_token),
    "getChallenge": lambda s: get(s.daily.path, s.ranked_token),
    "getStandings": lambda s: get(f"{s.daily.path}/standings?limit=100", s.ranked_token),
    "enterChallenge": entries,
    "startRace": starts,
    "createRematch": rematches,
    "joinQueue to wait": waits,
    "joinQueue to be paired": pairings,
    "leaveQueue": lambda s: each("DELETE", ["/v1/queue"], token=s.ranked_token),
    "getRatings": lambda s: get(f"{s.ratings}?limit=100&around=me", s.ranked_token),
    "watchEvents of 50 races": lambda s: Attack([request("GET", fifty_races(s))], "read_a_little"),
    "watchEvents of 50 changing races": races_that_all_change,
    "watchEvents of a race each": lambda s: Attack(
        [request("GET", f"/v1/events?challenge={race.id}") for race in s.full_races], "only_open"
    ),
    "getGame large": lambda s: get(s.won.path),
    "getGame expert": lambda s: each("GET", s.copies(s.api.game(preset="expert"), 32)),
    "getBoardText": lambda s: get(f"{s.won.path}/board.txt"),
    "getReplayEvf": lambda s: get(f"/v1/games/{s.finished_log['id']}/replay.evf"),
    "getBoardMbf": lambda s: get(f"{s.densest.path}/board.mbf"),
    "deleteGame": lambda s: each("DELETE", s.copies(s.full_log, 32)),
    "pause": pauses,
    "resume": pauses,
    "resign": lambda s: each("POST", s.copies(s.started, 2000), "/resign"),
    "reveal": lambda s: each(
        "POST", s.copies(s.api.game(**LARGE, mines=9999), 400), "/reveal", CELLS[0]
    ),
    "chord": lambda s: each(
        "POST",
        s.copies(s.played(ONE_MINE, ("reveal", 0, 1), ("flag", 0, 0)), 400),
        "/chord",
        CELLS[1],
    ),
    "flag": marks("flag"),
    "question": marks("question"),
    "unflag": marks("unflag"),
    "playMoves of 1,000": lambda s: each(
        "POST",
        s.copies(s.api.game(MANY_OPENINGS), 200),
        "/moves",
        {
            "moves": batch("reveal", [c for c in CELLS if c["row"] % 4 == 1 == c["col"] % 4] * 2)[
                :1000
            ]
        },
    ),
    "playMoves of 8": short_batches,
    "playMoves of 8 on 1,000 cells": lambda s: short_batches(s, rows=25, cols=40),
    "playMoves of 8 marks": batches_of_marks,
    "listMoves of one large entry": lambda s: get(f"{s.won.path}/moves"),
    "listMoves of 1,000": lambda s: get(f"{s.many_reveals.path}/moves?limit=1000"),
    "watchGame": lambda s: streams_of("/v1/games/{id}/events", s),
    "watchEvents of 50 games": fifty_streams,
    "watchEvents by 500": lambda s: streams_of("/v1/events?game={id}", s),
    "getHint": lambda s: post(f"{s.hard.path}/hint", None),
    "analyzeGame hard": lambda s: post(f"{s.hard.path}/analysis", None),
    "analyzeGame easy": lambda s: post(f"{s.easy.path}/analysis", None),
    "analyzePosition": lambda s: post("/v1/analysis", {"board": ["*" * 100] * 100, "mines": 0}),
    "analyzePosition of a wordy board": lambda s: post(
        "/v1/analysis", {"board": WORDY_BOARD, "mines": 5_000}
    ),
    "reviewGame": lambda s: get(f"{s.many_reveals.path}/review"),
    "reviewGame of many guesses": lambda s: get(f"{s.many_guesses.path}/review"),
    "getPositionHint": lambda s: post(
        "/v1/hint", {"board": ["0*" + "*" * 98] + ["*" * 100] * 99, "mines": 5}
    ),
    "getVerdict": lambda s: post(
        "/v1/verdict", {"board": ["0*" + "*" * 98] + ["*" * 100] * 99, "mines": 5, **CELLS[-1]}
    ),
    "createPuzzle": lambda s: post("/v1/puzzles", {"theme": "single"}),
    "createPuzzle of the rarest theme": lambda s: post("/v1/puzzles", {"theme": "enumeration"}),
    "createPuzzle from a large game": lambda s: post("/v1/puzzles", {"from_game": s.blundered.id}),
    "getPuzzle": lambda s: get(s.large_puzzle.path),
    "answerPuzzle": answers_to_puzzles,
    "answerPuzzle again": lambda s: post(f"{s.large_puzzle.path}/answer", CELLS[0]),
    "getMyTraining": lambda s: get("/v1/players/me/training", s.ranked_token),
    "createInvitation": lambda s: post(f"{s.party.path}/invitation", None, s.party.token),
    "joinGame": comings_and_goings,
    "joinGame again": lambda s: post(f"{s.party.path}/members", {"code": ""}, s.party.token),
    "removeMember": comings_and_goings,
    "flag in a full co-op game": marks_of_members,
    "reveal of forgiven guesses": lambda s: forgiving_reveals(s, preset="expert"),
    "reveal of forgiven guesses on 100x100": lambda s: forgiving_reveals(s, **LARGE, mines=2_000),
    "playMoves of 1,000 forgiven guesses": lambda s: each(
        "POST",
        s.copies(s.api.game(**LARGE, mines=4_000, forgiving=True, lives=100), 200),
        "/moves",
        {"moves": batch("reveal", [c for c in CELLS if c["row"] % 3 == 1 == c["col"] % 3][:1000])},
    ),
    "createPlayer": lambda s: post("/v1/players", {}),
    "createPlayer with new keys": lambda s: keyed("/v1/players", {}, keys=20_000),
    "createPlayer repeated": lambda s: keyed("/v1/players", {}, keys=32),
    "createGame repeated": lambda s: keyed("/v1/games", LARGE | {"mines": 1}, keys=32),
    "getMe": lambda s: get("/v1/players/me", s.ranked_token),
    "updateMe": as_players("renamed", "PATCH", "", lambda token: {"name": "\ufdfa" * 10 + token}),
    "deleteMe": deletions_of_players,
    "createToken": as_players("adding", "POST", "/tokens"),
    "revokeOtherTokens": as_players("revoking", "DELETE", "/tokens"),
    "listMyGames": lambda s: get("/v1/players/me/games?limit=100", s.collector),
    "listMyGames with a long query": lambda s: get(
        "/v1/players/me/games?" + "status=won&" * 5_000, s.collector
    ),
    "getMyStats": lambda s: get("/v1/players/me/stats", s.ranked_token),
    "getLeaderboard": lambda s: get(
        "/v1/leaderboards/expert?period=week&limit=100", s.ranked_token
    ),
    "getLeaderboard of all time": lambda s: get(
        "/v1/leaderboards/expert?limit=100&around=me", s.ranked_token
    ),
    "getLeaderboard by every measure": lambda s: Attack(
        [
            request("GET", f"/v1/leaderboards/expert?{query}&limit=100", None, s.ranked_token)
            for period in ("month", "week", "day")
            for query in (urlencode(ranking | {"period": period}) for ranking in RANKINGS)
        ]
    ),
    "listGames": lambda s: s.collector and get("/v1/games?limit=100"),
    "getPlayer": lambda s: get(f"/v1/players/{s.collector}"),
    "listPlayerGames": lambda s: get(f"/v1/players/{s.collector}/games?limit=100"),
    "getPlayerStats": lambda s: get(f"/v1/players/{s.ranked_id}/stats", s.ranked_token),
    "listMyChallenges": lambda s: get("/v1/players/me/challenges?limit=100", s.regular["token"]),
    "listPlayerChallenges": lambda s: get(
        f"/v1/players/{s.regular['id']}/challenges?limit=100", s.regular["token"]
    ),
    "getMyRecords": lambda s: get("/v1/players/me/records?by=speed", s.ranked_token),
    "getPlayerRecords": lambda s: get(f"/v1/players/{s.ranked_id}/records", s.ranked_token),
    "exportMe": lambda s: Attack(
        get("/v1/players/me/export", s.collector).requests, "read_a_little"
    ),
    "updateMe to public and back": visibility_changes,
    "updateMe in 30,000 challenges": renames_of_a_keen_entrant,
    "signIn": lambda s: post(
        "/v1/sign-ins", {"id_token": s.provider.id_token("a", pad="x" * 11_000)}
    ),
    "signIn with a small token": lambda s: post(
        "/v1/sign-ins", {"id_token": s.provider.id_token("a")}
    ),
    "unlink": as_players("unlinking", "DELETE", "/link"),
    "listTokens": as_players("listing", "GET", "/tokens"),
    "revokeToken": as_players("leaving", "DELETE", "/tokens/unknown"),
    "adminListPlayers": lambda s: get("/v1/admin/players?name=nobody&limit=100", ADMIN_KEY),
    "adminUpdatePlayer": lambda s: Attack(
        [
            request("PATCH", f"/v1/admin/players/{s.hoarder}", {"banned": banned}, ADMIN_KEY)
            for banned in (True, False)
        ]
    ),
    "adminDeletePlayer": lambda s: each(
        "DELETE", [f"/v1/admin/players/{id_}" for id_ in s.leavers("banned")], token=ADMIN_KEY
    ),
    "adminCreateToken": lambda s: each(
        "POST", [f"/v1/admin/players/{s.hoarder}/tokens"], token=ADMIN_KEY
    ),
    "adminVoidRecord": voided_records,
    "adminVoidStanding": voided_standings,
    "adminListPlayerChallenges": lambda s: get(
        f"/v1/admin/players/{s.regular['id']}/challenges?limit=100", ADMIN_KEY
    ),
    "adminListPlayerGames": lambda s: get(
        f"/v1/admin/players/{s.collector}/games?limit=100", ADMIN_KEY
    ),
    "getConfig": lambda s: get("/v1/config"),
    "getHealth": lambda s: get("/health"),
    "getMetrics": lambda s: get("/metrics"),
    **BULK_OPERATIONS,
    **REPLAY_OPERATIONS,
    **TOURNAMENT_OPERATIONS,
}
SOCKETS = {
    "pipelining without reading": lambda s: Attack([(HEAD + b"\r\n") * 340_000], "only_write"),
    "a 40 MB header": lambda s: Attack([HEAD + b"X: " + b"x" * 40_000_000], "only_write"),
    "28 MB of small headers": lambda s: Attack([HEAD + b"X: y\r\n" * 4_700_000], "only_write"),
    "a body in one-byte chunks": lambda s: Attack(
        [
            b"POST /v1/games HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"
            + b"1\r\n \r\n" * 2_000_000
        ],
        "only_write",
    ),
    "silent sockets": lambda s: Attack([b""], "only_write", 2_000),
    "half a head": lambda s: Attack([HEAD], "only_write", 2_000),
    "half a body": lambda s: Attack([request("POST", "/v1/games", {})[:-1]], "only_write", 2_000),
    "Swagger's script": lambda s: get("/docs/swagger-ui-bundle.js"),
}
_CHEAP_REQUESTS = {
    "/v1/config": request("GET", "/v1/config"),
    "/docs": request("GET", "/docs"),
    "/openapi.json": request("GET", "/openapi.json"),
    "404": request("GET", "/nothing"),
    "404 of a game": request("GET", "/v1/games/x"),
    "422 of a move": request("POST", "/v1/games/x/flag"),
    "preflight": request("OPTIONS", "/v1/games").replace(
        b"Host", b"Access-Control-Request-Method: POST\r\nHost"
    ),
}
CHEAP = {
    f"cheap {name} on {count}": lambda _, sent=sent, n=count: Attack([sent], connections=n)
    for name, sent in _CHEAP_REQUESTS.items()
    for count in (4, 32)
}
