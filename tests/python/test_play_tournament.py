import datetime as dt
import itertools
import json
import pickle
import traceback

import numpy as np
import pytest
from minesweeper import ApiError, Client, PolicyError, best_moves
from minesweeper._policies import Question, ask

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]

BOARD = Question(["***", "***"], 1)


@pytest.fixture
def bot(api):
    with Client(str(api.base_url)) as client:
        client.sign_up(bot=True)
        yield client


def games_in(client, tournament):
    path = f"/v1/tournaments/{tournament.id}/games"
    return client.request("GET", path, params={"limit": 100})["items"]


def standing_in(client, tournament):
    return client.request("GET", f"/v1/tournaments/{tournament.id}/standings")["me"]


def test_it_reveals_the_start_itself_and_a_second_run_changes_nothing(bot, capsys):
    tournament = bot.new_tournament(boards=6, bots=True, no_guess=True, seats=1)

    def vandal(board, mines):
        assert set("".join(board)) != {"*"}
        cells = best_moves(board, mines)
        board.clear()
        return np.array(cells)

    standing = bot.play_tournament(tournament.id, vandal, code=f' "{tournament.invitations[0]}"')
    assert (standing.dealt, standing.won, standing.win_rate) == (6, 6, 1)
    assert bot.play_tournament(tournament.id, lambda *_: 1 / 0) == standing
    assert capsys.readouterr() == ("", "")


def test_a_person_is_refused_before_their_code_is_used(bot):
    tournament = bot.new_tournament(boards=1, bots=True, seats=1)
    [code] = tournament.invitations
    with Client(bot.url) as person:
        with pytest.raises(ApiError, match=r"Call sign_up\(bot=True\).*401 unauthorized"):
            person.play_tournament(tournament.id, best_moves, code=code)
        person.sign_up()
        with pytest.raises(ApiError, match="not a bot"):
            person.play_tournament(tournament.id, best_moves, code=code)
    assert bot.play_tournament(tournament.id, best_moves, code=code).finished == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "returned None, which is not a list"),
        ("a1", "not a list"),
        ({"row": 0, "col": 0}, "not a list"),
        ((0, 1), "Put a single cell in a list"),
        (np.array([0, 1]), "Put a single cell in a list"),
        ([(0.0, 1.0)], "two integers"),
        ([("0", "1")], "two integers"),
        ([(True, False)], "two integers"),
        ([{0, 1}], "two integers"),
        ([(0, 1, 2)], "two integers"),
        ([(0, 0), (2, 0)], r"\(2, 0\), which is off the board"),
        ([(0, -1)], "off the board"),
        (itertools.repeat((0, 0)), "more than 100,000"),
    ],
)
def test_nonsense_gets_an_error_with_the_cause_and_the_board(answer, cause):
    with pytest.raises(PolicyError, match=cause) as caught:
        ask(lambda *_: answer, BOARD)
    assert str(pickle.loads(pickle.dumps(caught.value))).endswith("mines=1:\n***\n***")


@pytest.mark.parametrize(
    "answer", [{(1, 2)}, iter([[1, 2], (1, 2)]), np.array([[1, 2]]), [(np.int8(1), np.int64(2))]]
)
def test_any_collection_of_pairs_of_integers_is_an_answer(answer):
    assert json.dumps(ask(lambda *_: answer, BOARD).cells) == "[[1, 2]]"


def test_a_policy_that_raises_costs_no_board(bot):
    tournament = bot.new_tournament(boards=8, bots=True, no_guess=True, preset="intermediate")
    with pytest.raises(PolicyError, match="raised ZeroDivisionError") as caught:
        bot.play_tournament(tournament.id, lambda *_: 1 / 0)
    assert traceback.extract_tb(caught.value.__cause__.__traceback__)[0].filename == __file__
    assert standing_in(bot, tournament)["dealt"] == 1
    assert bot.play_tournament(tournament.id, best_moves).won == 8


