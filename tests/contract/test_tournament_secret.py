"""These tests check that a tournament's boards and invitation codes stay secret.

Twin tournaments have the same visible play but different mines. Someone who tries every operation
on every id that they are given must not be able to tell the twins apart before the close.
"""

import itertools
import logging
import re
from uuid import uuid4

import pytest

from service.db.tables import metadata
from service.engine.layout import Layout
from service.engine.mine_placement import place_mines
from service.runtime.logs import configure_logging, flush_logs
from tests.contract.tour import SAME_PUZZLES, first_example
from tests.support.api import RemoteTournament, bearer, ok
from tests.support.server import wait_for
from tests.support.sizes import sized
from tests.support.sql import query

# These twins differ in their last column, and so in their 3BV. `start` opens the middle of the
# board, and the spec's examples click on the left.
TWINS = [["001000100"] * row + ["001000101"] + ["001000100"] * (4 - row) for row in (2, 4)]
OPTIONS = {"rows": 5, "cols": 9, "mines": 11, "first_click": "opening", "same_boards": True}
NAMES = ("champion", "loser", "host", "stranger")
KINDS = ("tournaments", "players", "games", "challenges", "puzzles")
ID = re.compile(r"id_[0-9]{19}")
VARYING = re.compile(r'"(request_id|ms|timestamp)": ?[^,}]+')
# The first two operations would revoke the caller's token, and the metrics contain timings.
SKIPPED = {"deleteMe", "revokeToken", "getMetrics"}


class World:
    """A world is a new server, with a tournament whose boards are all one of the twins.

    In every world, the same requests give the same ids and times, and the same unrelated boards.
    """

    def __init__(self, api, monkeypatch, twin, *, no_guess):
        self.api, self.now = api, 1_800_000_000_000
        self._fix_chance_and_time(monkeypatch, Layout.of(twin))
        self.players = {
            name: api.player(name=name, public=True, bot=name == "champion") for name in NAMES
        }
        self.tokens = {name: player["token"] for name, player in self.players.items()}
        self.tournament = api.tournament(
            self.tokens["host"], **OPTIONS, no_guess=no_guess, seats=3, bots=True, duration_s=60
        )
        self.games = {}
        for name, code in zip(NAMES, self.tournament.created["invitations"], strict=False):
            self.tournament.enter(self.tokens[name], code=code)
            self.games[name] = self.tournament.deal(self.tokens[name], 2)
            self.games[name][0].do("reveal", 2, 4)
        self.now += 1_000
        self.lost, self.won = self.games["loser"][0], self.games["champion"][0]
        assert self.lost.do("reveal", 0, 2)["status"] == "lost"
        # The champion's board shows every mine, so only the champion can tell the twins apart.
        safe = [("reveal", r, c) for r in range(5) for c in range(9) if twin[r][c] == "0"]
        assert ok(self.won.batch(*safe))["status"] == "won"

    def _fix_chance_and_time(self, monkeypatch, layout):
        numbers = itertools.count()

        def place(options, cell, _key=None):
            return layout if options.grid == layout.grid else place_mines(options, cell, b"")

        async def lay_board(_pool, options):
            return place(options, options.start)

        for name in ("tournaments.dealing", "tournaments.service", "challenges.service"):
            monkeypatch.setattr(f"service.features.{name}.lay_board", lay_board)
        for name, stand_in in {
            "engine.moves.place_mines": place,
            "features.matchmaking.boards.lay_board": lay_board,
            "features.players.tokens.new_token": lambda _attempt: f"mst_{next(numbers)}",
            "features.puzzles.service.secrets": SAME_PUZZLES,
            "runtime.clock.now_ms": lambda: self.now,
            "runtime.ids.new_id": lambda: f"id_{next(numbers):019}",
        }.items():
            monkeypatch.setattr(f"service.{name}", stand_in)

    def close(self):
        self.tournament.close()
        wait_for(lambda: self.lost.id in self.api.get("/v1/games").text)

    def walk(self, name, methods):
        """Returns all replies that a player gets by following every id from the tournament's."""
        known = {kind: [] for kind in KINDS} | {"tournaments": [self.tournament.id]}
        seen, heard = {self.tournament.id}, []
        for request in self._requests(known, methods):
            heard.append(self._ask(name, *request))
            for new in sorted(set(ID.findall(heard[-1])) - seen):
                seen.add(new)
                for kind in KINDS:
                    if self.api.get(f"/v1/{kind}/{new}").is_success:
                        known[kind].append(new)
                        break
        return heard

    def _requests(self, known, methods):
        """Yields a method, a URL and a body for each operation, with each id known by then."""
        # The tournaments' routes come first, because their replies give the other ids. Resigning
        # comes last, so that the other routes meet games that are still going on.
        paths = self.api.read("/openapi.json")["paths"]
        for path in sorted(paths, key=lambda path: ("resign" in path, "tournaments/" not in path)):
            kind = path.removeprefix("/v1/").removeprefix("admin/").partition("/")[0]
            for method, operation in paths[path].items():
                if method not in methods or operation["operationId"] in SKIPPED:
                    continue
                for each in list(known[kind]) if "{id}" in path else [None]:
                    url = path.format(id=each, preset="beginner", record_id="1-a", player_id="x")
                    if (url, method) != (f"{self.tournament.path}/close", "post"):
                        yield method, url, first_example(operation)
        for each in list(known["players"]):
            yield "get", f"{self.tournament.path}/games?player_id={each}", None
        for each in list(known["games"]):
            yield "get", f"/v1/events?game={each}", None
            yield "get", f"/v1/games/{each}/review", None
            if "post" in methods:
                yield "post", "/v1/games", {"from_game": each}
                yield "post", "/v1/puzzles", {"from_game": each}
        if "post" in methods:
            moves = [{"action": "reveal", "row": 2, "col": col} for col in (4, 0, 2)]
            yield (
                "post",
                "/v1/moves",
                {"games": [{"id": id_, "moves": moves} for id_ in known["games"]]},
            )

    def _ask(self, name, method, url, body):
        # The loser asks for Chinese, so that translated replies are compared too.
        sent = bearer(self.tokens[name]) | {"Accept-Language": "zh" if name == "loser" else "en"}
        with self.api.stream(method, url, json=body, headers=sent) as reply:
            headers = [h for h in reply.headers.items() if h[0] not in ("date", "x-request-id")]
            if "event-stream" in reply.headers.get("content-type", ""):
                content = next(line for line in reply.iter_lines() if line.startswith("data:"))
            else:
                content = reply.read()
        return f"{method} {url} {reply.status_code} {headers} {content}"

    def others_ids_in(self, name, heard):
        """Returns the ids of other players' games that occur in these replies."""
        theirs = {game.id for owner in self.games.keys() - {name} for game in self.games[owner]}
        return theirs & set(ID.findall("".join(heard)))


