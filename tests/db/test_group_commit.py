import asyncio
import secrets
import threading
from contextlib import aclosing
from functools import partial

import pytest
from sqlalchemy import event, select

from service.db import group_commit, operations, write_queue
from service.db.connections import operating_on, transaction
from service.db.database import Database
from service.db.migrate import migrate
from service.db.tables import players as players_table
from service.db.urls import parse_url
from service.engine.log import Action, Move
from service.engine.moves import play
from service.errors import Code, Refusal
from service.features.games import repository as games
from service.features.games import updates
from service.features.games.rows import game_from
from service.features.games.updates import UPDATES_PER_BATCH, GameRequest, GameUpdate, update_games
from service.features.players import repository as players
from service.features.players.repository import PlayerRow
from tests.engine.boards import MINE_PLACER, drawn, game_on
from tests.support.clients import as_client

pytestmark = [pytest.mark.anyio, pytest.mark.both_databases]


@pytest.fixture
async def database(database_url):
    migrate(parse_url(database_url))
    async with aclosing(Database(database_url)) as opened:
        opened.listeners = []
        command = partial(update_games, opened.listeners, None)
        opened.updates = opened.writer.queue_for(command, UPDATES_PER_BATCH)
        await add(opened, "small", "00001")
        yield opened


def add(database, game_id, layout):
    game = game_on(layout)._replace(id=game_id)
    return database.write(lambda connection: games.add_games(connection, [game]))


def update(database, rule, game_id="small"):
    request = GameRequest(game_id, None)
    return database.updates.submit(GameUpdate(request, lambda *given: (rule(*given), None)))


def flag(database, col, game_id="small"):
    def rule(game, now):
        return play(game, Move(Action.FLAG, 0, col), now, MINE_PLACER)

    return update(database, rule, game_id)


async def load(database, game_id):
    return game_from((await database.batch_load(games.rows_by_id, [game_id]))[game_id])


async def board(database):
    return drawn(await load(database, "small"))


