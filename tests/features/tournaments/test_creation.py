from uuid import uuid4

import pytest

from service.features.tournaments.creation_schemas import NewTournament
from tests.support.api import bearer, invalid, ok, refused
from tests.support.club import DAY_MS

# The club's clock starts at this time.
NOW = "2027-01-15T08:00:00Z"


def post(cup, headers=None, **fields):
    sent = bearer(cup.host["token"]) | (headers or {})
    return cup.api.post("/v1/tournaments", json=fields, headers=sent)


def hosted(cup):
    return cup.api.read("/v1/players/me/tournaments", cup.host["token"])["items"]


def test_the_defaults_are_ten_beginner_boards_for_a_day(cup):
    response = cup.api.post("/v1/tournaments", headers=bearer(cup.host["token"]))
    created = ok(response, 201)
    assert created.pop("invitations") == []
    assert created == {
        "id": created["id"],
        "name": None,
        "status": "open",
        "host_id": cup.host["id"],
        "preset": "beginner",
        "rows": 9,
        "cols": 9,
        "mines": 10,
        "no_guess": False,
        "first_click": "safe",
        "start": None,
        "boards": 10,
        "counted": 10,
        "same_boards": False,
        "seats": None,
        "bots": False,
        "opens_at": NOW,
        "closes_at": "2027-01-16T08:00:00Z",
        "now": NOW,
        "entrants": 0,
    }
    assert cup.api.read(response.headers["location"]) == created


def test_null_means_the_default_in_every_field(cup):
    nulls = dict.fromkeys(NewTournament.model_fields)
    assert cup.create(**nulls).read() | {"id": 0} == cup.create().read() | {"id": 0}


def test_the_largest_values_are_stored(cup):
    fields = {
        "name": "雷" * 64,
        "rows": 100,
        "cols": 100,
        "mines": 9_991,
        "first_click": "opening",
        "start": {"row": 99, "col": 99},
        "boards": 10_000,
        "counted": 10_000,
        "same_boards": True,
        "seats": 1_000,
        "bots": True,
        "opens_at": "2027-02-14T08:00:00Z",
    }
    tournament = cup.create(**fields, duration_s=30 * 86_400)
    expected = fields | {"preset": None, "status": "waiting", "closes_at": "2027-03-16T08:00:00Z"}
    assert tournament.read().items() >= expected.items()
    assert len(set(tournament.created["invitations"])) == 1_000


def test_bad_options_are_refused_and_create_nothing(cup):
    for pointer, bodies in {
        "/name": [{"name": each} for each in ("x" * 65, "", " ", "a\0", "a\nb", "a\u202eb", 7)],
        "/boards": [{"boards": each} for each in (0, 10_001, "10", 1.5, True)]
        + [{"boards": 101, "no_guess": True}],
        "/counted": [{"counted": 0}, {"counted": 11}, {"boards": 3, "counted": 4}],
        "/seats": [{"seats": 0}, {"seats": 1_001}],
        "/same_boards": [{"same_boards": True}],
        "/first_click": [{"first_click": "unprotected"}, {"first_click": "safe", "no_guess": True}],
        "/duration_s": [{"duration_s": 0}, {"duration_s": 30 * 86_400 + 1}],
        "/mines": [{"rows": 3, "cols": 3, "mines": 9}],
        "/preset": [{"preset": "hard"}],
        "/bots": [{"bots": "yes"}],
        "/seed": [{"seed": 1}],
        "/lives": [{"lives": 3}],
    }.items():
        for body in bodies:
            assert [each for each, _ in invalid(post(cup, **body))] == [pointer], body
    assert invalid(post(cup, preset="expert", rows=9, cols=9, mines=10))
    refused(post(cup, start={"row": 9, "col": 0}), 422, "out_of_bounds")
    assert hosted(cup) == []


def test_a_host_needs_a_token_and_no_ban(cup):
    refused(cup.api.post("/v1/tournaments", json={}), 401, "unauthorized")
    cup.api.moderate(cup.host, banned=True)
    refused(post(cup), 403, "banned")


def test_shared_boards_fix_the_start(cup):
    def start(**fields):
        return cup.create(same_boards=True, seats=1, **fields).read()["start"]

    assert start() == {"row": 0, "col": 0}
    assert start(first_click="opening", preset="expert") == {"row": 8, "col": 15}
    assert start(start={"row": 1, "col": 2}) == {"row": 1, "col": 2}


def test_names_and_words_are_taken_as_people_type_them(cup):
    read = cup.create(name=" 周末杯 🏆\n", preset="Expert", first_click="OPENING").read()
    assert (read["name"], read["preset"], read["first_click"]) == ("周末杯 🏆", "expert", "opening")


