"""These tests check the close, and the seal that keeps a tournament's games secret until then."""

import pytest

from tests.support.api import bearer, ok, refused
from tests.support.server import wait_for


@pytest.fixture(params=["by time", "by the host"])
def close(request, cup):
    """Returns a function that closes a tournament whose `duration_s` is at most a minute."""

    def close(tournament):
        if request.param == "by time":
            cup.club.now += 60_000
        else:
            tournament.close()
        assert tournament.read()["status"] == "closed"

    return close


def test_only_the_host_closes_and_a_second_close_changes_nothing(cup):
    tournament = cup.create()
    refused(tournament.send("close", None), 401, "unauthorized")
    refused(tournament.send("close", cup.entrant(tournament)), 403, "forbidden")
    cup.api.moderate(cup.host, banned=True)
    refused(tournament.send("close", cup.host["token"]), 403, "banned")
    cup.api.moderate(cup.host, banned=False)
    assert tournament.read()["status"] == "open"
    cup.club.now += 5_000
    closed = tournament.close()
    assert (closed["status"], closed["closes_at"]) == ("closed", "2027-01-15T08:00:05Z")
    cup.club.now += 5_000
    assert tournament.close() == closed | {"now": "2027-01-15T08:00:10Z"}


def test_a_tournament_that_is_closed_while_it_waits_never_opens(cup):
    tournament = cup.create(opens_at="2027-01-15T08:01:00Z")
    token = cup.entrant(tournament)
    closed = tournament.close()
    assert closed["opens_at"] == closed["closes_at"] == closed["now"]
    cup.club.now += 61_000
    refused(tournament.send("games", token), 409, "tournament_closed")


@pytest.mark.parametrize("after_ms", [5_000, 10_200], ids=["early", "just after its time"])
def test_the_hosts_close_holds_on_a_node_whose_clock_is_behind(cup, after_ms):
    tournament = cup.create(duration_s=10)
    token = cup.entrant(tournament)
    [game] = tournament.deal(token)
    game.do("reveal", 0, 0)
    cup.club.now += after_ms
    assert tournament.close()["closes_at"] <= tournament.created["closes_at"]
    cup.club.now -= 500
    assert game.do("reveal", 0, 8)["status"] == "won"
    assert (tournament.read()["status"], tournament.table("won")) == ("closed", [(0,)])


def test_a_win_counts_until_the_last_millisecond(cup):
    tournament = cup.create(duration_s=10)
    in_time, late = tournament.deal(cup.entrant(tournament), 2)
    late.do("reveal", 0, 0)
    cup.win(in_time, 9_999)
    cup.win(late, 1)
    assert tournament.table("finished", "won", "time_ms") == [(2, 1, 9_999)]


def test_a_game_goes_on_after_the_close_but_its_win_does_not_count(cup, close):
    tournament = cup.create(duration_s=60)
    [game] = tournament.deal(cup.entrant(tournament))
    game.do("reveal", 0, 0)
    close(tournament)
    game.do("flag", 0, 4)
    assert tournament.table("finished") == [(0,)]
    assert cup.win(game).read()["unranked_reason"] == "tournament"
    assert tournament.table("finished", "won", "time_ms") == [(1, 0, 0)]


def test_until_the_close_a_game_gets_no_help_and_a_loss_shows_nothing(cup, close):
    api, tournament = cup.api, cup.create(duration_s=60)
    games = ready, playing, lost, won = tournament.deal(cup.entrant(tournament), 4)
    playing.do("reveal", 0, 0)
    cup.lose(lost)
    cup.win(won)
    for game in games:
        for response in (
            game.send("pause"),
            game.send("hint"),
            game.send("analysis"),
            api.post("/v1/games", json={"from_game": game.id}),
            api.get(f"{game.path}/replay.evf"),
            api.get(f"{game.path}/board.mbf"),
        ):
            refused(response, 409, "challenge_open")
    assert ready.send("resign").status_code == 409
    assert (lost.read()["board"][1], lost.read()["result"]) == ("0003*****", None)
    assert api.read(f"{lost.path}/review")["loss"] == "avoidable"

    close(tournament)
    assert (lost.read()["board"][1], lost.read()["result"]["bbbv"]) == ("0003M****", 2)
    playing.do("hint")
    assert api.get(f"{won.path}/replay.evf").is_success
    again = api.game(from_game=lost.id).created
    assert (again["tournament_id"], again["board_number"]) == (None, None)


def test_its_games_count_in_no_statistic(cup):
    api, tournament = cup.api, cup.create()
    token = cup.entrant(tournament, "Ada", public=True)
    cup.club.win(token, 5_000)

    def statistics():
        paths = ["/v1/leaderboards/beginner", "/v1/players/me/stats", "/v1/players/me/challenges"]
        records = api.read("/v1/players/me/records", token)
        return records, [api.read(path, token) for path in paths]

    before = statistics()
    won, lost, abandoned, late = tournament.deal(token, 4)
    cup.win(won)
    cup.lose(lost)
    abandoned.do("reveal", 0, 0)
    ok(abandoned.delete(), 204)
    tournament.close()
    cup.win(late)
    assert statistics() == before


@pytest.mark.slow
def test_the_games_of_public_players_are_listed_after_the_close(cup, close, monkeypatch):
    monkeypatch.setattr("service.features.tournaments.closing.GAMES_PER_STEP", 2)
    api, tournament, other = cup.api, cup.create(duration_s=60), cup.create()
    ada, private, idle, bob = (
        cup.entrant(tournament, name, public=name != "private")
        for name in ("Ada", "private", "idle", "Bob")
    )
    games = [*tournament.deal(ada, 5), *tournament.deal(bob, 2)]
    cup.win(games[0])
    tournament.deal(private)
    other.enter(idle)
    other.deal(idle)
    profile = f"/v1/players/{cup.id_of(ada)}/games"
    # Making a profile public again lists its games anew, which must not include sealed ones.
    for public in (False, True):
        ok(api.patch("/v1/players/me", json={"public": public}, headers=bearer(ada)))

    def ids(path):
        return [each["id"] for each in api.all_pages(path, cup.host["token"])][::-1]

    assert ids("/v1/games") == ids(profile) == []
    close(tournament)
    assert ids(profile) == [game.id for game in games[:5]]
    wait_for(lambda: games[-1].id in ids("/v1/games"))
    assert ids("/v1/games") == [game.id for game in games]
