"""This module builds a sample request for each route that takes an `Idempotency-Key`."""

from typing import NamedTuple
from uuid import uuid4

from tests.support.api import bearer
from tests.support.replay_files import LOST_GAME

OPERATIONS = [
    *("createGame", "createPlayer", "signIn", "createToken", "createInvitation"),
    *("createPuzzle", "createChallenge", "createTournament", "importReplay", "updateMe"),
]


class Keyed(NamedTuple):
    method: str
    path: str
    body: dict
    token: str | None
    status: int
    # This is the table to which the request adds a row, if there is one.
    table: str | None
    key: str
    # If this is set, it is sent in place of `body`.
    file: bytes | None = None

    def send(self, api):
        headers = bearer(self.token) | {"Idempotency-Key": self.key}
        sent = {"content": self.file} if self.file else {"json": self.body}
        return api.request(self.method, self.path, headers=headers, **sent)


def keyed_request(operation, api, provider):
    unique = uuid4().hex
    token = None if operation in ("createPlayer", "signIn") else api.player()["token"]
    game = api.game(token=token, coop=True).path if operation == "createInvitation" else ""
    method, path, body, status, table = {
        "createGame": ("POST", "/v1/games", {"no_guess": True}, 201, "games"),
        "createPlayer": ("POST", "/v1/players", {"name": unique}, 201, "players"),
        "signIn": ("POST", "/v1/sign-ins", {"id_token": provider.id_token(unique)}, 200, "tokens"),
        "createToken": ("POST", "/v1/players/me/tokens", {}, 201, "tokens"),
        "createInvitation": ("POST", f"{game}/invitation", {}, 201, None),
        "createPuzzle": ("POST", "/v1/puzzles", {"theme": "single"}, 201, "puzzles"),
        "createChallenge": ("POST", "/v1/challenges", {"kind": "race"}, 201, "challenges"),
        "createTournament": ("POST", "/v1/tournaments", {"seats": 2}, 201, "tournaments"),
        "importReplay": ("POST", "/v1/replays?format=evf", {}, 201, "games"),
        "updateMe": ("PATCH", "/v1/players/me", {"name": unique}, 200, None),
    }[operation]
    file = LOST_GAME if operation == "importReplay" else None
    return Keyed(method, path, body, token, status, table, str(uuid4()), file)


def answer_of(response):
    """Returns the parts of a response that must be the same when the request is repeated."""
    body = response.json()
    body.pop("now", None)
    return response.status_code, response.headers.get("location"), body