def test_an_answer_that_changes_nothing_gives_the_game_up_even_if_replies_are_lost(
    client, proxy, caplog
):
    client.sign_up(bot=True)
    dense = {"rows": 9, "cols": 9, "mines": 40, "boards": 2, "bots": True}
    unstarted, started = client.new_tournament(**dense), client.new_tournament(**dense)
    for _ in range(60):
        proxy.lose_reply()
        proxy.script.append(lambda forward: forward())
    assert client.play_tournament(unstarted.id, lambda *_: []).finished == 2
    assert client.play_tournament(started.id, lambda *_: [(0, 0)]).finished == 2
    assert games_in(client, unstarted) == []
    assert [game["status"] for game in games_in(client, started)] == ["resigned"] * 2
    assert caplog.text.count("Gave up 2 game(s)") == 2


def test_it_waits_for_the_opening_and_stops_at_the_close(bot, caplog, monkeypatch):
    monkeypatch.setattr("minesweeper._tournament_run._CLOSE_CHECK_S", 0)
    soon = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=0.5)
    tournament = bot.new_tournament(preset="expert", boards=50, bots=True, opens_at=soon)

    def closer(board, mines):
        bot.request("POST", f"/v1/tournaments/{tournament.id}/close")
        return [(0, 0)]

    standing = bot.play_tournament(tournament.id, closer)
    assert (standing.dealt, standing.finished) == (1, 0)
    assert "closed, with 50 of your boards unfinished" in caplog.text


@pytest.mark.parametrize("is_slow", [True, False])
def test_games_are_played_one_by_one_if_the_policy_is_slow_or_only_the_best_times_count(
    bot, monkeypatch, is_slow
):
    monkeypatch.setattr("minesweeper._tournament_run._ROUND_S", 0 if is_slow else 60)
    tournament = bot.new_tournament(boards=4, counted=4 if is_slow else 2, bots=True)

    def policy(board, mines):
        standing = standing_in(bot, tournament)
        assert standing["dealt"] == standing["finished"] + 1
        return best_moves(board, mines)

    assert bot.play_tournament(tournament.id, policy).finished == 4


def test_huge_answers_are_split_over_requests(bot, monkeypatch):
    monkeypatch.setattr("minesweeper._tournament_run._ROUND_S", 60)
    monkeypatch.setattr("minesweeper._tournament_run._GROWTH", 10)
    tournament = bot.new_tournament(rows=100, cols=100, mines=3000, boards=8, bots=True)
    everything = list(itertools.product(range(100), repeat=2))
    assert bot.play_tournament(tournament.id, lambda *_: everything).finished == 8
    assert {game["status"] for game in games_in(bot, tournament)} == {"lost"}


@pytest.mark.parametrize(
    "limit", [{"max_batch": 1}, {"max_bulk_moves": 3}, {"max_body_bytes": 320}]
)
def test_an_answer_that_is_split_to_fit_the_limits_is_played_whole(client, bot, proxy, api, limit):
    client.sign_up(bot=True)
    options = {"boards": 2, "bots": True, "no_guess": True, "same_boards": True, "seats": 2}
    tournament = client.new_tournament(**options)

    def boards_shown_to(entrant):
        shown = []

        def policy(board, mines):
            shown.append(board)
            return best_moves(board, mines)

        code = tournament.invitations.pop()
        assert entrant.play_tournament(tournament.id, policy, code=code).won == 2
        return shown

    proxy.edit(limits=api.read("/v1/config")["limits"] | limit)
    assert boards_shown_to(client) == boards_shown_to(bot)
    # This is the size of a request with three moves.
    assert max(int(headers.get("Content-Length", 0)) for headers in proxy.seen) <= 200


def test_it_carries_on_after_the_rate_limit_and_a_busy_service(client, proxy):
    client.sign_up(bot=True)
    tournament = client.new_tournament(rows=3, cols=3, mines=1, boards=3, bots=True)
    for status, code in [(429, "rate_limited"), (503, "unavailable")] * 4:
        proxy.script.append(lambda forward: forward())
        proxy.refuse(status, code)
    assert client.play_tournament(tournament.id, best_moves).finished == 3
    assert proxy.script == []


def test_a_rate_limit_that_outlasts_the_deadline_does_not_end_the_run(client, proxy, monkeypatch):
    monkeypatch.setattr("minesweeper._tournament_run._DEAL_PAUSE_S", 0)
    client.sign_up(bot=True)
    tournament = client.new_tournament(boards=1, bots=True)
    # The first deal is the fifth request.
    proxy.script += [lambda forward: forward()] * 4
    proxy.refuse(429, "rate_limited", retry_after="3600")
    assert client.play_tournament(tournament.id, best_moves).finished == 1
