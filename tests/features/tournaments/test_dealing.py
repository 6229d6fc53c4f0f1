from concurrent.futures import ThreadPoolExecutor

import pytest

from service.features.tournaments import dealing, entrant_games
from tests.support.api import bearer, invalid, ok, refused
from tests.support.club import DAY_MS
from tests.support.gate import Gate
from tests.support.server import wait_for


def dealt(tournament, token, **fields):
    """Deals, and returns the board numbers of the reply's games and its `remaining`."""
    reply = ok(tournament.send("games", token, **fields))
    return [game["board_number"] for game in reply["items"]], reply["remaining"]


def boards_of(tournament, tokens, counts):
    """Deals each player all their boards, `counts` at a time, and returns each player's mines."""
    played = {token: [] for token in tokens}
    for token, count in zip(tokens, counts, strict=True):
        while games := tournament.deal(token, count):
            for game in games:
                if game.do("reveal", **game.created["start"])["status"] == "playing":
                    game.do("resign")
            played[token] += games
    tournament.close()
    return [[tuple(game.read()["board"]) for game in games] for games in played.values()]


def with_entrants(api, **fields):
    tournament = api.tournament(api.player()["token"], seats=2, boards=3, **fields)
    tokens = [api.player()["token"] for _ in range(2)]
    for token, code in zip(tokens, tournament.created["invitations"], strict=True):
        tournament.enter(token, code=code)
    return tournament, tokens


def test_a_dealt_game_is_an_ordinary_game_with_the_tournaments_options(cup):
    options = {"rows": 5, "cols": 7, "mines": 6, "first_click": "opening"}
    options["start"] = {"row": 1, "col": 2}
    tournament = cup.create(**options)
    token = cup.entrant(tournament)
    [game] = tournament.deal(token, protect_flags=True)
    expected = options | {
        "status": "ready",
        "player_id": cup.id_of(token),
        "tournament_id": tournament.id,
        "board_number": 1,
        "challenge_id": None,
        "ranked": False,
        "unranked_reason": "tournament",
        "protect_flags": True,
        "lives": 1,
    }
    assert game.created.items() >= expected.items()
    assert game.read() == game.created
    refused(game.send("reveal", 0, 0), 409, "start_required")
    refused(game.played_by(cup.host["token"]).send("reveal", 1, 2), 403, "forbidden")
    assert [each.created["protect_flags"] for each in tournament.deal(token, 2)] == [True, False]
    other = cup.api.game().created
    assert (other["tournament_id"], other["board_number"]) == (None, None)


def test_a_deal_answers_with_the_oldest_unfinished_games_and_tops_them_up(cup):
    tournament = cup.create(boards=7)
    token = cup.entrant(tournament)
    assert dealt(tournament, token) == ([1], 6)
    games = tournament.deal(token, 5)
    assert [game.created for game in tournament.deal(token, 5)] == [game.read() for game in games]
    assert dealt(tournament, token, count=2) == ([1, 2], 2)
    cup.win(games[0])
    games[1].do("reveal", 0, 0)
    cup.lose(games[2])
    ok(games[3].delete(), 204)
    assert tournament.deal(token)[0].created == games[1].read()
    assert dealt(tournament, token, count=3) == ([2, 5, 6], 1)
    games[1].do("resign")
    assert dealt(tournament, token, count=256) == ([5, 6, 7], 0)
    for game in tournament.deal(token, 3):
        ok(game.delete(), 204)
    assert dealt(tournament, token) == ([], 0)
    assert tournament.table("dealt", "finished", "won") == [(7, 7, 1)]


def test_the_largest_deal_is_answered_whole(cup, monkeypatch):
    monkeypatch.setattr("service.features.tournaments.dealing.MAX_DEALING_S", 120)
    tournament = cup.create(boards=10_000)
    assert dealt(tournament, cup.entrant(tournament), count=256) == ([*range(1, 257)], 9_744)


def test_a_reply_is_not_empty_while_boards_remain(cup, monkeypatch):
    tournament = cup.create(boards=2)
    token = cup.entrant(tournament)
    [game] = tournament.deal(token)
    # The player's last unfinished game ends while their next deal is being answered.
    with ThreadPoolExecutor(1) as client:
        with Gate(monkeypatch, entrant_games, "oldest_unfinished") as gate:
            reply = client.submit(dealt, tournament, token)
            wait_for(lambda: gate.calls)
            cup.win(game)
        assert reply.result() == ([2], 0)


def test_only_an_entrant_is_dealt_boards_and_only_while_it_is_open(cup):
    tournament = cup.create(opens_at="2027-01-16T08:00:00Z", duration_s=10)
    token = cup.entrant(tournament)
    cup.club.now += DAY_MS - 1
    assert tournament.read()["status"] == "waiting"
    refused(tournament.send("games", token), 409, "tournament_not_open")
    cup.club.now += 1
    assert tournament.read()["status"] == "open"
    refused(tournament.send("games", None), 401, "unauthorized")
    refused(tournament.send("games", cup.host["token"]), 403, "forbidden")
    for count in (0, 257, "2"):
        assert invalid(tournament.send("games", token, count=count))[0][0] == "/count"
    assert dealt(tournament, token) == ([1], 9)
    cup.club.now += 10_000
    refused(tournament.send("games", token), 409, "tournament_closed")
    assert tournament.table("dealt") == [(1,)]


def test_a_deal_that_the_close_interrupts_returns_the_games_that_it_dealt(cup, monkeypatch):
    tournament = cup.create(boards=100, duration_s=10)
    token, add_games = cup.entrant(tournament), dealing.add_games

    def add_until_the_close(connection, games):
        add_games(connection, games)
        cup.club.now += 10_000

    monkeypatch.setattr(dealing, "add_games", add_until_the_close)
    games = tournament.deal(token, 100)
    assert tournament.table("dealt") == [(len(games),)]
    assert 0 < len(games) < 100
    refused(tournament.send("games", token, count=100), 409, "tournament_closed")


