"""Pairing and settling through two processes on one database."""

import time
from collections import Counter
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.support.api import bearer, ok
from tests.support.arena import BOARD, CLICKS, click
from tests.support.concurrency import at_once
from tests.support.server import Server, patched_command, wait_for
from tests.support.write_mix import count_deadlocks

pytestmark = pytest.mark.process

# A node's clock runs ahead by the number of ms in a file, so that a test can skip a wait.
_PATCH = """
import pathlib, service.features.matchmaking.service as queue, service.runtime.clock as clock
from service.engine.layout import Layout
async def lay_board(*_): return Layout.of({board})
if {known_board}: queue.lay_board = lay_board
real_ms = clock.now_ms
clock.now_ms = lambda: real_ms() + int(pathlib.Path({file!r}).readlink().name)
"""


class Site:
    def __init__(self, stack, database_url, folder, known_board):
        self._file, self._ahead_ms = folder / "ahead", 0
        self.skip(0)
        patch = _PATCH.format(board=BOARD, known_board=known_board, file=str(self._file))
        self.servers = [
            stack.enter_context(
                Server(database_url, command=patched_command(patch), rate_limits=False)
            )
            for _ in range(2)
        ]
        self.apis = [server.api for server in self.servers]

    def skip(self, ms):
        self._ahead_ms += ms
        (link := self._file.with_name("next")).symlink_to(str(self._ahead_ms))
        link.replace(self._file)

    def open_matches(self, count):
        """Each has `games` on different nodes, that are one click from the win."""
        matches = []
        for _ in range(count):
            tokens = [api.player()["token"] for api in self.apis]
            self.apis[0].queue(tokens[0])
            match = self.apis[1].match(tokens[1])
            match.games = [
                match.through(api).game_of(token)
                for api, token in zip(self.apis, tokens, strict=True)
            ]
            matches.append(match)
        self.skip(5_000)
        for match in matches:
            for game in match.games:
                click(game, len(CLICKS) - 1)
        return matches

    def expect_settled_once(self, match, changes):
        """Through the second node, which no test kills."""
        api = self.apis[1]
        wait_for(lambda: match.table("rating_change")[0] != (None,))
        assert sorted(change for (change,) in match.table("rating_change")) == changes
        for game in match.games:
            own = match.standings(game.token)["me"]
            [rating] = api.read("/v1/players/me/stats", game.token)["ratings"]
            assert (rating["rating"], rating["matches"]) == (1500 + own["rating_change"], 1)
            assert (own["rating_change"] > 0) == (match.read()["winner_id"] == own["player_id"])


@pytest.fixture
def start_site(database_url, tmp_path):
    with ExitStack() as stack:
        sites = []
        yield (
            lambda known_board=True: (
                sites.append(Site(stack, database_url, tmp_path, known_board)) or sites[0]
            )
        )
        assert [
            line for each in sites[0].servers for line in each.log() if "exception" in line
        ] == []
    if database_url.startswith("postgres"):
        assert count_deadlocks(database_url) == 0


def test_200_players_who_join_at_once_are_each_in_exactly_one_match(start_site):
    apis = start_site(known_board=False).apis
    players = [(api, api.player()["token"]) for api in apis * 100]

    def wait_for_match(player):
        api, token = player
        for _ in range(60):
            # The solver's processes are still starting, and may be busy.
            reply = api.post("/v1/queue", headers=bearer(token))
            if reply.status_code != 503 and (found := ok(reply)["challenge_id"]):
                return found
            time.sleep(1)
        pytest.fail("waited in vain")

    found = at_once(wait_for_match, players)
    assert Counter(Counter(found).values()) == {2: 100}
    for (api, token), match_id in zip(players, found, strict=True):
        [played] = api.read("/v1/players/me/challenges", token)["items"]
        assert (played["challenge"]["id"], played["challenge"]["entrants"]) == (match_id, 2)


def test_a_player_who_asks_both_nodes_at_once_gets_one_match(start_site):
    apis = start_site().apis
    tokens = [apis[0].player()["token"] for _ in range(20)]
    at_once(lambda each: each[0].queue(each[1]), [(a, token) for token in tokens for a in apis * 2])
    histories = [apis[0].read("/v1/players/me/challenges", token)["items"] for token in tokens]
    assert [len(items) for items in histories] == [1] * 20


def test_two_who_finish_together_change_the_ratings_once(start_site):
    site = start_site()
    matches = site.open_matches(15)
    at_once(
        lambda game: game.do("reveal", *CLICKS[-1]), [g for each in matches for g in each.games]
    )
    for match in matches:
        site.expect_settled_once(match, [-106, 106])
        assert match.table("rank", "unranked_reason") == [(1, None), (None, "late")]
        rematches = at_once(
            lambda game, path=match.path: game.api.post(
                f"{path}/rematch", headers=bearer(game.token)
            ),
            match.games,
        )
        assert sorted(reply.status_code for reply in rematches) == [200, 201]
        assert {reply.json()["id"] for reply in rematches} == {match.read()["next_id"]}


def test_the_clock_changes_them_once_while_both_nodes_and_late_moves_try(start_site):
    site = start_site()
    matches = site.open_matches(15)
    site.skip(600_000)
    at_once(lambda game: game.do("reveal", *CLICKS[-1]), [g for m in matches[:8] for g in m.games])
    for match in matches:
        site.expect_settled_once(match, [0, 0])


def test_a_node_that_is_killed_amid_the_wins_changes_them_once(start_site):
    site = start_site()
    matches = site.open_matches(30)

    def finish_or_kill(match):
        with suppress(httpx.TransportError):
            match.games[0].do("reveal", *CLICKS[-1])
            # At the first reply, while the other wins are anywhere between the socket and the disk.
            site.servers[0].process.kill()
            return True
        return False

    confirmed = at_once(finish_or_kill, matches)
    site.servers[0].kill()
    site.skip(600_000)
    for match, is_confirmed in zip(matches, confirmed, strict=True):
        wait_for(lambda match=match: match.table("rating_change")[0] != (None,))
        is_won = match.games[0].played_by(None, site.apis[1]).read()["status"] == "won"
        assert is_won or not is_confirmed
        site.expect_settled_once(match, [-106, 106] if is_won else [0, 0])
