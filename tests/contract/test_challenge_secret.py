"""These tests check that a challenge's mines stay secret until it closes.

Twin challenges have the same open cells but different mines. Someone who tries every operation on
every id that they are given must not be able to tell the twins apart.
"""

import itertools
import json
import logging
import re

import pytest

from service.engine.layout import Layout
from service.engine.mine_placement import place_mines
from service.runtime.logs import configure_logging, flush_logs
from tests.contract.tour import SAME_PUZZLES, first_example
from tests.support.api import bearer, ok
from tests.support.server import wait_for
from tests.support.sizes import sized

# These twins also differ in their 3BV. `start` opens the middle of the board, and the spec's
# examples click on the left.
TRIAL_TWINS = [["001000100"] * row + ["001000101"] + ["001000100"] * (4 - row) for row in (2, 4)]
SIZE = {"rows": 5, "cols": 9, "mines": 11}
# These twins differ behind the wall of mines at the bottom right.
MATCH_TWINS = [
    ["011000000", "110000000", *["0" * 9] * 5, "000000111", f"1000001{end}"] for end in ("01", "10")
]
ID = re.compile(r"id_[0-9]{19}")
VARYING = re.compile(r'"(request_id|ms|timestamp)": ?[^,}]+')
# The first two operations would revoke the caller's token, and the metrics contain timings.
# Closing a new tournament would start a job, which changes the public list at a moment that varies.
SKIPPED = {"deleteMe", "revokeToken", "getMetrics", "createTournament"}


class World:
    """A world is a new server with one of the twins.

    In every world, the same requests give the same ids and times, and the same unrelated boards.
    """

    def __init__(self, start_api, url, monkeypatch, kind, number, **settings):
        twin = {"trial": TRIAL_TWINS, "match": MATCH_TWINS}[kind][number]
        layout = Layout.of(twin)

        async def lay_board(_pool, options):
            is_twin = (options.grid, options.mines) == (layout.grid, layout.mines.bit_count())
            return layout if is_twin else place_mines(options, options.start, b"")

        self.now, numbers = 1_800_000_000_000, itertools.count()
        for name, stand_in in {
            "features.challenges.service.lay_board": lay_board,
            "features.matchmaking.boards.lay_board": lay_board,
            "engine.moves.place_mines": lambda options, cell, _: place_mines(options, cell, b""),
            "features.puzzles.service.secrets": SAME_PUZZLES,
            "runtime.ids.new_id": lambda: f"id_{next(numbers):019}",
            "runtime.clock.now_ms": lambda: self.now,
            "features.players.tokens.new_token": lambda _attempt: f"mst_{next(numbers)}",
        }.items():
            monkeypatch.setattr(f"service.{name}", stand_in)
        self.api = api = start_api(url, rate_limits=False, **settings)
        names = ("champion", "entrant", "rival", "stranger")
        self.tokens = {name: api.player(name=name, public=True)["token"] for name in names}
        if kind == "trial":
            trial = api.challenge(self.tokens["entrant"], **SIZE, duration_s=60)
            self.challenges = [trial]
            self.games = {name: trial.enter(self.tokens[name]) for name in names[:3]}
        else:
            # Each match has an opponent who never plays, which keeps the match open.
            self.challenges = [api.match(api.player()["token"], self.tokens[n]) for n in names[:3]]
            self.games = {
                name: match.game_of(self.tokens[name])
                for name, match in zip(names, self.challenges, strict=False)
            }
            self.now += 5_000
        for game in self.games.values():
            game.do("reveal", **game.created["start"])
        self.now += 1_000
        self.games["rival"].do("reveal", 0, 2)
        # The champion wins, so the champion's board shows every mine.
        safe = [(r, c) for r in range(len(twin)) for c in range(9) if twin[r][c] == "0"]
        won = self.games["champion"].batch(*(("reveal", *cell) for cell in safe))
        assert ok(won)["status"] == "won"
        self.operations = [
            (method, path, operation)
            for path, methods in api.read("/openapi.json")["paths"].items()
            for method, operation in methods.items()
            if operation["operationId"] not in SKIPPED
            # Resigning would close a match.
            if (kind, operation["operationId"]) != ("match", "resign")
        ]

    def close(self):
        """Lets the challenges close, and waits until a job has listed their games."""
        self.now += 600_000
        wait_for(lambda: self.games["rival"].id in self.api.get("/v1/games").text)
        if self.challenges[0].created["kind"] == "match":
            wait_for(
                lambda: all(each.table("rating_change")[0] != (None,) for each in self.challenges)
            )

    def walk(self, name, methods):
        """Returns all replies that a player gets by following every id from the challenges' ids."""
        token, heard = self.tokens[name], []
        known = {"games": [], "challenges": [], "players": [], "puzzles": [], "tournaments": []}
        known["challenges"] += [each.id for each in self.challenges]
        for method, path, operation in [each for each in self.operations if each[0] in methods] * 2:
            kind = path.removeprefix("/v1/").removeprefix("admin/").partition("/")[0]
            for each in list(known[kind]) if "{id}" in path else [None]:
                url = path.format(id=each, preset="beginner", record_id="1-a", player_id="nobody")
                body, params = first_example(operation), None
                if path == "/v1/events":
                    params = {"game": known["games"], "challenge": known["challenges"]}
                if path == "/v1/moves":
                    body = {"games": [body["games"][0] | {"id": game} for game in known["games"]]}
                heard.append(self.ask(method, url, token, body, params))
                self.sort_ids(heard[-1], known)
        for each in known["games"]:
            for path in ("/v1/games", "/v1/puzzles"):
                heard.append(self.ask("post", path, token, {"from_game": each}))
        for each in known["challenges"]:
            heard.append(self.ask("post", "/v1/games", token, {"from_challenge": each}))
        return heard

    def sort_ids(self, text, known):
        for each in ID.findall(text):
            if not any(each in ids for ids in known.values()):
                for kind, ids in known.items():
                    if self.api.get(f"/v1/{kind}/{each}").is_success:
                        ids.append(each)

    def ask(self, method, url, token, body, params=None):
        # The rival asks for Chinese, so that translated replies are compared too.
        sent = bearer(token) | {"Accept-Language": "zh" if token == self.tokens["rival"] else "en"}
        with self.api.stream(method, url, json=body, params=params, headers=sent) as reply:
            headers = dict(reply.headers)
            del headers["date"], headers["x-request-id"]
            if "event-stream" in headers.get("content-type", ""):
                count = sum(map(len, params.values())) if params else 1
                content = "".join(itertools.islice(reply.iter_lines(), 3 * count))
            else:
                content = reply.read().decode("latin-1")
        return f"{method} {url} {reply.status_code} {headers} {content}"