def test_an_opening_time_may_have_any_offset(cup):
    for text in (
        "2027-01-16T09:30:00Z",
        "2027-01-16T09:30:00.000Z",
        "2027-01-16t09:30:00z",
        "2027-01-16T17:30+08:00",
        " 2027-01-16 04:30:00-0500 ",
        "2027-01-16T09:30:00.0000000+00:00",
    ):
        read = cup.create(opens_at=text, duration_s=60).read()
        assert (read["opens_at"], read["closes_at"]) == (
            "2027-01-16T09:30:00Z",
            "2027-01-16T09:31:00Z",
        )


def test_an_ambiguous_or_distant_opening_time_is_refused(cup):
    for unclear in ("2027-01-16T09:30:00", "2027-01-16", "01/02/2027", "", cup.club.now + DAY_MS):
        response = post(cup, opens_at=unclear)
        assert invalid(response) == [("/opens_at", "invalid")]
        assert "offset from UTC" in response.json()["detail"]
    for distant in (
        "2027-02-14T08:00:00.001Z",
        "2027-01-15T07:54:59Z",
        "0001-01-01T00:00:00+23:00",
        "9999-12-31T23:59:59-23:00",
    ):
        assert invalid(post(cup, opens_at=distant)) == [("/opens_at", "out_of_range")]


def test_an_opening_time_that_has_just_passed_means_now(cup):
    read = cup.create(opens_at="2027-01-15T07:55:00Z", duration_s=60).read()
    assert (read["status"], read["opens_at"]) == ("open", NOW)
    assert read["closes_at"] == "2027-01-15T08:01:00Z"


def test_a_repeat_gets_the_same_codes_even_when_its_opening_time_has_passed(cup):
    key, fields = {"Idempotency-Key": str(uuid4())}, {"seats": 3, "opens_at": NOW}
    first = ok(post(cup, key, **fields), 201)
    cup.club.now += 600_000
    assert ok(post(cup, key, **fields), 201) == first | {"now": "2027-01-15T08:10:00Z"}
    assert len(hosted(cup)) == 1
    assert not set(cup.create(seats=3).created["invitations"]) & set(first["invitations"])


def test_every_route_answers_404_for_an_unknown_id(cup):
    headers = bearer(cup.host["token"])
    for unknown in ("x" * 22, "short", "%00", "雷"):
        for method, tails in {
            "GET": ("", "/games", "/standings", "/standings.csv"),
            "POST": ("/entrants", "/games", "/close"),
        }.items():
            for tail in tails:
                reply = cup.api.request(method, f"/v1/tournaments/{unknown}{tail}", headers=headers)
                refused(reply, 404, "tournament_not_found")


@pytest.mark.sqlite_only
def test_refusals_that_a_player_can_meet_are_translated(cup):
    stranger, bot, host = cup.club.join(), cup.club.join(bot=True), cup.host["token"]
    seated, closed = cup.create(seats=1), cup.create()
    waiting = cup.create(opens_at="2027-01-16T08:00:00Z")
    closed.close()
    waiting.enter(host)
    seated.enter(host, code=seated.created["invitations"][0])
    [game] = seated.deal(host)
    for status, method, path, token, body in (
        (422, "POST", "/v1/tournaments", host, {"counted": 11}),
        (422, "POST", "/v1/tournaments", host, {"boards": 101, "no_guess": True}),
        (422, "POST", "/v1/tournaments", host, {"name": "x" * 65}),
        (422, "POST", "/v1/tournaments", host, {"opens_at": "2020-01-01T00:00:00Z"}),
        (422, "POST", "/v1/tournaments", host, {"opens_at": "2040-01-01T00:00:00Z"}),
        (404, "GET", f"/v1/tournaments/{'x' * 22}", None, None),
        (403, "POST", f"{seated.path}/entrants", stranger, {}),
        (403, "POST", f"{seated.path}/entrants", stranger, {"code": "wrong"}),
        (403, "POST", f"{waiting.path}/entrants", bot, {}),
        (409, "POST", f"{closed.path}/entrants", stranger, {}),
        (403, "POST", f"{seated.path}/games", stranger, {}),
        (409, "POST", f"{waiting.path}/games", host, {}),
        (403, "GET", f"{seated.path}/games?player_id=x", host, None),
        (404, "GET", f"{closed.path}/games?player_id=x", host, None),
        (403, "POST", f"{seated.path}/close", stranger, None),
        (409, "POST", f"{game.path}/hint", host, None),
    ):
        headers = bearer(token) | {"Accept-Language": "zh-CN"}
        response = cup.api.request(method, path, json=body, headers=headers)
        assert response.status_code == status, path
        assert response.json()["detail"].endswith("。"), response.text
    assert "锦标赛" in response.json()["detail"]