async def test_commits_are_synced_to_disk(database):
    def settings(connection):
        if connection.dialect.name == "postgresql":
            return [connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"]
        wanted = {"synchronous": 2, "journal_mode": "wal", "foreign_keys": 1}
        return [connection.exec_driver_sql(f"PRAGMA {k}").scalar() == v for k, v in wanted.items()]

    assert all(await database.write(settings))


async def test_waiting_changes_share_one_commit_and_are_answered_after_it(database):
    answered_at_commit = []
    flags = [flag(database, col) for col in range(5)]
    engine = database.engine
    event.listen(engine, "commit", lambda _: answered_at_commit.append([f.done() for f in flags]))
    assert [applied.after.version for applied in await asyncio.gather(*flags)] == [1, 2, 3, 4, 5]
    assert answered_at_commit == [[False] * 5]


async def test_a_refusal_a_bug_or_a_hang_up_fails_no_neighbour(database):
    abandoned = flag(database, 4)
    abandoned.cancel()
    first, refused, bug, missing, last = await asyncio.gather(
        flag(database, 0),
        flag(database, 99),
        update(database, lambda *_: 1 / 0),
        flag(database, 0, "missing"),
        flag(database, 1),
        return_exceptions=True,
    )
    assert (refused.refusal.code, missing.code) == (Code.OUT_OF_BOUNDS, Code.GAME_NOT_FOUND)
    assert isinstance(bug, ZeroDivisionError)
    assert (first.after.version, last.after.version, await board(database)) == (1, 2, "##***")


async def test_an_operation_that_fails_leaves_nothing_and_spares_the_others(database):
    def sign_up(name, then=lambda: None):
        def operation(connection):
            players.add(connection, PlayerRow(secrets.token_hex(), name, False, 0))
            then()

        return database.write(operation)

    outcomes = await asyncio.gather(
        sign_up("a"),
        sign_up("a"),
        sign_up("b", lambda: 1 / 0),
        sign_up("c"),
        return_exceptions=True,
    )
    assert [type(outcome) for outcome in outcomes[1:3]] == [Refusal, ZeroDivisionError]
    names = select(players_table.c.name).order_by("name")
    assert await database.read(lambda connection: connection.scalars(names).all()) == ["a", "c"]


async def test_a_failed_commit_fails_them_all_and_the_next_one_works(database):
    def fail(_connection):
        raise OSError("the disk is gone")

    event.listen(database.engine, "commit", fail, once=True)
    outcomes = await asyncio.gather(flag(database, 0), flag(database, 1), return_exceptions=True)
    assert [outcome.code for outcome in outcomes] == [Code.UNAVAILABLE] * 2
    await flag(database, 2)
    assert await board(database) == "**#**"


@pytest.mark.slow
async def test_a_stuck_database_gets_a_503_and_what_still_waited_is_dropped(database, monkeypatch):
    monkeypatch.setattr(write_queue, "DEADLINE_S", 0.05)
    entered, release = threading.Event(), threading.Event()
    stuck = asyncio.ensure_future(database.write(lambda _: (entered.set(), release.wait(30))))
    await asyncio.to_thread(entered.wait)
    outcomes = await asyncio.gather(stuck, flag(database, 0), return_exceptions=True)
    assert [outcome.code for outcome in outcomes] == [Code.UNAVAILABLE] * 2
    monkeypatch.undo()
    release.set()
    await flag(database, 1)
    assert await board(database) == "*#***"


async def test_a_database_error_does_not_quote_the_mines(database):
    with pytest.raises(Exception, match="parameters hidden"):
        await add(database, "small", "00001")


@pytest.mark.slow
async def test_an_operation_that_expired_waiting_for_the_lock_never_runs(sqlite_url, monkeypatch):
    monkeypatch.setattr(write_queue, "DEADLINE_S", 0.05)
    migrate(parse_url(sqlite_url))
    ran = []
    async with aclosing(Database(sqlite_url)) as database:
        with (
            operating_on(parse_url(sqlite_url)) as rival,
            transaction(rival),
            pytest.raises(Refusal),
        ):
            await database.write(ran.append)
    assert ran == []


@pytest.mark.parametrize("kind", [StopIteration, SystemExit, asyncio.CancelledError, GeneratorExit])
async def test_whatever_is_raised_fails_one_request_and_the_next_works(database, kind):
    def crash(*_):
        raise kind

    for attempt in (update, Database.write, Database.read):
        with pytest.raises(RuntimeError, match=kind.__name__):
            await attempt(database, crash)
    database.listeners.append(crash)
    await add(database, "other", "01")
    losing = update(
        database, lambda game, now: play(game, Move(Action.REVEAL, 0, 1), now, MINE_PLACER), "other"
    )
    await flag(database, 1)
    with pytest.raises(RuntimeError, match=kind.__name__):
        await losing
    assert (await load(database, "other")).version == 0
    assert await board(database) == "*#***"


async def test_a_listener_that_fails_for_one_game_spares_the_others_that_end_with_it(database):
    def fail_for_b(_connection, finished):
        assert "b" not in [game.id for game in finished]

    def lose(game, now):
        return play(game, Move(Action.REVEAL, 0, 1), now, MINE_PLACER)

    database.listeners.append(fail_for_b)
    for game_id in "abc":
        await add(database, game_id, "01")
    await asyncio.gather(*(update(database, lose, each) for each in "abc"), return_exceptions=True)
    assert [(await load(database, each)).version for each in "abc"] == [1, 0, 1]


async def test_a_batch_of_operations_ends_on_time_and_the_rest_follow_in_order(
    database, monkeypatch
):
    monkeypatch.setattr(operations, "BATCH_BUDGET_S", 0)
    happened = []
    event.listen(database.engine, "commit", lambda _: happened.append("commit"))
    await asyncio.gather(*(database.write(lambda _, n=n: happened.append(n)) for n in range(3)))
    assert happened == [0, "commit", 1, "commit", 2, "commit"]


@pytest.mark.slow
async def test_a_lingering_queue_pauses_while_others_go_on_but_not_with_a_full_batch(
    database, monkeypatch
):
    monkeypatch.setattr(write_queue, "_LINGER_FACTOR", 10**9)
    monkeypatch.setattr(write_queue, "_MAX_LINGER_S", 2)
    batches = []
    lingering = database.writer.queue_for(
        lambda _, items: batches.append(items) or items, 3, lingers=True
    )
    await asyncio.gather(*map(lingering.submit, "abcdef"))
    gathering = []
    for item in "gh":
        gathering.append(lingering.submit(item))
        await database.write(lambda _: None)
    await asyncio.gather(*gathering)
    assert ["".join(batch) for batch in batches] == ["abc", "def", "gh"]


async def test_a_batch_of_moves_ends_on_its_budget_and_clients_take_turns(database, monkeypatch):
    monkeypatch.setattr(updates, "_MOVE_COST_S", 0.6 * write_queue.BATCH_BUDGET_S)
    happened = []
    event.listen(database.engine, "commit", lambda _: happened.append("|"))

    async def move(name):
        await update(database, lambda game, _now: happened.append(name) or (game, []))

    await asyncio.gather(*(as_client(name, move(name), alone=True) for name in "aaaabc"))
    assert "".join(happened) == "ab|ca|aa|"


async def test_a_full_writer_still_takes_a_write_from_a_client_with_few_waiting(
    database, monkeypatch
):
    monkeypatch.setattr(group_commit, "MAX_WAITING", 2)
    monkeypatch.setattr(group_commit, "_ALWAYS_ADMITTED", 1)
    writes = [as_client(client, database.write(lambda _: "done")) for client in "aaabb"]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert [outcome == "done" for outcome in outcomes] == [True, True, False, True, False]


@pytest.mark.slow
@pytest.mark.sqlite_only
async def test_writes_outwait_the_deadline_while_commits_succeed(database, monkeypatch):
    monkeypatch.setattr(write_queue, "DEADLINE_S", 1.5)
    slow = [database.write(lambda _: threading.Event().wait(0.1)) for _ in range(20)]
    assert await asyncio.gather(*slow) == [False] * 20


async def test_closing_answers_a_write_in_a_cooldown(sqlite_url):
    migrate(parse_url(sqlite_url))
    async with aclosing(Database(sqlite_url)) as database:
        queue = database.writer.queue_for(lambda _, items: [write_queue.Charged(items[0], 1)], 1)
        writes = [queue.submit(item) for item in "ab"]
    assert (writes[0].result(), writes[1].exception().code) == ("a", Code.UNAVAILABLE)
