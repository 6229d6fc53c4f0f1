from tests.support.api import bearer, invalid, ok, refused
from tests.support.club import DAY_MS


def test_entering_answers_with_a_standing_and_is_safe_to_repeat(cup):
    tournament, ada = cup.create(), cup.api.player(name="Ada")
    refused(tournament.send("entrants", None), 401, "unauthorized")
    standing = ok(cup.api.post(f"{tournament.path}/entrants", headers=bearer(ada["token"])))
    assert standing == {
        "rank": 1,
        "player_id": ada["id"],
        "name": "Ada",
        "bot": False,
        "dealt": 0,
        "finished": 0,
        "won": 0,
        "win_rate": None,
        "win_rate_low": None,
        "win_rate_high": None,
        "time_ms": 0,
    }
    assert tournament.enter(cup.host["token"])["rank"] == 2
    cup.win_next(tournament, ada["token"], 700)
    again = tournament.enter(ada["token"])
    assert (again["won"], again["time_ms"], tournament.read()["entrants"]) == (1, 700, 2)


def test_players_may_enter_before_the_opening_but_not_after_the_close(cup):
    tournament = cup.create(opens_at="2027-01-16T08:00:00Z")
    early = cup.entrant(tournament)
    cup.club.now += 2 * DAY_MS
    refused(tournament.send("entrants", cup.club.join()), 409, "tournament_closed")
    assert tournament.enter(early)["rank"] == 1
    assert tournament.read()["entrants"] == 1


def test_each_code_admits_one_player_to_its_own_tournament(cup):
    tournament, other = cup.create(seats=2), cup.create(seats=1)
    first, second = tournament.created["invitations"]
    ada, bob = cup.entrant(tournament, code=first), cup.club.join()
    for wrong in (None, "", " ", "\0", "雷", first, second[:-1], *other.created["invitations"]):
        refused(tournament.send("entrants", bob, code=wrong), 403, "forbidden")
    refused(tournament.send("entrants", cup.host["token"]), 403, "forbidden")
    # A player who is in already needs no code, and does not use one up.
    for code in (None, first, second):
        assert tournament.enter(ada, code=code)["rank"] == 1
    assert tournament.enter(bob, code=second)["rank"] == 2


def test_a_code_works_with_the_text_that_is_pasted_with_it(cup):
    forms = (" {} ", "{}\r\n", '"{}",', '  "{}",\n', "'{}'", "\u00a0{}\u3000", "\ufeff{}", "“{}”")
    tournament = cup.create(seats=len(forms))
    for form, code in zip(forms, tournament.created["invitations"], strict=True):
        assert tournament.send("entrants", cup.club.join(), code=form.format(code)).is_success, form


def test_a_seat_stays_used_when_its_player_is_deleted(cup):
    tournament = cup.create(seats=1)
    [code] = tournament.created["invitations"]
    cup.delete_player(cup.entrant(tournament, code=code))
    refused(tournament.send("entrants", cup.club.join(), code=code), 403, "forbidden")


def test_a_refused_bot_or_banned_player_does_not_use_up_a_code(cup):
    tournament, banned = cup.create(seats=1), cup.api.player()
    [code] = tournament.created["invitations"]
    cup.api.moderate(banned, banned=True)
    refused(tournament.send("entrants", cup.club.join(bot=True), code=code), 403, "forbidden")
    refused(tournament.send("entrants", banned["token"], code=code), 403, "banned")
    cup.entrant(tournament, code=code)


def test_a_tournament_for_bots_admits_people_too(cup):
    tournament = cup.create(bots=True)
    for bot in (True, False):
        assert tournament.enter(cup.club.join(bot=bot))["bot"] is bot


def test_a_misnamed_code_is_refused(cup):
    response = cup.create().send("entrants", cup.host["token"], invitation="x")
    assert [pointer for pointer, _ in invalid(response)] == ["/invitation"]


def test_my_tournaments_are_those_that_i_host_or_entered_newest_first(cup):
    ada, mine, path = cup.club.join(), [], "/v1/players/me/tournaments"
    for hosts, enters in [(True, False), (False, True), (True, True), (False, False)] * 2:
        tournament = cup.api.tournament(ada) if hosts else cup.create()
        if enters:
            tournament.enter(ada)
        if hosts or enters:
            mine.insert(0, tournament.read())
    for limit in (1, 2, 5, 100):
        assert cup.api.all_pages(path, ada, limit=limit) == mine
    assert cup.api.read(path, ada, limit=6)["next_cursor"] is None
    assert cup.api.read(path, cup.club.join()) == {"items": [], "next_cursor": None}
    refused(cup.api.get(path), 401, "unauthorized")


def test_each_list_takes_only_its_own_cursors_however_large(cup):
    tournament, huge = cup.create(), "9" * 18
    token = cup.entrant(tournament)
    lists = {
        "/v1/players/me/tournaments": f"t{huge}",
        f"{tournament.path}/games": "b10000",
        f"{tournament.path}/standings": f"e{huge}.{huge}.{huge}",
    }
    for path, own in lists.items():
        for cursor in (*lists.values(), "", "b99999", f"{own}9"):
            response = cup.api.get(path, params={"cursor": cursor}, headers=bearer(token))
            if cursor == own:
                assert ok(response)["next_cursor"] is None
            else:
                assert invalid(response) == [("/query/cursor", "invalid")]
