import pytest

from tests.support.api import invalid, ok

LIST = "/v1/ratings/beginner"


def names(api, **query):
    page = api.read(LIST, **query)
    assert [item["rank"] for item in page["items"]] == list(range(1, page["total"] + 1))
    return [item["name"] for item in page["items"]]


def test_a_rating_is_listed_from_its_tenth_match_and_follows_its_player(arena):
    api, (ada, guest) = arena.api, arena.players("Ada", None)
    arena.beat(ada, guest, times=9)
    [rating] = arena.stats(ada)["ratings"]
    assert rating == rating | {"preset": "beginner", "matches": 9, "provisional": True}
    assert api.read(LIST, ada["token"]) == {
        "items": [],
        "total": 0,
        "me": None,
        "next_cursor": None,
    }

    arena.beat(ada, guest)
    [rating] = arena.stats(ada)["ratings"]
    assert rating["provisional"] is False
    entry = {
        "rank": 1,
        "player_id": ada["id"],
        "name": "Ada",
        "rating": rating["rating"],
        "matches": 10,
    }
    assert api.read(LIST, ada["token"]) == {
        "items": [entry],
        "total": 1,
        "me": entry,
        "next_cursor": None,
    }
    assert api.read("/v1/ratings/expert")["total"] == 0

    api.change(guest, name="Bob")
    assert names(api) == ["Ada", "Bob"]
    api.moderate(ada, banned=True)
    assert names(api) == ["Bob"]
    api.moderate(ada, banned=False, bot=True)
    assert (names(api), names(api, bots=True)) == (["Bob"], ["Ada"])
    ok(arena.delete(ada), 204)
    assert names(api, bots=True) == []


def test_pages_with_ties_and_the_page_around_the_caller(arena, monkeypatch):
    monkeypatch.setattr("service.features.ratings.skill.PROVISIONAL_MATCHES", 1)
    api, players = arena.api, arena.players(*"abcdefgh")
    for winner, loser in zip(players[::2], players[1::2], strict=True):
        arena.beat(winner, loser)
    everyone = api.all_pages(LIST, limit=3)
    assert [(item["rank"], item["name"]) for item in everyone] == list(enumerate("acegbdfh", 1))
    for player in players:
        page = api.read(LIST, player["token"], limit=3, around="me")
        start = (page["me"]["rank"] - 1) // 3 * 3
        assert (page["me"]["name"], page["items"]) == (player["name"], everyone[start : start + 3])
        assert (page["next_cursor"] is None) == (start == 6)


def test_each_preset_has_its_own_rating(arena, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr("service.features.matchmaking.repository.COUNTDOWN_MS", 0)
    ada, bob = arena.players("Ada", "Bob")
    for preset, winner in (("intermediate", ada), ("beginner", bob)):
        match = arena.api.match(ada["token"], bob["token"], preset=preset)
        match.game_of(winner["token"]).win_by_logic()
    ratings = [(each["preset"], each["rating"]) for each in arena.stats(ada)["ratings"]]
    assert ratings == [("beginner", 1394), ("intermediate", 1606)]


@pytest.mark.sqlite_only
def test_bad_requests(api):
    assert invalid(api.get("/v1/ratings/huge")) == [("/path/preset", "invalid")]
    assert invalid(api.get(LIST, params={"cursor": "r1.2.3"})) == [("/query/cursor", "invalid")]
    assert invalid(api.get(LIST, params={"period": "week"})) == [("/query/period", "unknown_field")]
