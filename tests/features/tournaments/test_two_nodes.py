"""These tests send simultaneous requests about a tournament to two nodes on one database."""

import threading

import pytest

from tests.support.api import ok
from tests.support.concurrency import at_once
from tests.support.server import LONG_DEADLINES, Server, patched_command, wait_for
from tests.support.sql import query
from tests.support.write_mix import count_deadlocks

pytestmark = [pytest.mark.process, pytest.mark.both_databases]

# The first reveal wins this board, because it opens the only safe cell.
ONE_SAFE_CELL = {"rows": 3, "cols": 3, "mines": 8}
_PATCH = f"""{LONG_DEADLINES}
from service.features.tournaments import dealing
dealing.MAX_DEALING_S = 120
"""


@pytest.fixture(scope="module")
def nodes(new_database):
    url, options = new_database(), {"command": patched_command(_PATCH), "rate_limits": False}
    with Server(url, **options) as first, Server(url, **options) as second:
        first.api.database_url = url
        yield [first.api, second.api]
        assert [
            line for node in (first, second) for line in node.log() if "exception" in line
        ] == []
    if url.startswith("postgres"):
        assert count_deadlocks(url) == 0


def with_entrants(nodes, count, **fields):
    """Returns a new tournament as each node serves it, and the tokens of its entrants."""
    tournament = nodes[0].tournament(nodes[0].player()["token"], seats=count, bots=True, **fields)
    tokens = [nodes[1].player(bot=True)["token"] for _ in range(count)]
    for token, code in zip(tokens, tournament.created["invitations"], strict=True):
        tournament.enter(token, code=code)
    return [tournament.through(api) for api in nodes], tokens


def test_one_code_admits_one_player_and_one_player_uses_one_code(nodes):
    tournament = nodes[0].tournament(nodes[0].player()["token"], seats=9)
    contested, *codes = tournament.created["invitations"]

    def enter(tokens, codes):
        tries = list(zip(nodes * 4, tokens, codes, strict=True))
        replies = at_once(
            lambda t: tournament.through(t[0]).send("entrants", t[1], code=t[2]), tries
        )
        return sorted(reply.status_code for reply in replies)

    def newcomers():
        return [nodes[0].player()["token"] for _ in range(8)]

    assert enter(newcomers(), [contested] * 8) == [200] + [403] * 7
    assert enter([nodes[0].player()["token"]] * 8, codes) == [200] * 8
    assert enter(newcomers(), codes) == [200] * 7 + [403]
    assert tournament.read()["entrants"] == 9


def test_deals_at_once_give_the_same_games_and_no_more_than_were_asked_for(nodes):
    views, [token] = with_entrants(nodes, 1, boards=100)
    for count, expected in ((1, 1), (70, 70), (256, 100)):
        replies = at_once(lambda view, n=count: ok(view.send("games", token, count=n)), views * 3)
        assert all(reply == replies[0] for reply in replies)
        assert [game["board_number"] for game in replies[0]["items"]] == [*range(1, expected + 1)]
        assert replies[0]["remaining"] == 100 - expected


@pytest.mark.full_only
def test_workers_who_share_a_token_play_each_board_exactly_once(nodes):
    boards = 50
    views, [token] = with_entrants(nodes, 1, boards=boards, **ONE_SAFE_CELL)

    def work(plan):
        view, count = plan
        wins = []
        while (reply := ok(view.send("games", token, count=count)))["items"]:
            numbers = {game["id"]: game["board_number"] for game in reply["items"]}
            played = ok(view.api.bulk(*((id_, [("reveal", 0, 0)]) for id_ in numbers), token=token))
            wins += [numbers[each["id"]] for each in played["items"] if each["error"] is None]
        assert reply["remaining"] == 0
        return wins

    wins = at_once(work, list(zip(views * 3, (1, 1, 2, 3, 5, 1), strict=True)))
    assert sorted(number for each in wins for number in each) == [*range(1, boards + 1)]
    assert views[0].table("dealt", "finished", "won") == [(boards, boards, boards)]


@pytest.mark.full_only
def test_everyone_gets_the_one_stored_no_guess_board(nodes):
    views, tokens = with_entrants(nodes, 6, boards=3, same_boards=True, no_guess=True)
    at_once(lambda each: each[0].deal(each[1], 3), list(zip(views * 3, tokens, strict=True)))
    url, id_ = nodes[0].database_url, views[0].id
    stored = query(url, "SELECT number, layout FROM tournament_boards")
    dealt = query(url, f"SELECT board_number, layout FROM games WHERE tournament_id = '{id_}'")
    assert len({layout for _, layout in stored}) == 3
    assert sorted(dealt) == sorted(stored * 6)


def test_no_win_counts_and_no_board_is_dealt_after_the_close_is_answered(nodes):
    views, tokens = with_entrants(nodes, 6, boards=10_000, **ONE_SAFE_CELL)
    confirmed, is_closed = [], threading.Event()

    def play(view, token):
        spare, *_ = view.deal(token)
        while (reply := view.send("games", token, count=2)).is_success:
            ok(view.api.bulk((reply.json()["items"][1]["id"], [("reveal", 0, 0)]), token=token))
            confirmed.append(token)
        assert reply.json()["code"] == "tournament_closed"
        assert is_closed.wait(60)
        assert spare.do("reveal", 0, 0)["status"] == "won"

    def close(view, _token):
        wait_for(lambda: len(confirmed) >= 12)
        in_time = len(confirmed)
        view.close()
        table = view.table("player_id", "dealt", "won")
        is_closed.set()
        return in_time, table

    tasks = [(play, *each) for each in zip(views * 3, tokens, strict=True)]
    (in_time, table), *_ = at_once(
        lambda task: task[0](*task[1:]), [(close, views[0], None), *tasks]
    )
    assert views[1].table("player_id", "dealt", "won") == table
    assert in_time <= sum(won for *_, won in table) <= len(confirmed)
