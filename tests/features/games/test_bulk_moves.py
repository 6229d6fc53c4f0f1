"""These tests cover `POST /v1/moves`, which plays a batch of moves in each of many games."""

import json

import pytest
from sqlalchemy.exc import OperationalError

from service.features.games import update_sql
from tests.support.api import bearer, invalid, listed, ok, refused
from tests.support.concurrency import at_once
from tests.support.gate import Gate
from tests.support.server import LONG_DEADLINES, Server, patched_command

FLAG = [("flag", 0, 0)]
UNKNOWN = "A" * 22


def items(response):
    return ok(response)["items"]


def codes(response):
    return [item["error"] and item["error"]["code"] for item in items(response)]


def many_games(api, count, **size):
    """Returns a bot's token and `count` of its games. Dealing is the quickest way to make them."""
    token = api.player(bot=True)["token"]
    tournament = api.tournament(token, boards=count, bots=True, **size)
    tournament.enter(token)
    return token, tournament.deal(token, count)


def marks(games, total):
    """Spreads `total` moves over the games, and returns the batches. Every move is logged."""
    actions = ("flag", "question")
    sizes = [len(range(first, total, len(games))) for first in range(len(games))]
    return [
        (game.id, [(actions[n % 2], 0, 0) for n in range(size)])
        for game, size in zip(games, sizes, strict=True)
    ]


def test_each_item_has_its_games_outcome_in_the_order_of_the_request(api):
    won, lost, playing, wrong = (api.game("00100") for _ in range(4))
    response = api.bulk(
        (playing.id, [("reveal", 0, 0), ("reveal", 0, 0), ("flag", 0, 2)]),
        (wrong.id, [("reveal", 0, 0), ("reveal", 0, 5)]),
        (won.id, [("reveal", 0, 0), ("reveal", 0, 4), ("flag", 0, 2)]),
        (UNKNOWN, FLAG),
        (lost.id, [("reveal", 0, 2), ("reveal", 0, 0)]),
    )

    def item(game, applied, status, version, board, safe_left, lives_left=1, error=None):
        brief = {"id": game.id, "status": status, "version": version, "board": [board], "mines": 1}
        brief |= {"safe_left": safe_left, "lives_left": lives_left}
        assert brief.items() <= game.read().items()
        return {"id": game.id, "applied": applied, "error": error, "game": brief}

    outside = refused(wrong.batch(("reveal", 0, 0), ("reveal", 0, 5)), 422, "out_of_bounds")
    outside = {"code": "out_of_bounds", "detail": outside["detail"], "move_index": 1}
    missing = refused(api.get(f"/v1/games/{UNKNOWN}"), 404, "game_not_found")
    missing = {"code": "game_not_found", "detail": missing["detail"], "move_index": None}
    assert items(response) == [
        item(playing, 3, "playing", 2, "01#**", 2),
        item(wrong, 0, "ready", 0, "*****", 4, error=outside),
        item(won, 2, "won", 2, "01#10", 0),
        {"id": UNKNOWN, "applied": 0, "error": missing, "game": None},
        item(lost, 1, "lost", 1, "**X**", 4, lives_left=0),
    ]


def test_a_request_with_expected_versions_is_safe_to_repeat(api):
    marked, won = api.game("001"), api.game("001")
    batches = (marked.id, [("flag", 0, 0), ("unflag", 0, 0)], 0), (won.id, [("reveal", 0, 0)], 0)
    first, again = api.bulk(*batches), api.bulk(*batches)
    assert (codes(first), codes(again)) == ([None, None], ["version_conflict", "game_over"])
    assert [item["game"] for item in items(again)] == [item["game"] for item in items(first)]


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_a_request_may_have_256_games_and_4000_moves(api):
    limits = api.read("/v1/config")["limits"]
    assert (limits["max_bulk_games"], limits["max_bulk_moves"]) == (256, 4_000)
    token, games = many_games(api, 256)
    batches = marks(games, 4_000)
    body = {"games": [{"id": i, "moves": listed(m), "expected_version": 0} for i, m in batches]}

    def send(indent):
        return api.post("/v1/moves", content=json.dumps(body, indent=indent), headers=bearer(token))

    one_more_game = api.bulk(*marks(games, 256), (api.game().id, FLAG), token=token)
    for response in one_more_game, api.bulk(*marks(games, 4_001), token=token):
        assert invalid(response) == [("/games", "out_of_range")]
    refused(send(indent=2), 413, "body_too_large")
    # The versions show that the refused requests played nothing.
    played = [(item["id"], item["applied"], item["game"]["version"]) for item in items(send(0))]
    assert played == [(game_id, len(moves), len(moves)) for game_id, moves in batches]


