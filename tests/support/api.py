"""This module has an HTTP client for the service, with the shortcuts that most tests need."""

import json
from contextlib import contextmanager

import httpx

ADMIN_KEY = "the-admin-key-of-the-tests-0123456789"


def bearer(token):
    return {} if token is None else {"Authorization": f"Bearer {token}"}


def ok(response, status=200):
    assert response.status_code == status, response.text
    assert ("content-type" in response.headers) == bool(response.content)
    return response.json() if response.content else None


def refused(response, status, code):
    """Checks that the response is a complete error reply with this status and code.

    Returns the reply's body.
    """
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["x-request-id"]
    problem = response.json()
    assert (problem["type"], problem["status"], problem["code"]) == ("about:blank", status, code)
    assert problem["title"]
    assert problem["detail"]
    assert ("errors" in problem) == (code == "invalid_request")
    assert ("retry-after" in response.headers) == (status in (429, 503))
    return problem


def invalid(response):
    """Returns the pointer and the code of each error in an `invalid_request` reply."""
    errors = refused(response, 422, "invalid_request")["errors"]
    return [(error["pointer"], error["code"]) for error in errors]


def listed(moves):
    return [{"action": action, "row": row, "col": col} for action, row, col in moves]


def events_of(response):
    """Yields the name and the data of each server-sent event, until the stream closes."""
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line[7:]
        elif line.startswith("data: "):
            yield name, json.loads(line[6:])


class Api(httpx.Client):
    def __init__(self, url):
        unlimited = httpx.Limits(max_connections=None)
        # The tests use plain HTTP, so `verify=False` saves the time of loading certificates.
        super().__init__(base_url=url, timeout=30, limits=unlimited, trust_env=False, verify=False)

    def game(self, layout=None, token=None, **fields):
        """Creates a game. In `layout`, a `/` separates the rows and a `1` is a mine."""
        if layout:
            fields["layout"] = layout.split("/")
        created = ok(self.post("/v1/games", json=fields, headers=bearer(token)), 201)
        return RemoteGame(self, created, token)

    def challenge(self, token, **fields):
        created = ok(self.post("/v1/challenges", json=fields, headers=bearer(token)), 201)
        return RemoteChallenge(self, created, token)

    def tournament(self, token, **fields):
        created = ok(self.post("/v1/tournaments", json=fields, headers=bearer(token)), 201)
        return RemoteTournament(self, created, token)

    def bulk(self, *batches, token=None):
        """Posts to `/v1/moves`. Each batch is a game's id, its moves and optionally a version."""
        games = [
            {"id": game_id, "moves": listed(moves), "expected_version": next(iter(version), None)}
            for game_id, moves, *version in batches
        ]
        return self.post("/v1/moves", json={"games": games}, headers=bearer(token))

    def puzzle(self, token=None, **fields):
        created = ok(self.post("/v1/puzzles", json=fields, headers=bearer(token)), 201)
        return RemotePuzzle(self, created, token)

    def daily(self, preset="beginner", **query):
        return RemoteChallenge(self, self.read(f"/v1/challenges/daily/{preset}", **query))

    def queue(self, token, **fields):
        return ok(self.post("/v1/queue", json=fields, headers=bearer(token)))

    def match(self, *tokens, **fields):
        """Queues each player in turn, and returns the match that the last player must find."""
        challenge_id = [self.queue(token, **fields) for token in tokens][-1]["challenge_id"]
        return RemoteChallenge(self, self.read(f"/v1/challenges/{challenge_id}"))

    def player(self, **fields):
        return ok(self.post("/v1/players", json=fields), 201)

    def admin(self, method, path, **body):
        return self.request(
            method, f"/v1/admin{path}", json=body or None, headers=bearer(ADMIN_KEY)
        )

    def moderate(self, player, **changes):
        return ok(self.admin("PATCH", f"/players/{player['id']}", **changes))

    def change(self, player, **changes):
        return ok(self.patch("/v1/players/me", json=changes, headers=bearer(player["token"])))

    def read(self, path, token=None, **query):
        return ok(self.get(path, params=query, headers=bearer(token)))

    @contextmanager
    def events(self, *game_ids, challenge=()):
        ids = {"game": game_ids, "challenge": challenge}
        with self.stream("GET", "/v1/events", params=ids) as response:
            assert response.status_code == 200
            yield events_of(response)

    def all_pages(self, path, token=None, **query):
        page = self.read(path, token, **query)
        items = page["items"]
        while page["next_cursor"]:
            page = self.read(path, token, **query, cursor=page["next_cursor"])
            items += page["items"]
        return items


