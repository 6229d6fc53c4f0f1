import json

import pytest
from sqlalchemy import select

from service.db import jobs
from service.db.connections import operating_on
from service.db.tables import entrants
from service.db.urls import parse_url
from service.features.challenges import final_ranks
from service.features.games.creation import lay_board
from tests.support.api import ADMIN_KEY, bearer, invalid, refused
from tests.support.club import DAY_MS
from tests.support.server import wait_for
from tests.support.sql import query

HISTORY = "/v1/players/me/challenges"


def ids(items):
    return [item["challenge"]["id"] for item in items]


def test_a_streak_takes_any_daily_and_lasts_until_a_whole_day_is_missed(arena, monkeypatch):
    [ada] = arena.players("Ada")

    def streaks():
        return tuple(arena.stats(ada)[name] for name in ("daily_streak", "best_daily_streak"))

    arena.club.now += -arena.club.now % DAY_MS
    for _ in range(2):
        arena.win_alone(arena.api.daily(), ada, ms=DAY_MS - 1)
        arena.club.now += 1
    assert streaks() == (2, 2)
    arena.club.now += DAY_MS - 1
    assert streaks() == (2, 2)
    arena.club.now += 1
    assert streaks() == (0, 2)
    arena.win_alone(arena.api.daily(), ada)
    monkeypatch.setattr("service.features.challenges.service.lay_board", lay_board)
    game = arena.api.daily("intermediate").enter(ada["token"])
    game.do("reveal", **game.created["start"])
    arena.club.now += 1_000
    game.win_by_logic()
    assert streaks() == (1, 2)


def test_a_history_has_what_the_challenge_and_its_standings_say_and_can_be_filtered(arena):
    api, (ada, bob) = arena.api, arena.players("Ada", "Bob", public=True)
    daily, match = api.daily(), arena.beat(ada, bob)
    arena.win_alone(daily, ada)
    expert = api.challenge(ada["token"], preset="expert")
    expert.enter(ada["token"])
    assert api.read(HISTORY, ada["token"])["items"] == [
        {
            "challenge": each.read(ada["token"]),
            "standing": each.standings(ada["token"])["me"],
            "opponent": {"player_id": bob["id"], "name": "Bob"} if each is match else None,
        }
        for each in (expert, match, daily)
    ]
    filters = [{"kind": "Daily"}, {"preset": "beginner"}, {"kind": "match", "preset": "expert"}]
    found = [ids(api.all_pages(HISTORY, ada["token"], limit=1, **each)) for each in filters]
    assert found == [[daily.id], [match.id, daily.id], []]

    [seen] = api.read(f"/v1/players/{ada['id']}/challenges", bob["token"])["items"]
    assert seen == {
        "challenge": match.read(bob["token"]),
        "standing": match.standings()["items"][0],
        "opponent": {"player_id": bob["id"], "name": "Bob"},
    }
    assert invalid(api.get(f"{HISTORY}?kind=duel")) == [("/query/kind", "invalid")]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("tail", ["stats", "challenges", "records"])
def test_only_a_public_player_shows_progress_to_others(arena, tail):
    api, (ada, bob) = arena.api, arena.players("Ada", "Bob")
    arena.beat(ada, bob)
    arena.club.win(ada["token"], 500)
    path, own = f"/v1/players/{ada['id']}/{tail}", api.read(f"/v1/players/me/{tail}", ada["token"])
    assert own["items"]
    assert api.read(path, ada["token"]) == own
    refused(api.get(path, headers=bearer(bob["token"])), 403, "forbidden")
    refused(api.get(f"/v1/players/me/{tail}"), 401, "unauthorized")
    api.change(ada, public=True)
    assert len(api.read(path)["items"]) == len(own["items"])
    api.moderate(ada, banned=True)
    refused(api.get(path), 404, "player_not_found")


def test_a_banned_player_has_no_rank_of_any_kind(arena):
    [ada] = arena.players("Ada")
    arena.win_alone(arena.api.daily(), ada)
    arena.club.win(ada["token"], 500)
    arena.api.moderate(ada, banned=True)
    [played] = arena.api.read(HISTORY, ada["token"])["items"]
    [record] = arena.api.read("/v1/players/me/records", ada["token"])["items"]
    assert (played["standing"]["rank"], record["rank"], record["total"]) == (None, None, 0)


def test_records_keep_the_latest_personal_bests(club, monkeypatch):
    monkeypatch.setattr("service.features.progress.records.MAX_HISTORY", 3)
    token = club.join("Ada")
    games = [club.win(token, ms) for ms in (900, 800, 800, 850, 700, 600)]
    [record] = club.api.read("/v1/players/me/records", token)["items"]
    best = [games[number].read() for number in (5, 4, 1)]
    assert record == {
        "preset": "beginner",
        "no_guess": False,
        "first_click": "safe",
        "rank": 1,
        "total": 1,
        "history": [
            {"elapsed_ms": g["elapsed_ms"], "finished_at": g["finished_at"], "game_id": g["id"]}
            | {name: g["result"][name] for name in ("bbbv_per_second", "efficiency", "no_flags")}
            for g in best
        ],
    }