def test_a_moderator_can_stop_an_entrants_deals(cup):
    tournament, player = cup.create(), cup.api.player()
    token = player["token"]
    tournament.enter(token)
    [game] = tournament.deal(token)
    cup.api.moderate(player, banned=True)
    refused(tournament.send("games", token), 403, "banned")
    cup.api.moderate(player, banned=False, bot=True)
    assert dealt(tournament, token, count=2) == ([1], 9)
    assert ok(game.batch(("reveal", 0, 0), ("reveal", 0, 8)))["status"] == "won"
    assert tournament.table("finished", "won") == [(1, 0)]
    refused(tournament.send("games", token), 403, "forbidden")


def test_a_game_shows_why_its_win_did_not_count(cup):
    tournament = cup.create()
    token = cup.entrant(tournament)
    fair, batched = tournament.deal(token, 2)
    cup.win(fair)
    ok(cup.api.bulk((batched.id, [("reveal", 0, 0), ("reveal", 0, 8)]), token=token))
    listed = cup.api.read(f"{tournament.path}/games", token)["items"]
    assert [(game["status"], game["fouls"]) for game in listed] == [
        ("won", ["batched"]),
        ("won", []),
    ]
    assert tournament.table("won") == [(1,)]


@pytest.mark.sqlite_only
def test_each_new_board_counts_in_the_rate_limit_and_a_repeat_does_not(start_cup):
    cup = start_cup(games_per_minute=6)
    tournament = cup.create()
    token = cup.entrant(tournament)
    for _ in range(3):
        assert dealt(tournament, token, count=2) == ([1, 2], 8)
    # Creating the tournament counted as one game, so the limit has room for three more.
    for _ in range(2):
        assert dealt(tournament, token, count=10) == ([1, 2, 3, 4, 5], 5)
    refused(cup.api.post("/v1/games"), 429, "rate_limited")
    refused(cup.api.post("/v1/tournaments", headers=bearer(token)), 429, "rate_limited")
    for game in tournament.deal(token, 5):
        ok(game.delete(), 204)
    refused(tournament.send("games", token), 429, "rate_limited")
    assert tournament.table("dealt") == [(5,)]


@pytest.mark.slow
@pytest.mark.parametrize("no_guess", [False, True])
def test_shared_boards_are_the_same_for_everyone_but_differ_between_tournaments(api, no_guess):
    fields = {"same_boards": True, "no_guess": no_guess}
    first, second = boards_of(*with_entrants(api, **fields), counts=(1, 3))
    assert first == second
    elsewhere, _ = boards_of(*with_entrants(api, **fields), counts=(3, 3))
    assert len({*first, *elsewhere}) == 6


@pytest.mark.slow
@pytest.mark.parametrize("no_guess", [False, pytest.param(True, marks=pytest.mark.full_only)])
def test_other_boards_all_differ(api, no_guess):
    fields = {"start": {"row": 4, "col": 4}, "no_guess": no_guess}
    first, second = boards_of(*with_entrants(api, **fields), counts=(1, 3))
    assert len({*first, *second}) == 6


@pytest.mark.full_only
def test_a_no_guess_board_is_won_by_logic(api):
    tournament, tokens = with_entrants(api, same_boards=True, no_guess=True)
    for token in tokens:
        assert tournament.deal(token)[0].win_by_logic()["status"] == "won"
    assert tournament.table("won") == [(1,), (1,)]


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_a_deal_that_runs_out_of_time_still_gives_one_game(api, monkeypatch):
    monkeypatch.setattr("service.features.tournaments.dealing.MAX_DEALING_S", 0)
    tournament, (token, _) = with_entrants(api, no_guess=True)
    assert dealt(tournament, token, count=3) == ([1], 2)
    assert dealt(tournament, token, count=3) == ([1, 2], 1)


def test_an_entrant_lists_their_own_games_of_one_tournament(cup):
    tournament, other = cup.create(), cup.create()
    token, path = cup.entrant(tournament), f"{tournament.path}/games"
    other.enter(token)
    other.deal(token)
    tournament.deal(cup.entrant(tournament))
    games = tournament.deal(token, 5)
    cup.win(games[0])
    ok(games.pop(2).delete(), 204)
    summaries = [
        each for each in cup.api.all_pages("/v1/players/me/games", token) if each["tournament_id"]
    ][:4]
    assert [each["id"] for each in summaries] == [game.id for game in games[::-1]]
    for limit in (1, 3, 4):
        assert cup.api.all_pages(path, token, limit=limit) == summaries
    assert cup.api.read(path, token, limit=4)["next_cursor"] is None
    assert cup.api.read(path, cup.host["token"])["items"] == []
    refused(cup.api.get(path), 401, "unauthorized")


def test_only_the_host_lists_an_entrants_games_and_only_after_the_close(cup):
    tournament, host = cup.create(), cup.host["token"]
    ada, bob = cup.entrant(tournament), cup.entrant(tournament)
    [game], ada_id = tournament.deal(ada), cup.id_of(ada)

    def listing(token, player_id=ada_id):
        query = {"player_id": player_id}
        return cup.api.get(f"{tournament.path}/games", params=query, headers=bearer(token))

    for token in (host, bob):
        refused(listing(token), 403, "forbidden")
    tournament.close()
    refused(listing(bob), 403, "forbidden")
    assert [each["id"] for each in ok(listing(host))["items"]] == [game.id]
    for nobody in (cup.host["id"], "x" * 22, "", "\0"):
        refused(listing(host, nobody), 404, "player_not_found")