class RemoteGame:
    def __init__(self, api, created, token=None):
        self.api = api
        self.created = created
        self.token = token
        self.id = created["id"]
        self.path = f"/v1/games/{self.id}"

    def send(self, action, *cell, **fields):
        """Posts an action and returns the raw response, as in `send("flag", 0, 1)`."""
        body = dict(zip(("row", "col"), cell, strict=False)) | fields
        return self.api.post(f"{self.path}/{action}", json=body, headers=bearer(self.token))

    def do(self, action, *cell, **fields):
        return ok(self.send(action, *cell, **fields))

    def batch(self, *moves, **fields):
        return self.send("moves", moves=listed(moves), **fields)

    def read(self):
        return self.api.read(self.path)

    def log(self):
        return self.api.all_pages(f"{self.path}/moves", limit=1000)

    def delete(self):
        return self.api.delete(self.path, headers=bearer(self.token))

    def played_by(self, token, api=None):
        return RemoteGame(api or self.api, self.created, token)

    def invite(self):
        return ok(self.send("invitation"), 201)["code"]

    def join(self, code):
        return self.send("members", code=code)

    def remove(self, player_id):
        return self.api.delete(f"{self.path}/members/{player_id}", headers=bearer(self.token))

    def win_by_logic(self):
        """Wins a no-guess game. It analyses copies of the board, so that the game stays ranked."""
        game = self.do("reveal", **self.created["start"])
        while game["status"] == "playing":
            position = {"board": game["board"], "mines": game["mines"]}
            safe = ok(self.api.post("/v1/analysis", json=position))["safe"]
            assert safe
            for cell in safe:
                if game["status"] == "playing":
                    game = self.do("reveal", **cell)
        return game

    @contextmanager
    def events(self, api=None, **headers):
        """Opens the game's event stream, and yields an iterator over the states that it sends."""
        with (api or self.api).stream("GET", f"{self.path}/events", headers=headers) as response:
            assert response.status_code == 200
            yield (game for _, game in events_of(response))


class RemoteChallenge:
    def __init__(self, api, created, host_token=None):
        self.api = api
        self.created = created
        self.host_token = host_token
        self.id = created["id"]
        self.path = f"/v1/challenges/{self.id}"

    def through(self, api):
        return RemoteChallenge(api, self.created, self.host_token)

    def send(self, tail, token, **fields):
        return self.api.post(f"{self.path}/{tail}", json=fields, headers=bearer(token))

    def enter(self, token, **fields):
        return RemoteGame(self.api, ok(self.send("games", token, **fields), 201), token)

    def game_of(self, token):
        return RemoteGame(self.api, ok(self.send("games", token)), token)

    def start(self, countdown_s=0):
        return ok(self.send("start", self.host_token, countdown_s=countdown_s))

    def read(self, token=None):
        return self.api.read(self.path, token)

    def standings(self, token=None, **query):
        return self.api.read(f"{self.path}/standings", token, **query)

    def table(self, *fields, **query):
        return [tuple(map(item.get, fields)) for item in self.standings(**query)["items"]]


class RemoteTournament:
    def __init__(self, api, created, host_token):
        self.api = api
        self.created = created
        self.host_token = host_token
        self.id = created["id"]
        self.path = f"/v1/tournaments/{self.id}"

    def through(self, api):
        return RemoteTournament(api, self.created, self.host_token)

    def send(self, tail, token, **fields):
        return self.api.post(f"{self.path}/{tail}", json=fields, headers=bearer(token))

    def enter(self, token, **fields):
        return ok(self.send("entrants", token, **fields))

    def deal(self, token, count=1, **fields):
        dealt = ok(self.send("games", token, count=count, **fields))
        return [RemoteGame(self.api, game, token) for game in dealt["items"]]

    def close(self):
        return ok(self.send("close", self.host_token))

    def read(self):
        return self.api.read(self.path)

    def standings(self, token=None, **query):
        return self.api.read(f"{self.path}/standings", token, **query)

    def table(self, *fields):
        items = self.api.all_pages(f"{self.path}/standings", limit=100)
        return [tuple(map(item.get, fields)) for item in items]


class RemotePuzzle:
    def __init__(self, api, created, token=None):
        self.api = api
        self.created = created
        self.token = token
        self.id = created["id"]
        self.path = f"/v1/puzzles/{self.id}"

    def send(self, row, col):
        body = {"row": row, "col": col}
        return self.api.post(f"{self.path}/answer", json=body, headers=bearer(self.token))

    def ask(self, route):
        """Returns the reply of the `analysis` or `hint` route for the puzzle's board."""
        position = {name: self.created[name] for name in ("board", "mines")}
        return ok(self.api.post(f"/v1/{route}", json=position))

    def solve(self):
        hint = self.ask("hint")
        return ok(self.send(hint["row"], hint["col"]))

    def fail(self):
        """Answers the puzzle wrongly, with the cell that is most likely to be a mine."""
        odds = self.ask("analysis")["probabilities"]
        cells = [(row, col) for row, line in enumerate(odds) for col in range(len(line))]
        return ok(self.send(*max(cells, key=lambda cell: odds[cell[0]][cell[1]] or 0)))

    def read(self):
        return self.api.read(self.path)


def replay(log, rows, cols):
    board = [["*"] * cols for _ in range(rows)]
    for entry in log:
        for change in entry["changed"]:
            board[change["row"]][change["col"]] = change["symbol"]
    return ["".join(row) for row in board]
