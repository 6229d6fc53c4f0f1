"""This module records the example replies in the OpenAPI spec.

It sends each operation's first example request, as Swagger UI would, to a game that has the status
which the operation needs. To record the replies again and rewrite the spec, run:

    uv run --group test python -m tests.contract.tour
"""

import base64
import itertools
import json
import logging
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from service.app import create_app
from service.cli.embedded import embedded_service
from service.engine.mine_placement import place_mines, seed_key
from service.runtime.logs import configure_logging
from service.settings import Settings
from service.web.spec import documented_routes, examples_file
from tests.support.api import ADMIN_KEY, Api, RemoteGame, bearer, events_of, ok
from tests.support.provider import running_provider
from tests.support.replay_files import LOST_GAME, send_replay
from tests.support.server import run_command

ROOT = Path(__file__).parents[2]
SPEC = ROOT / "openapi/openapi.json"

# On this board, the first reveal at the top left opens a small area.
SEED = 4
PLAYER_ID = "Lk8vN2xYc5TgHw0aJd7RmQ"
IDS = [
    PLAYER_ID,
    *("Hc2mW8pLq5ZxEu0vNs4YbQ", "q3Zt0c1sR9mXw7bKfE2uPA", "Vb6nD4hUy1KsQp9eZr3TgA"),
    *("Rw5yB1nKc8XeT3uGh6MaDQ", "Zp4sF9jVd2LoQ7iCx0NtEw", "Gy7cJ0mTb3WqL5vKe8HsUg"),
]
SAME_PUZZLES = SimpleNamespace(token_bytes=bytes, choice=min)
# One item is enough for the examples of these lists.
SHORT = (
    "listMyChallenges",
    "listTournamentGames",
    "listPlayerChallenges",
    "adminListPlayerGames",
    "adminListPlayerChallenges",
)
# These operations run last, because they delete things that the others need.
LAST = ("adminVoidRecord", "adminVoidStanding", "revokeToken", "deleteMe", "adminDeletePlayer")


def made_up_id(number):
    return base64.urlsafe_b64encode(random.Random(number).randbytes(16)).decode()[:22]


def first_example(operation):
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    return content and next(iter(content["examples"].values()))["value"]


def content_of(response):
    """Returns the response's content. For a stream, that is the data of its first event."""
    media_type = response.headers.get("content-type", "")
    if media_type.startswith("text/event-stream"):
        return next(events_of(response))[1]
    response.read()
    if media_type == "application/octet-stream":
        return None
    if media_type == "application/x-ndjson":
        return json.loads(response.text.partition("\n")[0])
    return response.json() if media_type == "application/json" else response.text