@pytest.fixture
def read_log(capfd):
    """Yields a function that returns what the servers have logged since its last call."""

    def read():
        flush_logs()
        return capfd.readouterr().err

    configure_logging(logging.INFO)
    yield read
    configure_logging(logging.WARNING)


@pytest.fixture
def worlds(start_api, tmp_path, monkeypatch):
    def each_world(*, no_guess=False, **settings):
        for number, twin in enumerate(TWINS):
            api = start_api(f"sqlite:///{tmp_path}/{number}.db", rate_limits=False, **settings)
            yield World(api, monkeypatch, twin, no_guess=no_guess)

    return each_world


@pytest.mark.parametrize("no_guess", [False, pytest.param(True, marks=pytest.mark.full_only)])
def test_nothing_differs_before_the_close_and_the_mines_show_after_it(worlds, read_log, no_guess):
    names = ["loser"] if no_guess else sized(["host"], full=["stranger", "loser", "host"])
    before, logs, after = [], [], []
    for world in worlds(no_guess=no_guess):
        read_log()
        before.append([world.walk(name, ("get", "post")) for name in names])
        # Streams are left out, because each is logged whenever the server notices its close.
        logs.append([VARYING.sub("", ln) for ln in read_log().splitlines() if "events" not in ln])
        for name, heard in zip(names, before[-1], strict=True):
            assert len(heard) > 100
            assert world.others_ids_in(name, heard) == set()
        world.close()
        after.append(world.lost.read())
        assert world.won.id in world.api.get("/v1/games").text
        read_log()
    for first, second in zip(*before, strict=True):
        assert first == second
    assert len(logs[0]) > 100 * len(names)
    assert logs[0] == logs[1]
    assert after[0]["board"] != after[1]["board"]


@pytest.mark.full_only
def test_the_same_walk_finds_the_other_players_games_after_the_close(worlds):
    world = next(worlds())
    assert world.others_ids_in("champion", world.walk("champion", ("get",))) == set()
    world.close()
    assert len(world.others_ids_in("champion", world.walk("champion", ("get",)))) == 4


@pytest.mark.full_only
def test_a_server_that_hides_mines_hides_them_after_the_close_too(worlds):
    heard = []
    for world in worlds(show_mines=False):
        world.api.change(world.players["champion"], public=False)
        world.close()
        heard.append(world.walk("loser", ("get", "delete")))
    assert heard[0] == heard[1]


def test_no_invitation_code_reaches_a_log_an_export_or_the_database(club, read_log):
    api, host, ada, bob = club.api, club.join(), club.join(), club.join()
    # A repeat of this request gets the codes again, though they are not stored.
    headers = bearer(host) | {"Idempotency-Key": str(uuid4())}
    created = ok(api.post("/v1/tournaments", json={"seats": 4}, headers=headers), 201)
    tournament, codes = RemoteTournament(api, created, host), created["invitations"]
    tournament.enter(ada, code=codes[0])
    tournament.deal(ada)
    path = f"{tournament.path}/entrants"
    refusals = [
        tournament.send("entrants", bob, code=codes[0]),
        tournament.send("entrants", bob, code=[codes[1]]),
        tournament.send("entrants", bob, invitation=codes[2]),
        api.post(path, params={"code": codes[3]}, headers=bearer(bob)),
        tournament.send("entrants", codes[3]),
    ]
    assert all(reply.is_client_error for reply in refusals)
    reads = ["/v1/players/me/export", "/v1/players/me/tournaments", tournament.path]
    replies = [api.get(path, headers=bearer(token)) for path in reads for token in (host, ada)]
    assert all(tournament.id in reply.text for reply in replies)
    last, log = replies[-1].headers["x-request-id"], []
    wait_for(lambda: log.append(read_log()) or last in "".join(log))
    rows = [query(api.database_url, f"SELECT * FROM {table}") for table in metadata.tables]
    everything = str([log, rows, [reply.text for reply in replies + refusals]])
    assert [code for code in codes if code.removeprefix("msi_") in everything] == []
