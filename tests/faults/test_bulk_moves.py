"""This test kills a server while clients play many games at once through `POST /v1/moves`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.support.api import Api, ok, replay
from tests.support.server import LONG_DEADLINES, Server, patched_command, wait_for
from tests.support.sizes import sized

pytestmark = pytest.mark.process

CLIENTS = 3
# A request with this many games and moves takes several transactions.
GAMES_PER_CLIENT = 25
BATCH = 60


def move_at(version):
    """Returns the move that a game gets at this version. Each batch marks the same cells anew."""
    batch, cell = divmod(version, BATCH)
    return ("flag", "question", "unflag")[batch % 3], *divmod(cell, 30)


def play_until_cut_off(url, versions, game_ids):
    """Plays batches in these games, and keeps the version of each confirmed one in `versions`."""
    with Api(url) as api, suppress(httpx.TransportError):
        while True:
            batches = [
                (each, [move_at(versions[each] + n) for n in range(BATCH)], versions[each])
                for each in game_ids
            ]
            for item in ok(api.bulk(*batches))["items"]:
                assert (item["applied"], item["error"]) == (BATCH, None)
                versions[item["id"]] = item["game"]["version"]


def kill_under_load(server, versions):
    goal, ids = sum(versions.values()) + 2 * BATCH * len(versions), list(versions)
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [
            threads.submit(play_until_cut_off, server.url, versions, ids[n::CLIENTS])
            for n in range(CLIENTS)
        ]
        try:
            wait_for(lambda: sum(versions.values()) >= goal or any(c.done() for c in clients), 60)
        finally:
            server.kill()
    for client in clients:
        client.result()
    assert sum(versions.values()) >= goal


@pytest.mark.both_databases
def test_after_kill_9_no_confirmed_move_is_missing_and_no_batch_is_half_saved(database_url):
    command = patched_command(LONG_DEADLINES)
    with Server(database_url, command=command) as server:
        games = [server.api.game(preset="expert") for _ in range(CLIENTS * GAMES_PER_CLIENT)]
        versions = dict.fromkeys((game.id for game in games), 0)
        kill_under_load(server, versions)
    for kills_left in reversed(range(sized(1, full=2))):
        with Server(database_url, command=command) as server:
            for game in games:
                game.api = server.api
                state, log = game.read(), game.log()
                # A client has at most one unconfirmed batch in each game.
                assert state["version"] - versions[game.id] in (0, BATCH)
                logged = [(entry["action"], entry["row"], entry["col"]) for entry in log]
                assert logged == [move_at(version) for version in range(state["version"])]
                assert replay(log, 16, 30) == state["board"]
                versions[game.id] = state["version"]
            if kills_left:
                kill_under_load(server, versions)
