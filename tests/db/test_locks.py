"""These tests check that writes on PostgreSQL cannot deadlock.

The rival is a database session that acts as another node in the middle of a write.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, contextmanager

import psycopg
import pytest

from service.db.database import Database
from service.db.migrate import migrate
from service.db.urls import parse_url
from service.features.players import repository as players
from service.features.players.repository import PlayerRow
from tests.support.api import bearer, ok, refused
from tests.support.club import Club
from tests.support.server import Server, wait_for
from tests.support.sizes import sized
from tests.support.write_mix import count_deadlocks, run_mix


class Rival:
    def __init__(self, connection):
        self.connection = connection

    def lock(self, table, row_id, wait="NOWAIT"):
        query = f"SELECT 1 FROM {table} WHERE id = %s FOR NO KEY UPDATE {wait}"
        assert self.connection.execute(query, [row_id]).fetchall() == [(1,)]

    def wait_until_it_blocks_somebody(self):
        blocked = "SELECT 1 FROM pg_locks WHERE NOT granted"
        blocked += " AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"
        blocked += " AND waitstart < clock_timestamp() - interval '50 ms'"
        wait_for(lambda: self.connection.execute(blocked).fetchall())


@contextmanager
def rival_on(url):
    """Yields a rival session, whose locks are released at the end of the block."""
    with psycopg.connect(url) as connection:
        yield Rival(connection)


@pytest.fixture
def club(postgres, start_api, monkeypatch):
    return Club(start_api(postgres.new_database()), monkeypatch)


@pytest.mark.process
def test_a_mix_of_every_write_on_two_nodes_meets_no_deadlock(postgres):
    required = {"enter", "finish", "rename", "ban", "void", "delete", "queue", "bulk"}
    required |= {"enter tournament", "deal", "finish board", "delete board", "close"}
    statuses, deadlocks, complaints = run_mix(postgres.new_database(), sized(2, full=5), required)
    assert (deadlocks, complaints) == (0, [])
    assert max(status for _, status in statuses) < 500
    assert {name for name, status in statuses if status < 300} >= required


@pytest.mark.anyio
async def test_a_batch_never_waits_while_it_holds_the_locks_of_another_operation(
    postgres, monkeypatch
):
    monkeypatch.setattr("service.db.operations.BATCH_BUDGET_S", 600)
    url = postgres.new_database()
    migrate(parse_url(url))
    async with aclosing(Database(url)) as database:
        for name in "ab":
            await database.write(lambda c, id_=name: players.add(c, PlayerRow(id_, None, False, 0)))
        with rival_on(url) as rival:
            rival.lock("players", "b")
            first, second = (
                asyncio.ensure_future(database.write(lambda c, id_=name: players.lock(c, [id_])))
                for name in "ab"
            )
            await asyncio.to_thread(rival.wait_until_it_blocks_somebody)
            rival.lock("players", "a")
            assert list(await first) == ["a"]
        assert list(await second) == ["b"]


@pytest.mark.parametrize("write", ["void", "go private", "ban", "delete"])
def test_a_write_that_waits_for_a_game_does_not_hold_its_player(club, write):
    api, player = club.api, club.api.player(name="winner", public=True)
    game = club.win(player["token"], 500)
    [win] = api.read("/v1/leaderboards/beginner")["items"]
    send = {
        "void": lambda: ok(api.admin("DELETE", f"/records/{win['record_id']}"), 204),
        "go private": lambda: api.change(player, public=False),
        "ban": lambda: api.moderate(player, banned=True, bot=True),
        "delete": lambda: ok(api.admin("DELETE", f"/players/{player['id']}"), 204),
    }[write]
    with ThreadPoolExecutor(1) as client, rival_on(api.database_url) as rival:
        rival.lock("games", game.id)
        sent = client.submit(send)
        rival.wait_until_it_blocks_somebody()
        rival.lock("players", player["id"])
    sent.result()


def test_a_player_becomes_a_bot_while_another_node_holds_their_game(club):
    api, player = club.api, club.api.player(name="winner")
    game = club.start(player["token"])
    with rival_on(api.database_url) as rival:
        rival.lock("games", game.id)
        api.moderate(player, bot=True)
    club.now += 500
    assert ok(game.batch(("reveal", 0, 8)))["ranked"]
    assert club.top(bots=True) == [("winner", 500)]


def test_a_swap_of_names_is_refused_without_waiting(club):
    api = club.api
    first, second = api.player(name="x"), api.player(name="y")
    with rival_on(api.database_url) as rival:
        renaming = "UPDATE players SET folded_name = 'z' WHERE id = %s"
        rival.connection.execute(renaming, [second["id"]])
        reply = api.patch("/v1/players/me", json={"name": "y"}, headers=bearer(first["token"]))
        refused(reply, 409, "name_taken")


@pytest.mark.process
def test_a_deadlock_with_another_program_is_logged_counted_and_tried_again(postgres):
    url = postgres.new_database()
    with Server(f"{url}?options=-cdeadlock_timeout%3D2s") as server:
        player = server.api.player()
        game = server.api.game(token=player["token"], preset="expert")
        game.do("reveal", 0, 0)
        with ThreadPoolExecutor(1) as client, rival_on(url) as rival:
            # PostgreSQL aborts the session that looks for a deadlock first, so the rival looks
            # late.
            rival.connection.execute("SET deadlock_timeout = '30s'")
            rival.lock("players", player["id"])
            resigning = client.submit(game.do, "resign")
            rival.wait_until_it_blocks_somebody()
            rival.lock("games", game.id, wait="")
        assert resigning.result()["status"] == "resigned"
        assert [line["event"] for line in server.log()].count("database_deadlock") == 1
        assert "minesweeper_deadlocks_total 1.0" in server.api.get("/metrics").text
    assert count_deadlocks(url) == 1


def test_a_rename_does_not_wait_for_a_rating_that_a_settling_holds(postgres, start_api):
    url = postgres.new_database()
    api = start_api(url)
    guest = api.player()
    api.match(guest["token"], api.player()["token"])
    with ThreadPoolExecutor(1) as thread, rival_on(url) as rival:
        rival.connection.execute("SELECT 1 FROM ratings FOR NO KEY UPDATE")
        renaming = thread.submit(api.change, guest, name="Ada")
        rival.wait_until_it_blocks_somebody()
        # The check of an entrant's foreign key takes this same lock.
        rival.connection.execute("SELECT 1 FROM players FOR KEY SHARE NOWAIT")
    assert renaming.result()["name"] == "Ada"


@pytest.mark.full_only
def test_a_bulk_request_locks_its_tournaments_in_the_order_of_their_ids(club):
    api, token, game_of = club.api, club.join(bot=True), {}
    for tournament in [api.tournament(token, bots=True) for _ in range(5)]:
        tournament.enter(token)
        [game_of[tournament.id]] = tournament.deal(token)
    with ThreadPoolExecutor(1) as client, rival_on(api.database_url) as rival:
        ids = [id_ for (id_,) in rival.connection.execute("SELECT id FROM tournaments ORDER BY id")]
        rival.lock("tournaments", ids[0])
        batches = [(game_of[id_].id, [("reveal", 0, 0), ("reveal", 0, 8)]) for id_ in ids[::-1]]
        sent = client.submit(api.bulk, *batches, token=token)
        rival.wait_until_it_blocks_somebody()
        for later in ids[1:]:
            rival.lock("tournaments", later)
    assert [each["game"]["status"] for each in ok(sent.result())["items"]] == ["won"] * 5


@pytest.mark.full_only
@pytest.mark.parametrize("write", ["win", "deal"])
def test_a_write_that_waits_for_a_tournaments_close_does_not_count(club, write):
    token = club.join()
    tournament = club.api.tournament(token)
    tournament.enter(token)
    [game] = tournament.deal(token)
    game.do("reveal", 0, 0)
    send = {
        "win": lambda: game.do("reveal", 0, 8),
        "deal": lambda: refused(tournament.send("games", token, count=2), 409, "tournament_closed"),
    }[write]
    with ThreadPoolExecutor(1) as client, rival_on(club.api.database_url) as rival:
        rival.connection.execute("UPDATE tournaments SET closed_early = true")
        sent = client.submit(send)
        rival.wait_until_it_blocks_somebody()
    sent.result()
    assert tournament.table("dealt", "won") == [(1, 0)]