@pytest.fixture(params=["trial", pytest.param("match", marks=pytest.mark.full_only)])
def worlds(request, start_api, tmp_path, monkeypatch):
    configure_logging(logging.INFO)
    yield lambda **settings: (
        World(
            start_api,
            f"sqlite:///{tmp_path}/{number}.db",
            monkeypatch,
            request.param,
            number,
            **settings,
        )
        for number in range(2)
    )
    configure_logging(logging.WARNING)


def test_nothing_differs_before_the_close_and_the_mines_show_after_it(worlds, capfd):
    before, logs, after = [], [], []
    for world in worlds():
        flush_logs()
        capfd.readouterr()
        names = sized(["rival"], full=["stranger", "rival", "entrant"])
        before.append([world.walk(name, ("get", "post", "patch")) for name in names])
        flush_logs()
        lines = capfd.readouterr().err.splitlines()
        # Streams are left out, because each is logged whenever the server notices its close.
        logs.append([VARYING.sub("", line) for line in lines if "events" not in line])
        assert world.games["champion"].id not in json.dumps(before)
        world.close()
        after.append([world.games["rival"].read(), world.walk("stranger", ("get",))])
        assert world.games["champion"].id in json.dumps(after)
    for first, second in zip(*before, strict=True):
        assert len(first) > 100
        assert first == second
    assert len(logs[0]) > 100 * len(names)
    assert logs[0] == logs[1]
    for first, second in zip(*after, strict=True):
        assert first != second


@pytest.mark.full_only
def test_a_server_that_hides_mines_hides_them_after_the_close_too(worlds):
    heard = []
    for world in worlds(show_mines=False):
        world.api.change({"token": world.tokens["champion"]}, public=False)
        world.close()
        heard.append(world.walk("rival", ("get", "delete")))
    assert heard[0] == heard[1]


def test_a_stranger_who_knows_only_the_players_gets_no_open_challenges_id(worlds):
    world = next(worlds())
    api, open_ids = world.api, [each.id for each in world.challenges]
    players = [api.read("/v1/players/me", token)["id"] for token in world.tokens.values()]

    def heard():
        return "".join(
            world.ask(
                "get", path.format(id=each, preset="beginner"), world.tokens["stranger"], None
            )
            for method, path, _ in world.operations
            if method == "get" and "events" not in path and "{id}" in path
            for each in players
        )

    assert [each for each in open_ids if each in heard()] == []
    world.close()
    assert [each for each in open_ids if each in heard()] == open_ids
