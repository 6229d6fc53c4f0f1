"""These tests check what the deletion of a player, the export and `prune` do with tournaments."""

import json

from service.cli.prune import prune_before
from service.db.urls import parse_url
from tests.support.api import bearer, refused
from tests.support.club import DAY_MS
from tests.support.sql import query

TABLES = ("tournaments", "tournament_entrants", "tournament_invitations", "tournament_boards")


def prune(cup, age_ms=DAY_MS):
    """Prunes, checks that a dry run had foretold the counts, and returns them."""
    arguments = parse_url(cup.api.database_url), cup.club.now - age_ms, lambda *_: None
    foretold = prune_before(*arguments, owned_games=True, dry_run=True)
    pruned = prune_before(*arguments, owned_games=True)
    assert pruned == foretold
    return {name: count for name, count in pruned._asdict().items() if count}


def exported(cup, token, kind):
    text = cup.api.get("/v1/players/me/export", headers=bearer(token)).text
    return [line for line in map(json.loads, text.splitlines()) if line.pop("type") == kind]


def test_a_tournament_goes_on_without_its_deleted_host(cup):
    tournament = cup.create(seats=3)
    codes = tournament.created["invitations"]
    tournament.enter(cup.host["token"], code=codes[0])
    cup.win_next(tournament, cup.host["token"], 100)
    ada = cup.entrant(tournament, "Ada", code=codes[1])
    before = tournament.read()
    cup.delete_player(cup.host["token"])
    assert tournament.read() == before | {"host_id": None, "entrants": 1}
    cup.win_next(tournament, cup.entrant(tournament, "Bob", code=codes[2]), 100)
    assert tournament.table("rank", "name") == [(1, "Bob"), (2, "Ada")]
    refused(tournament.send("close", ada), 403, "forbidden")


def test_a_deleted_entrant_leaves_nothing_in_any_of_their_tournaments(cup, monkeypatch):
    monkeypatch.setattr("service.features.tournaments.retention._TOURNAMENTS_PER_STEP", 2)
    tournaments, token = [cup.create() for _ in range(3)], cup.club.join()
    for tournament in tournaments:
        tournament.enter(token)
        won, unfinished = tournament.deal(token, 2)
        cup.win(won)
    tournaments[0].close()
    cup.delete_player(token)
    assert [each.standings()["total"] for each in tournaments] == [0, 0, 0]
    refused(cup.api.get(unfinished.path), 404, "game_not_found")
    assert query(cup.api.database_url, "SELECT * FROM tournament_entrants") == []


def test_the_export_has_each_tournament_with_the_players_own_totals(cup, monkeypatch):
    monkeypatch.setattr("service.features.export.service._TOURNAMENTS_PER_STEP", 1)
    entered = cup.create()
    token = cup.entrant(entered)
    hosted = cup.api.tournament(token, name="周末杯")
    cup.create()
    cup.win_next(entered, cup.entrant(entered), 100)
    won, lost = entered.deal(token, 2)
    cup.win(won, 300)
    cup.lose(lost)
    standing = entered.standings(token)["me"]
    totals = {
        name: standing[name] for name in standing.keys() - {"rank", "player_id", "name", "bot"}
    }
    assert exported(cup, token, "tournament") == [
        hosted.read() | {"totals": None},
        entered.read() | {"totals": totals},
    ]
    boards = {game["id"]: game["board"] for game in exported(cup, token, "game")}
    assert boards == {game.id: game.read()["board"] for game in (won, lost)}
    cup.api.moderate({"id": cup.id_of(token)}, banned=True)
    assert exported(cup, token, "tournament")[1]["totals"] == totals


def test_prune_spares_the_guests_and_games_of_a_tournament_until_it_is_long_closed(cup):
    api, host = cup.api, cup.club.join()
    tournament = api.tournament(host, seats=3, duration_s=10 * 86_400)
    waiting = api.tournament(cup.club.join(), opens_at="2027-02-14T08:00:00Z")
    cup.entrant(waiting)
    codes = tournament.created["invitations"]
    cup.entrant(tournament, code=codes[0])
    won, _ = tournament.deal(cup.entrant(tournament, code=codes[1]), 2)
    cup.win(won)
    cup.club.now += 9 * DAY_MS
    assert prune(cup, age_ms=0) == {}
    cup.club.now += 3 * DAY_MS
    assert prune(cup) == {"idle_guests": 3, "empty_tournaments": 1}
    refused(api.get(tournament.path), 404, "tournament_not_found")
    assert waiting.read()["entrants"] == 1
    counts = [len(query(api.database_url, f"SELECT * FROM {table}")) for table in TABLES]
    assert counts == [1, 1, 0, 0]


def test_prune_keeps_a_closed_tournament_and_its_wins_while_it_has_an_entrant(cup):
    tournament = cup.create(duration_s=60)
    token = cup.entrant(tournament, "Ada")
    won, _ = tournament.deal(token, 2)
    cup.win(won, 400)
    cup.club.now += 2 * DAY_MS
    assert prune(cup) == {"owned_games": 2}
    assert tournament.table("dealt", "finished", "won", "time_ms") == [(2, 2, 1, 400)]
    cup.delete_player(token)
    assert prune(cup, age_ms=3 * DAY_MS) == {}
    assert prune(cup) == {"empty_tournaments": 1}