@pytest.mark.sqlite_only
def test_a_malformed_request_plays_no_game(api):
    game = api.game()
    good = {"id": game.id, "moves": listed(FLAG)}
    other = good | {"id": UNKNOWN}
    for second, fault in [
        (good, ("/id", "invalid")),
        (other | {"id": 7}, ("/id", "wrong_type")),
        (other | {"id": "A" * 101}, ("/id", "out_of_range")),
        ({"moves": listed(FLAG)}, ("/id", "missing")),
        (other | {"moves": []}, ("/moves", "out_of_range")),
        (other | {"moves": listed(FLAG * 1_001)}, ("/moves", "out_of_range")),
        (other | {"moves": listed([("resign", 0, 0)])}, ("/moves/0/action", "invalid")),
        (other | {"moves": listed([("flag", "0", 0)])}, ("/moves/0/row", "wrong_type")),
        (other | {"expected_version": -1}, ("/expected_version", "out_of_range")),
        (other | {"sender": "me"}, ("/sender", "unknown_field")),
        (None, ("", "wrong_type")),
    ]:
        response = api.post("/v1/moves", json={"games": [good, second]})
        assert invalid(response) == [(f"/games/1{fault[0]}", fault[1])]
    assert invalid(api.post("/v1/moves")) == [("/games", "missing")]
    assert invalid(api.bulk()) == [("/games", "out_of_range")]
    assert game.read() == game.created


@pytest.mark.both_databases
def test_an_odd_id_or_a_huge_number_refuses_only_its_own_game(api):
    game, far, stale = (api.game() for _ in range(3))
    odd = ["", "x", "\0", "A" * 21 + "\0", "地雷💣", "' OR 1=1", "A" * 100, f"{game.id}\n"]
    response = api.bulk(
        *((each, FLAG) for each in odd),
        (far.id, [("flag", 10**30, -1)]),
        (stale.id, FLAG, 10**30),
        (game.id, FLAG),
    )
    assert codes(response)[len(odd) :] == ["out_of_bounds", "version_conflict", None]
    assert [
        (item["id"], item["error"]["code"], item["game"]) for item in items(response)[: len(odd)]
    ] == [(each, "game_not_found", None) for each in odd]
    assert game.read()["version"] == 1


def test_the_token_is_checked_for_each_game(api):
    owner, member, stranger = (api.player() for _ in range(3))
    owned, coop = (api.game(token=owner["token"], coop=coop) for coop in (False, True))
    ok(coop.played_by(member["token"]).join(coop.invite()))
    games = owned, coop, api.game()

    def codes_with(token):
        response = api.bulk(*((game.id, FLAG) for game in games), token=token)
        assert [item["game"]["id"] for item in items(response)] == [game.id for game in games]
        return codes(response)

    assert codes_with(None) == codes_with("mst_wrong") == ["unauthorized", "unauthorized", None]
    assert codes_with(stranger["token"]) == ["forbidden", "forbidden", None]
    api.moderate(owner, banned=True)
    assert codes_with(owner["token"])[:2] == ["banned", "banned"]
    assert (owned.log(), coop.read()["flags"]) == ([], 0)
    api.moderate(owner, banned=False)
    assert codes_with(member["token"]) == ["forbidden", None, None]
    assert coop.log()[-1]["player_id"] == member["id"]
    assert codes_with(owner["token"]) == [None, None, None]


def test_a_forgiving_game_is_refused_but_one_with_lives_is_played(api):
    forgiving, spare = api.game("0101", forgiving=True), api.game("0101", lives=2)
    first, second = items(api.bulk((forgiving.id, FLAG), (spare.id, [("reveal", 0, 1)])))
    assert (first["error"]["code"], first["error"]["move_index"]) == ("not_classic", None)
    assert "POST /v1/games/{id}/moves" in first["error"]["detail"]
    assert (first["applied"], forgiving.read()) == (0, forgiving.created)
    shown = [second["game"][name] for name in ("status", "board", "lives_left")]
    assert shown == ["playing", ["*X**"], 1]


def test_only_a_bots_game_stays_ranked(club):
    for bot, reason in (True, None), (False, "batched"):
        game = club.start(club.join(bot=bot))
        club.now += 1_000
        assert codes(club.api.bulk((game.id, [("reveal", 0, 8)]), token=game.token)) == [None]
        assert (game.read()["status"], game.read()["unranked_reason"]) == ("won", reason)


def test_a_sealed_game_waits_for_its_start_and_shows_no_mines_until_the_close(club):
    api, token = club.api, club.join()
    tournament = api.tournament(token)
    tournament.enter(token)
    [sealed], plain = tournament.deal(token), api.game()
    early = api.challenge(token, kind="race", no_guess=False).enter(token)

    def play():
        batches = ((game.id, [("reveal", 0, 0), ("reveal", 0, 4)]) for game in (sealed, plain))
        response = api.bulk(*batches, (early.id, FLAG), token=token)
        return codes(response), ["M" in "".join(each["game"]["board"]) for each in items(response)]

    assert play() == ([None, None, "challenge_not_open"], [False, True, False])
    assert play() == (["game_over", "game_over", "challenge_not_open"], [False, True, False])
    tournament.close()
    assert play()[1] == [True, True, False]


