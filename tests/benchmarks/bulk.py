"""This benchmark measures how fast one client plays expert games through `POST /v1/moves`.

A bot first plays the boards of a tournament, and its moves are recorded. In each step it reveals
every cell that is certainly safe, or else the least risky cell. New entrants then replay those
moves on the same boards, so the client spends no time on thinking. It sends one request at a time,
and its time includes the dealing of the boards.

The result is compared with the load of the `moves` benchmark, and with a client that sends a batch
for each step of one game. Only moves that were logged are counted. It needs wrk.

With `--one-move`, the bot reveals only one cell in each step, as a learning agent would.
"""

import argparse
import http.client
import json
import time
from collections import Counter
from contextlib import closing
from statistics import median
from typing import NamedTuple

from service.engine.view import View
from service.features.games.bulk_schemas import MAX_BULK_GAMES, MAX_BULK_MOVES
from service.solver.analysis import analyse
from tests.benchmarks.harness import ROUNDS, Table, databases, peak_memory_mb, report
from tests.support.api import bearer, listed
from tests.support.server import Server

BOARDS = 3 * MAX_BULK_GAMES
# The client that plays one game at a time is much slower, so it plays only this many.
BOARDS_ONE_BY_ONE = 48
# For this long after another client's move, the server leaves room for that client.
QUIET_S = 5


class Step(NamedTuple):
    move_count: int
    moves_json: str


class Rates(NamedTuple):
    games: float
    moves: float
    # This has the final status and version of each game.
    endings: list


class Entrant:
    """An entrant is a new bot in the tournament, with one connection of its own."""

    def __init__(self, tournament):
        self._token = tournament.api.player(bot=True)["token"]
        tournament.enter(self._token, code=tournament.created["invitations"].pop())
        self._path = tournament.path
        self._link = http.client.HTTPConnection("127.0.0.1", tournament.api.base_url.port)

    def close(self):
        self._link.close()

    def post(self, path, body):
        self._link.request("POST", path, body.encode(), bearer(self._token))
        response = self._link.getresponse()
        reply = json.loads(response.read())
        assert response.status == 200, reply
        return reply

    def deal(self, count):
        return self.post(f"{self._path}/games", json.dumps({"count": count}))


def play_in_bulk(entrant, next_step):
    """Plays all the boards, and returns the finished games in the order of their boards.

    `next_step` takes a board's number, the number of steps played on it, and the game.
    """
    finished, steps_on, remaining = {}, Counter(), True
    while remaining:
        dealt = entrant.deal(MAX_BULK_GAMES)
        playing = [(game["board_number"], game) for game in dealt["items"]]
        remaining = dealt["remaining"]
        # Asking for more games once half of them are over keeps the requests large.
        while len(playing) > (MAX_BULK_GAMES // 2 if remaining else 0):
            batches, room = [], MAX_BULK_MOVES
            for number, game in playing:
                step = next_step(number, steps_on[number], game)
                if (room := room - step.move_count) < 0:
                    break
                batches.append(f'{{"id":"{game["id"]}","moves":{step.moves_json}}}')
            items = entrant.post("/v1/moves", f'{{"games":[{",".join(batches)}]}}')["items"]
            sent, playing = playing[: len(items)], playing[len(items) :]
            for (number, _), item in zip(sent, items, strict=True):
                assert item["error"] is None, item
                steps_on[number] += 1
                if item["game"]["status"] == "playing":
                    playing.append((number, item["game"]))
                else:
                    finished[number] = item["game"]
    return [finished[number] for number in sorted(finished)]


def play_one_by_one(entrant, next_step):
    finished = []
    for game in entrant.deal(BOARDS_ONE_BY_ONE)["items"]:
        number, steps = game["board_number"], 0
        while game["status"] in ("ready", "playing"):
            body = f'{{"moves":{next_step(number, steps, game).moves_json}}}'
            game, steps = entrant.post(f"/v1/games/{game['id']}/moves", body), steps + 1
        finished.append(game)
    return finished


def choose(game):
    if game["status"] == "ready":
        return [(0, 0)]
    analysis = analyse(View.of(game["board"], game["mines"]))
    risks = (
        (risk, (row, col))
        for row, line in enumerate(analysis.probabilities)
        for col, risk in enumerate(line)
        if risk is not None
    )
    return analysis.safe or [min(risks)[1]]


def record(tournament, one_move):
    """Plays every board with the bot, and returns its steps by board number and step number."""
    recorded, chosen = {}, {}

    def think(number, steps, game):
        hidden = [(r, c) for r, c in chosen.get(number, ()) if game["board"][r][c] == "*"]
        cells = chosen[number] = hidden or choose(game)
        moves = listed(("reveal", *cell) for cell in (cells[:1] if one_move else cells))
        recorded[number, steps] = Step(len(moves), json.dumps(moves))
        return recorded[number, steps]

    with closing(Entrant(tournament)) as entrant:
        play_in_bulk(entrant, think)
    return recorded


def replay(tournament, recorded, play):
    with closing(Entrant(tournament)) as entrant:
        started = time.perf_counter()
        games = play(entrant, lambda number, steps, _: recorded[number, steps])
        seconds = time.perf_counter() - started
    endings = [(game["status"], game["version"]) for game in games]
    return Rates(len(games) / seconds, sum(version for _, version in endings) / seconds, endings)


def main(database_url, one_move):
    with Server(database_url, rate_limits=False) as server:
        options = {"preset": "expert", "boards": BOARDS, "same_boards": True, "bots": True}
        tournament = server.api.tournament(server.api.player()["token"], **options, seats=100)
        recorded, table = record(tournament, one_move), Table(server)
        rounds = []
        for _ in range(ROUNDS):
            time.sleep(QUIET_S)
            plays = [replay(tournament, recorded, each) for each in (play_in_bulk, play_one_by_one)]
            rounds.append((*plays, table.play(seconds=2)))
        memory = peak_memory_mb(server.process.pid)

    bulk, alone, _ = rounds[0]
    assert bulk.endings[:BOARDS_ONE_BY_ONE] == alone.endings
    # Games differ in length, so the slower client's rate is scaled to the mean of all the games.
    steps_of_first = sum(number <= BOARDS_ONE_BY_ONE for number, _ in recorded)
    scale = (steps_of_first / BOARDS_ONE_BY_ONE) / (len(recorded) / BOARDS)
    print(f"a game: {len(recorded) / BOARDS:.1f} steps, {bulk.moves / bulk.games:.0f} logged moves")
    print(f"moves a second in bulk: {median(bulk.moves for bulk, _, _ in rounds):,.0f}")
    print(f"moves a second one by one: {median(run.rate for _, _, run in rounds):,.0f}")
    report("moves in bulk, over single moves", [bulk.moves / run.rate for bulk, _, run in rounds])
    report("games a second in bulk", [bulk.games for bulk, _, _ in rounds])
    report("games a second, one at a time", [alone.games * scale for _, alone, _ in rounds])
    ratios = [bulk.games / (alone.games * scale) for bulk, alone, _ in rounds]
    report("games in bulk, over one at a time", ratios)
    report("peak memory", [memory], unit=" MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--one-move", action="store_true", help="reveal one cell in each step")
    with databases(__doc__, parser) as new_database:
        main(new_database(), parser.parse_args().one_move)
