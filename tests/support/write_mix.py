"""This module sends every kind of write that takes locks to two nodes, at random and at once."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg

from tests.support.api import ADMIN_KEY, Api, bearer
from tests.support.arena import KNOWN_BOARDS
from tests.support.server import LONG_DEADLINES, Server, patched_command, wait_for

# This patch makes every board known. Revealing the `start` cell, if there is one, and two more
# cells is then a ranked win.
_PATCH = f"""{KNOWN_BOARDS}{LONG_DEADLINES}
from service.features.matchmaking import pairing, repository
layout = Layout.of(["000010000"] * 8 + ["000011000"])
service.engine.moves.place_mines = lambda *_: layout
repository.COUNTDOWN_MS, repository.MATCH_MS = 0, 2_000
pairing._ANYONE_AFTER_S = 0
"""
_PLAYERS, _CHALLENGES, _TOURNAMENTS, _CLIENTS = 8, 4, 3, 16
_MOST_EXTRA_S = 90
_TOURNAMENT_OPTIONS = [
    {"boards": 1_000, "counted": 3, "bots": True},
    {"boards": 1_000, "same_boards": True, "seats": 50},
    {"duration_s": 2},
]


def _winning_cells(game):
    return filter(None, [game["start"], {"row": 0, "col": 0}, {"row": 0, "col": 8}])


class _Client:
    """This client sends random writes.

    All clients share a few players, challenges and tournaments, so that their writes conflict.
    """

    def __init__(self, api, seed, players, challenges, tournaments, missing):
        self.api = api
        self.random = random.Random(seed)
        self.players = players
        self.challenges = challenges
        self.tournaments = tournaments
        self.missing = missing
        self.statuses = Counter()

    def send(self, name, method, path, token, /, **body):
        # A route that takes no idempotency key ignores the header.
        headers = bearer(token) | {"Idempotency-Key": str(uuid4())}
        reply = self.api.request(method, path, json=body or None, headers=headers)
        self.statuses[name, reply.status_code] += 1
        if reply.is_success:
            self.missing.discard(name)
        return reply.json() if reply.is_success and reply.content else None

    def run(self, seconds):
        actions = [self.enter, self.win, self.rename, self.moderate, self.match, self.match] * 3
        actions += [self.void, self.leave, self.host, self.abandon, self.leave_queue]
        actions += [self.play_boards, self.play_in_bulk] * 3 + [self.replace_tournament]
        end = time.monotonic() + seconds
        while time.monotonic() < end + (_MOST_EXTRA_S if self.missing else 0):
            self.random.choice(actions)(self.random.choice(self.players))
        return self.statuses

    def finish(self, game, player, name="finish"):
        path = f"/v1/games/{game['id']}"
        for cell in _winning_cells(game):
            self.send(name, "POST", f"{path}/reveal", player["token"], **cell)

    def enter(self, player):
        path = f"/v1/challenges/{self.random.choice(self.challenges)}/games"
        if game := self.send("enter", "POST", path, player["token"]):
            self.finish(game, player)
            if self.random.random() < 0.2:
                self.send("delete game", "DELETE", f"/v1/games/{game['id']}", player["token"])

    def match(self, player):
        token = player["token"]
        ticket = self.send("queue", "POST", "/v1/queue", token)
        if ticket and ticket["challenge_id"]:
            path = f"/v1/challenges/{ticket['challenge_id']}"
            if game := self.send("enter", "POST", f"{path}/games", token):
                if self.random.random() < 0.3:
                    self.send("concede", "DELETE", f"/v1/games/{game['id']}", token)
                else:
                    self.finish(game, player)
                self.send("rematch", "POST", f"{path}/rematch", token)
            if self.random.random() < 0.2:
                path = f"/v1/admin/challenges/{ticket['challenge_id']}/standings/{player['id']}"
                self.send("void standing", "DELETE", path, ADMIN_KEY)

    def deal(self, player, tournament):
        path, token = f"/v1/tournaments/{tournament['id']}", player["token"]
        code = self.random.choice(tournament["invitations"] or [None])
        self.send("enter tournament", "POST", f"{path}/entrants", token, code=code)
        dealt = self.send("deal", "POST", f"{path}/games", token, count=2)
        return dealt["items"] if dealt else []

    def play_boards(self, player):
        for game in self.deal(player, self.random.choice(self.tournaments)):
            if self.random.random() < 0.3:
                self.send("delete board", "DELETE", f"/v1/games/{game['id']}", player["token"])
            else:
                self.finish(game, player, "finish board")

    def play_in_bulk(self, player):
        """Finishes games of every kind in one request, so that one transaction takes many locks."""
        token, challenge = player["token"], self.random.choice(self.challenges)
        games = [
            self.send("create", "POST", "/v1/games", token),
            self.send("enter", "POST", f"/v1/challenges/{challenge}/games", token),
        ]
        for tournament in self.random.sample(self.tournaments, 2):
            games += self.deal(player, tournament)
        self.random.shuffle(games)
        batches = [
            {"id": game["id"], "moves": [{"action": "reveal"} | c for c in _winning_cells(game)]}
            for game in filter(None, games)
        ]
        if batches:
            self.send("bulk", "POST", "/v1/moves", token, games=batches)

    def replace_tournament(self, player):
        fields = self.random.choice(_TOURNAMENT_OPTIONS)
        if made := self.send(
            "host tournament", "POST", "/v1/tournaments", player["token"], **fields
        ):
            place = self.random.randrange(_TOURNAMENTS)
            old = self.tournaments[place]
            self.send("close", "POST", f"/v1/tournaments/{old['id']}/close", old["host_token"])
            self.tournaments[place] = made | {"host_token": player["token"]}

    def leave_queue(self, player):
        self.send("leave queue", "DELETE", "/v1/queue", player["token"])

    def win(self, player):
        rule = self.random.choice(["safe", "opening"])
        if game := self.send("create", "POST", "/v1/games", player["token"], first_click=rule):
            self.finish(game, player)

    def abandon(self, player):
        if game := self.send("create", "POST", "/v1/games", player["token"]):
            path = f"/v1/games/{game['id']}"
            self.send("move", "POST", f"{path}/reveal", player["token"], row=0, col=0)
            self.send("delete game", "DELETE", path, player["token"])

    def rename(self, player):
        changes = {"name": self.name(), "public": self.random.random() < 0.5}
        self.send("rename", "PATCH", "/v1/players/me", player["token"], **changes)

    def moderate(self, player):
        changes = {"banned": self.random.random() < 0.15, "bot": self.random.random() < 0.3}
        self.send("ban", "PATCH", f"/v1/admin/players/{player['id']}", ADMIN_KEY, **changes)

    def void(self, _player):
        for win in self.api.read("/v1/leaderboards/beginner", limit=1)["items"]:
            self.send("void", "DELETE", f"/v1/admin/records/{win['record_id']}", ADMIN_KEY)

    def host(self, player):
        fields = {"kind": self.random.choice(["race", "trial"]), "duration_s": 2}
        if made := self.send("host", "POST", "/v1/challenges", player["token"], **fields):
            self.challenges[self.random.randrange(_CHALLENGES)] = made["id"]
            if made["kind"] == "race":
                path = f"/v1/challenges/{made['id']}/start"
                self.send("start", "POST", path, player["token"], countdown_s=0)

    def leave(self, _player):
        if newcomer := self.send("sign up", "POST", "/v1/players", None, name=self.name()):
            seat = self.random.randrange(_PLAYERS)
            leaver, self.players[seat] = self.players[seat], newcomer
            self.send("delete", "DELETE", "/v1/players/me", leaver["token"])

    def name(self):
        return f"name {self.random.randrange(3 * _PLAYERS)}"


def run_mix(postgres_url, seconds, required=()):
    """Sends writes for `seconds`, and then until each of the `required` writes has succeeded.

    Returns the count of each pair of write and status, PostgreSQL's count of deadlocks, and the
    lines that the nodes logged as warnings or errors.
    """
    missing = set(required)
    options = {
        "command": patched_command(_PATCH),
        "admin_key": ADMIN_KEY,
        "rate_limits": False,
        "max_human_speed": "off",
    }
    nodes = [Server(postgres_url, **options) for _ in range(2)]
    with nodes[0], nodes[1], ThreadPoolExecutor(_CLIENTS) as threads:
        players = [nodes[0].api.player() for _ in range(_PLAYERS)]
        challenges = [nodes[0].api.challenge(players[0]["token"]).id for _ in range(_CHALLENGES)]
        tournaments = [
            nodes[0].api.tournament(host["token"], **fields).created | {"host_token": host["token"]}
            for host, fields in zip(players, _TOURNAMENT_OPTIONS, strict=False)
        ]

        def run(seed):
            with Api(nodes[seed % 2].url) as api:
                return _Client(api, seed, players, challenges, tournaments, missing).run(seconds)

        statuses = sum(threads.map(run, range(_CLIENTS)), Counter())
        complaints = [line for node in nodes for line in node.log() if line["level"] != "info"]
    return statuses, count_deadlocks(postgres_url), complaints


def count_deadlocks(postgres_url):
    """Returns the number of deadlocks that PostgreSQL has counted in the database.

    A session may not report its statistics until it ends, so this first waits for the service's
    sessions to end.
    """
    ours = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    ours += " AND application_name = 'minesweeper'"
    deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        wait_for(lambda: connection.execute(ours).fetchone() == (0,))
        return connection.execute(deadlocks).fetchone()[0]