@pytest.mark.sqlite_only
def test_an_errors_detail_is_in_the_callers_language(api):
    game, chinese = api.game(), {"Accept-Language": "zh"}
    ids = game.id, api.game(forgiving=True).id, UNKNOWN
    batch = {"moves": listed([("flag", 9, 9)])}
    body = {"games": [batch | {"id": each} for each in ids]}
    response = api.post("/v1/moves", json=body, headers=chinese)
    details = [item["error"]["detail"] for item in items(response)]
    assert response.headers["content-language"] == "zh-Hans"
    assert not any(detail.isascii() for detail in details)
    alone = api.post(f"{game.path}/moves", json=batch, headers=chinese)
    assert details[0] == alone.json()["detail"]


@pytest.mark.sqlite_only
def test_event_streams_see_the_moves(api):
    marked, won = api.game("001"), api.game("001")
    with marked.events() as first, won.events() as second:
        assert (next(first), next(second)) == (marked.created, won.created)
        ok(api.bulk((marked.id, FLAG), (won.id, [("reveal", 0, 0)])))
        assert next(first) == marked.read() != marked.created
        assert [game["status"] for game in second] == ["won"]


@pytest.fixture
def large_batches(api, monkeypatch):
    """Returns batches that each clear a board of 10,000 cells, which is too much for one commit."""
    monkeypatch.setattr("service.features.games.store._LONE_BULK_BUDGET_S", 0.01)
    games = [api.game(rows=100, cols=100, mines=1, first_click="opening") for _ in range(12)]
    return [(game.id, FLAG * n + [("reveal", 0, 0)], 0) for n, game in enumerate(games)]


@pytest.mark.slow
def test_a_request_that_takes_many_transactions_keeps_its_order(api, large_batches, monkeypatch):
    large_batches.insert(5, (UNKNOWN, FLAG))
    with Gate(monkeypatch, update_sql, "save") as saves:
        pass
    played = items(api.bulk(*large_batches))
    assert saves.calls > 2
    assert played.pop(5)["id"] == large_batches.pop(5)[0]
    assert [(item["id"], item["game"]["id"], item["applied"]) for item in played] == [
        (game_id, game_id, len(moves)) for game_id, moves, _ in large_batches
    ]


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_transactions_are_short_while_a_person_at_the_same_address_is_playing(
    start_api, database_url, monkeypatch
):
    monkeypatch.setattr("service.features.games.store._PLAYING_FOR_S", 600)
    api = start_api(database_url)
    person, *games = (api.game(rows=100, cols=100, mines=1) for _ in range(61))
    with Gate(monkeypatch, update_sql, "save") as saves:
        pass
    items(api.bulk(*((game.id, [("flag", 0, 0)]) for game in games)))
    assert saves.calls == 1
    person.do("flag", 0, 0)
    items(api.bulk(*((game.id, [("unflag", 0, 0)]) for game in games)))
    assert saves.calls > 3


@pytest.mark.slow
def test_after_a_503_a_repeat_plays_only_the_remaining_games(api, large_batches, monkeypatch):
    real = update_sql.save

    def fail(*_):
        raise OperationalError("", None, OSError("The disk is full."))

    def save_once(*arguments):
        patches.setattr(update_sql, "save", fail)
        return real(*arguments)

    with monkeypatch.context() as patches:
        patches.setattr(update_sql, "save", save_once)
        refused(api.bulk(*large_batches), 503, "unavailable")
    again = api.bulk(*large_batches)
    saved = codes(again).index(None)
    assert saved > 0
    assert codes(again)[saved:] == [None] * (len(large_batches) - saved)
    assert set(codes(again)[:saved]) <= {"game_over", "version_conflict"}
    assert [item["game"]["version"] for item in items(again)] == [1] + [2] * 11


@pytest.mark.full_only
@pytest.mark.process
@pytest.mark.sqlite_only
def test_30_full_requests_at_once_from_one_address_all_succeed(database_url):
    """A class of bots may share an address. Their games must not overflow its queue of writes."""
    with Server(database_url, command=patched_command(LONG_DEADLINES)) as server:
        api = server.api
        api.timeout = 120
        token, games = many_games(api, 256)

        def play(number):
            cell = divmod(number, 9)
            batches = (
                (game_id, [(action, *cell) for action, *_ in moves])
                for game_id, moves in marks(games, 4_000)
            )
            return codes(api.bulk(*batches, token=token))

        assert at_once(play, range(30)) == [[None] * 256] * 30
        dealt = api.all_pages("/v1/players/me/games", token, limit=100)
        assert sum(game["version"] for game in dealt) == 30 * 4_000