@pytest.mark.slow
def test_a_large_challenges_ranks_are_stored_after_its_close_and_again_after_a_void(
    arena, monkeypatch
):
    monkeypatch.setattr(final_ranks, "MAX_COUNTED_ENTRANTS", 5)
    monkeypatch.setattr(final_ranks, "RANKS_PER_STEP", 2)
    api, daily = arena.api, arena.api.daily()
    players = [*arena.players(*"abcd"), *arena.players(*"ef", bot=True)]
    small, trial = (api.challenge(players[0]["token"]) for _ in range(2))
    for challenge in (daily, trial):
        for player, ms in zip(players, (50, 10, 30, 30, 20, 60), strict=True):
            arena.win_alone(challenge, player, ms)
    arena.win_alone(small, players[0])

    def stored():
        ranks = select(entrants.c.player_id, entrants.c.final_rank).order_by("challenge_key")
        with operating_on(parse_url(api.database_url)) as connection:
            rows = connection.execute(ranks).all()
        return [[rank for id_, rank in rows if id_ == player["id"]] for player in players]

    assert stored() == [[None] * 3] + [[None] * 2] * 5
    arena.club.now += DAY_MS
    wait_for(lambda: stored() == [[4, None, 5], [1, 1], [2, 3], [3, 4], [1, 2], [2, 6]])
    api.admin("DELETE", f"/challenges/{daily.id}/standings/{players[2]['id']}")
    wait_for(lambda: [ranks[0] for ranks in stored()] == [3, 1, None, 2, 1, 2])


@pytest.mark.slow
def test_a_void_amid_the_storing_of_ranks_is_not_lost(arena, monkeypatch):
    api, daily, players = arena.api, arena.api.daily(), arena.players(*"abc")
    for player in players:
        arena.win_alone(daily, player)
    next_of_each, voided = jobs.next_of_each, []

    def read_and_void(*arguments):
        due = next_of_each(*arguments)
        if not voided and any(job.name == final_ranks.JOB.name and job.position for job in due):
            voided.append(
                api.admin("DELETE", f"/challenges/{daily.id}/standings/{players[0]['id']}")
            )
        return due

    monkeypatch.setattr(final_ranks, "MAX_COUNTED_ENTRANTS", 0)
    monkeypatch.setattr(final_ranks, "RANKS_PER_STEP", 1)
    monkeypatch.setattr(jobs, "next_of_each", read_and_void)
    arena.club.now += DAY_MS
    ranks = "SELECT final_rank FROM entrants ORDER BY sequence"
    wait_for(lambda: query(api.database_url, ranks) == [(None,), (1,), (2,)])


def test_a_history_names_the_opponent_of_a_match_until_they_are_banned_or_deleted(arena):
    api, (ada, bob, guest, eve) = arena.api, arena.players("Ada", "Bob", None, "Eve", public=True)
    api.challenge(bob["token"], duration_s=1).enter(ada["token"])
    for rival in (bob, guest, eve):
        arena.beat(ada, rival)

    def opponents():
        items = api.read(f"/v1/players/{ada['id']}/challenges")["items"]
        return [item["opponent"] for item in items]

    named = [{"player_id": each["id"], "name": each["name"]} for each in (eve, guest, bob)]
    assert opponents() == [*named, None]
    api.moderate(eve, banned=True)
    arena.delete(bob)
    assert opponents() == [None, named[1], None, None]


def test_a_moderator_reads_the_history_of_a_player_who_farmed_a_rating_and_covered_it_up(arena):
    api, [farmer] = arena.api, arena.players("Farmer")
    for guest in arena.players(None, None):
        arena.beat(farmer, guest).game_of(farmer["token"]).delete()
        arena.delete(guest)
    still_open = api.daily().enter(farmer["token"])
    api.moderate(farmer, banned=True)
    path = f"/v1/admin/players/{farmer['id']}/challenges"
    daily, *matches = api.all_pages(path, ADMIN_KEY, limit=2)
    assert (daily["challenge"]["status"], daily["standing"]["game_id"]) == ("open", still_open.id)
    assert [
        (each["challenge"]["outcome"], each["standing"]["rating_change"], each["opponent"])
        for each in matches
    ] == [("cleared", 86, None), ("cleared", 106, None)]
    assert api.read(path, ADMIN_KEY, kind="match")["items"] == matches
    refused(api.get(path, headers=bearer(farmer["token"])), 401, "unauthorized")
    refused(api.admin("GET", f"/players/{'x' * 22}/challenges"), 404, "player_not_found")


def test_the_export_has_each_challenge_and_rating(arena, monkeypatch):
    monkeypatch.setattr("service.features.export.service._GAMES_PER_STEP", 2)
    ada, bob = arena.players("Ada", "Bob")
    arena.beat(ada, bob, times=3)
    exported = arena.api.get("/v1/players/me/export", headers=bearer(ada["token"])).text
    lines = [json.loads(line) for line in exported.splitlines()]
    assert [line for line in lines if line["type"] in ("challenge", "rating")] == [
        *(item | {"type": "challenge"} for item in arena.api.all_pages(HISTORY, ada["token"])),
        arena.stats(ada)["ratings"][0] | {"type": "rating"},
    ]
    # The export has the opponent of each match, and nothing else of another player.
    assert exported.count(bob["id"]) == exported.count('"opponent":{') == 3