class Tour:
    def __init__(self, api, provider):
        self.api = api
        # The spec's example cannot hold a valid ID token, so this body replaces it.
        self.bodies = {"signIn": {"id_token": provider.id_token("somebody"), "link": True}}
        self.operations = {
            operation["operationId"]: (method, path, operation)
            for path, methods in api.read("/openapi.json")["paths"].items()
            for method, operation in methods.items()
        }
        self.now = 1_777_896_000_000
        self.token = None
        self.game_id = None
        self.challenge_id = None
        self.puzzle_id = None
        self.tournament_id = None
        self.member_id = None
        self.player_id = PLAYER_ID
        self.replies = {}

    def send(self, *operation_ids):
        queries = {"watchEvents": {"game": self.game_id}} | {name: {"limit": 1} for name in SHORT}
        for operation_id in operation_ids:
            method, path, operation = self.operations[operation_id]
            with self.api.stream(
                method,
                path.format(**self.path_values(path)),
                params=queries.get(operation_id),
                json=self.bodies.get(operation_id) or first_example(operation),
                headers=bearer(ADMIN_KEY if "/admin/" in path else self.token),
            ) as response:
                assert response.is_success, (operation_id, response.read())
                self.replies[operation_id] = content_of(response)
            self.now += 1_250

    def path_values(self, path):
        if "{" not in path:
            return {}
        board = self.replies.get("getLeaderboard")
        ids = {
            "games": self.game_id,
            "challenges": self.challenge_id,
            "puzzles": self.puzzle_id,
            "tournaments": self.tournament_id,
        }
        return {
            "id": ids.get(path.replace("/admin", "").split("/")[2], self.player_id),
            "player_id": self.member_id or self.player_id,
            "preset": "beginner",
            "token_id": "current",
            "record_id": board and board["me"]["record_id"],
        }

    def create_game(self):
        self.send("createGame")
        self.game_id = self.replies["createGame"]["id"]

    def run(self):
        self.send("createPlayer")
        self.token = self.replies["createPlayer"]["token"]
        self.api.patch(
            "/v1/players/me", json={"name": "Sweeper", "public": True}, headers=bearer(self.token)
        )
        self.create_game()
        self.send("playMoves", "deleteGame")
        self.create_game()
        self.send("flag", "question", "unflag", "reveal", "chord", "getGame", "getBoardText")
        self.send("listMoves", "getHint", "analyzeGame", "analyzePosition")
        self.send("pause", "resume", "resign", "reviewGame", "watchGame", "listMyGames")
        self.send("watchEvents", "getReplayEvf", "getBoardMbf")
        self.win_again(self.replies["resign"]["board"], self.api.game(token=self.token))
        self.send("getLeaderboard", "getMe", "updateMe", "createToken")
        self.send("createChallenge")
        self.challenge_id = self.replies["createChallenge"]["id"]
        self.send("enterChallenge", "startRace", "getChallenge", "getStandings")
        self.play_together()
        # List the games before playing matches. A job adds the matches' games to these lists at an
        # unpredictable time.
        self.send("listGames", "listPlayerGames")
        self.play_matches()
        self.send("createPuzzle")
        self.puzzle_id = self.replies["createPuzzle"]["id"]
        self.send("getPuzzle", "answerPuzzle")
        self.play_tournament()
        self.send("revokeOtherTokens", "getConfig", "getHealth", "getMetrics")
        # The spec has no example of a file.
        self.replies["importReplay"] = ok(send_replay(self.api, LOST_GAME, self.token), 201)
        # This sends all remaining operations, so one that needs no special state needs no line
        # above.
        self.send(*(name for name in self.operations if name not in {*self.replies, *LAST}))
        self.send(*LAST[:3])
        self.token = self.replies["signIn"]["token"]
        self.send("deleteMe")
        self.player_id = self.api.player()["id"]
        self.send("adminDeletePlayer")
        self.replies["getConfig"]["sign_in"]["issuer"] = "https://accounts.example.com"
        # Keep only the first two lines of the metrics, because later lines contain timings.
        self.replies["getMetrics"] = "".join(self.replies["getMetrics"].splitlines(True)[:2])
        return {name: reply for name, reply in sorted(self.replies.items()) if reply}

    def play_together(self):
        """Tours a co-op game, with a real invitation because no example can hold a valid one."""
        before = self.token, self.game_id
        self.game_id = self.api.game(token=self.token, coop=True).id
        self.send("createInvitation")
        self.bodies["joinGame"] = self.replies["createInvitation"]
        friend = self.api.player()
        self.token, self.member_id = friend["token"], friend["id"]
        self.send("joinGame", "removeMember")
        self.token, self.game_id, self.member_id = *before, None

    def play_matches(self):
        """Plays ten matches, which earns the player a place in the list of ratings."""
        rival = self.api.player()["token"]
        for number in range(10):
            while not self.api.queue(rival)["challenge_id"]:
                self.send("joinQueue")
            match = self.api.match(self.token)
            self.now += 5_000 + 2_130 * number
            winner = rival if number % 3 == 1 else self.token
            match.game_of(winner).win_by_logic()
        self.challenge_id = match.id
        self.send("getRatings", "getMyStats", "getMyRecords", "createRematch")

    def play_tournament(self):
        """Tours a tournament in which the player has won one board and begun another."""
        self.send("createTournament")
        self.tournament_id = self.replies["createTournament"]["id"]
        self.send("enterTournament", "dealTournamentGames")
        [first] = self.replies["dealTournamentGames"]["items"]
        self.win_again(self.replies["resign"]["board"], RemoteGame(self.api, first, self.token))
        self.send("dealTournamentGames")
        # The example cannot hold the id of a game. It is sent as it is, and then with a real id.
        self.send("playBulkMoves")
        [second] = self.replies["dealTournamentGames"]["items"]
        [batch] = first_example(self.operations["playBulkMoves"][2])["games"]
        self.bodies["playBulkMoves"] = {"games": [batch | {"id": second["id"]}]}
        self.send("playBulkMoves", "getTournament", "listMyTournaments", "listTournamentGames")
        self.send("getTournamentStandings", "getTournamentStandingsCsv")
        self.send("closeTournament")

    def win_again(self, shown, game):
        reply = game.created
        for row, col in itertools.product(range(9), repeat=2):
            if shown[row][col] != "M" and reply["board"][row][col] == "*":
                reply = game.do("reveal", row, col)
                self.now += 830


def record():
    """Runs the tour with a fixed clock, ids and board, so that the replies never vary."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        provider = stack.enter_context(running_provider())
        url = stack.enter_context(
            embedded_service(
                Settings(
                    database_url=f"sqlite:///{folder}/tour.db",
                    admin_key=ADMIN_KEY,
                    max_human_speed=None,
                    **provider.settings,
                )
            )
        )
        tour = Tour(stack.enter_context(Api(url)), provider)
        numbers = itertools.count(1)
        pinned = {
            "engine.moves.place_mines": lambda options, cell, _: place_mines(
                options, cell, seed_key(SEED)
            ),
            "features.games.creation.secrets": SimpleNamespace(token_bytes=bytes),
            "features.puzzles.service.secrets": SAME_PUZZLES,
            "features.coop.service.new_invitation_code": lambda _attempt: "msi_EXAMPLE",
            "runtime.ids.new_id": itertools.chain(IDS, map(made_up_id, itertools.count())).__next__,
            "runtime.clock.now_ms": lambda: tour.now,
            "features.players.tokens.new_token": lambda _attempt: f"mst_EXAMPLE{next(numbers)}",
        }
        for name, stand_in in pinned.items():
            stack.enter_context(patch(f"service.{name}", stand_in))
        return tour.run()


def by_examples_file(replies):
    """Groups the replies by the `examples.json` file of the feature that has their route."""
    files = {}
    for route in documented_routes(create_app(Settings())):
        if reply := replies.get(route.operation_id):
            files.setdefault(examples_file(route), {})[route.operation_id] = reply
    return files


if __name__ == "__main__":
    configure_logging(logging.WARNING)
    for path, replies in by_examples_file(record()).items():
        lines = [f"  {json.dumps(name)}: {json.dumps(reply)}" for name, reply in replies.items()]
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    SPEC.write_text(run_command("openapi").stdout)
