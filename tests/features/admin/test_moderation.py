import secrets

import pytest

from service.errors import OperatorError
from service.runtime.logs import configure_logging, flush_logs
from service.settings import load_settings
from tests.contract.tour import first_example
from tests.support.api import ADMIN_KEY, RemoteGame, bearer, invalid, ok, refused
from tests.support.club import ONE_CLICK, Club

ME = "/v1/players/me"


def operations(api):
    return [
        (method, path, operation)
        for path, methods in api.read("/openapi.json")["paths"].items()
        for method, operation in methods.items()
    ]


def test_every_admin_operation_needs_the_key(api, start_api):
    player = api.player()
    keyless = start_api(api.database_url, admin_key=None)
    admin = [each for each in operations(api) if each[1].startswith("/v1/admin")]
    assert len(admin) == 8
    for method, path, operation in admin:
        assert operation["security"] == [{"adminKey": []}]
        url, body = (
            path.format(id=player["id"], record_id="1-a", player_id="x"),
            first_example(operation),
        )
        for token in (None, "x", ADMIN_KEY[:-1], ADMIN_KEY + "x", player["token"]):
            refused(api.request(method, url, json=body, headers=bearer(token)), 401, "unauthorized")
        refused(
            api.request(method, url, headers={"Authorization": b"Bearer \xff"}), 401, "unauthorized"
        )
        refused(
            keyless.request(method, url, json=body, headers=bearer(ADMIN_KEY)), 401, "unauthorized"
        )
    refused(api.get(ME, headers=bearer(ADMIN_KEY)), 401, "unauthorized")


@pytest.mark.slow
def test_a_banned_player_may_only_read_export_sign_out_and_leave(api):
    player = api.player()
    token = player["token"]
    games = [api.game("00100", owner) for owner in (token, None)]
    for game in games:
        game.do("reveal", 0, 0)
    puzzles = [api.puzzle(owner, theme="single") for owner in (token, None)]
    api.moderate(player, banned=True)
    # The first two operations change nothing, and `signIn` has its own tests. So has
    # `playBulkMoves`, which reports `banned` for each game.
    allowed = {"analyzePosition", "getPositionHint", "getVerdict", "signIn", "playBulkMoves"}
    allowed |= {"revokeOtherTokens", "revokeToken", "deleteMe"}
    writes = [
        (method, path, operation)
        for method, path, operation in operations(api)
        if method != "get" and "/admin/" not in path and operation["operationId"] not in allowed
    ]
    assert len(writes) >= 17
    for method, path, operation in writes:
        assert "`banned`" in operation["responses"]["403"]["description"]
        for each in puzzles if "/puzzles/" in path else games:
            url, body = path.format(id=each.id, player_id=player["id"]), first_example(operation)
            url += "?format=evf" if path == "/v1/replays" else ""
            refused(api.request(method, url, json=body, headers=bearer(token)), 403, "banned")
    refused(api.post("/v1/games", json={"no_guess": True}, headers=bearer(token)), 403, "banned")
    assert [game.read()["version"] for game in games] == [1, 1]
    for path in (ME, *(f"{ME}/{tail}" for tail in ("games", "stats", "tokens", "export"))):
        assert api.get(path, headers=bearer(token)).status_code == 200
    ok(api.delete(f"{ME}/tokens", headers=bearer(token)), 204)
    second = ok(api.admin("POST", f"/players/{player['id']}/tokens"), 201)["token"]
    ok(api.delete(f"{ME}/tokens/current", headers=bearer(token)), 204)
    ok(api.delete(ME, headers=bearer(second)), 204)


def test_a_ban_stops_a_live_game_on_every_node_and_lifting_it_brings_all_back(club, start_api):
    api, player = club.api, club.api.player(name="cheat", public=True)
    club.win(player["token"], 1_000)
    game = club.start(player["token"])
    elsewhere = RemoteGame(start_api(api.database_url), game.created, player["token"])
    elsewhere.do("flag", 0, 4)
    profile = f"/v1/players/{player['id']}"
    paths = [
        profile,
        f"{profile}/stats",
        f"{profile}/games",
        "/v1/games",
        "/v1/leaderboards/beginner",
    ]
    before = [api.read(path) for path in paths]

    assert api.moderate(player, banned=True)["banned"]
    refused(elsewhere.batch(("unflag", 0, 4), sender="a", seq=1), 403, "banned")
    for path in paths[:3]:
        refused(api.get(path), 404, "player_not_found")
    assert [api.read(path)["items"] for path in paths[3:]] == [[], []]

    api.moderate(player, banned=False)
    assert [api.read(path) for path in paths] == before
    assert elsewhere.do("reveal", 0, 8)["ranked"]


def test_voiding_a_record_brings_up_the_next_best(club):
    api, token = club.api, club.join("quick")
    club.win(token, 9_000)
    fastest = club.win(token, 100)
    won = fastest.read()
    record_id = api.read("/v1/leaderboards/beginner")["items"][0]["record_id"]
    for unknown in ("x", "%00", record_id + "0", "9" * 30 + "-a"):
        refused(api.admin("DELETE", f"/records/{unknown}"), 404, "not_found")
    ok(api.admin("DELETE", f"/records/{record_id}"), 204)
    refused(api.admin("DELETE", f"/records/{record_id}"), 404, "not_found")
    assert fastest.read() == won | {"ranked": False, "unranked_reason": "voided"}
    assert club.top() == club.top(period="day") == [("quick", 9_000)]


def test_a_record_id_is_never_used_twice(club):
    ids = set()
    for _ in range(2):
        player = club.api.player(name="again")
        club.win(player["token"], 1_000)
        ids.add(club.api.read("/v1/leaderboards/beginner")["items"][0]["record_id"])
        ok(club.api.admin("DELETE", f"/players/{player['id']}"), 204)
    assert len(ids) == 2
    for method, tail in [("DELETE", ""), ("PATCH", ""), ("POST", "/tokens")]:
        for unknown in (player["id"], "%00"):
            refused(club.api.admin(method, f"/players/{unknown}{tail}"), 404, "player_not_found")


def test_a_bot_that_becomes_a_person_may_no_longer_batch_its_running_game(api):
    player = api.player(bot=True)
    game = api.game(token=player["token"])
    api.moderate(player, bot=False)
    assert ok(game.batch(("flag", 0, 0)))["unranked_reason"] == "batched"
    linking = api.admin("PATCH", f"/players/{player['id']}", linked=True)
    assert invalid(linking) == [("/linked", "invalid")]


@pytest.mark.both_databases
def test_players_are_found_by_the_start_of_their_name_and_paged(api):
    prefix = secrets.token_hex(4)
    names = [f"{prefix}{tail}" for tail in ("Straße", "%", "_x", "a", "STRASSEN")]
    made = [api.player(name=name) for name in names]

    def found(name, **query):
        return api.all_pages("/v1/admin/players", ADMIN_KEY, name=name, **query)

    newest_first = sorted(made, key=lambda each: each["created_at"].rstrip("Z"), reverse=True)
    listed = found(prefix.upper(), limit=2)
    assert [each["created_at"] for each in listed] == [each["created_at"] for each in newest_first]
    assert sorted(each["name"] for each in listed) == sorted(names)
    assert api.read("/v1/admin/players", ADMIN_KEY, name="") == api.read(
        "/v1/admin/players", ADMIN_KEY
    )
    assert [len(found(prefix + tail)) for tail in ("strass", "%", "_")] == [2, 1, 1]
    refused(api.admin("PATCH", f"/players/{made[0]['id']}", name=names[3]), 409, "name_taken")


def test_each_change_is_logged_by_ids(start_api, sqlite_url, monkeypatch, capfd):
    club = Club(start_api(sqlite_url), monkeypatch)
    player = club.api.player(name="before")
    club.win(player["token"], 1_000)
    record_id = club.api.read("/v1/leaderboards/beginner")["items"][0]["record_id"]
    configure_logging()
    try:
        club.api.moderate(player, name="afterwards")
        token = ok(club.api.admin("POST", f"/players/{player['id']}/tokens"), 201)["token"]
        ok(club.api.admin("DELETE", f"/records/{record_id}"), 204)
        ok(club.api.admin("DELETE", f"/players/{player['id']}"), 204)
    finally:
        configure_logging(30)
    flush_logs()
    log = capfd.readouterr().err
    lines = [line for line in log.splitlines() if '"event":"admin_' in line]
    assert [player["id"] in line for line in lines] == [True] * 4
    assert [text for text in ("afterwards", token, ADMIN_KEY) if text in log] == []


def test_blocked_names_in_utf_16_are_refused_with_advice(tmp_path, monkeypatch):
    path = tmp_path / "names.txt"
    path.write_text("admin", "utf-16")
    monkeypatch.setenv("MINESWEEPER_BLOCKED_NAMES_FILE", str(path))
    with pytest.raises(OperatorError, match=r"BLOCKED_NAMES_FILE: save .* as UTF-8"):
        load_settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_blocked_names(start_api, sqlite_url, tmp_path, encoding):
    path = tmp_path / "names.txt"
    path.write_bytes("Admin\r\n\r\n *://* \r\nmod[0-9]?\r\nStraße\r\n".encode(encoding))
    api = start_api(sqlite_url, blocked_names_file=path)
    player = api.player(name="administrator")
    for name in ("ADMIN", "\uff41dmin", "ad\u200dmin", "see http://x", "Mod1a", "strasse"):
        assert invalid(api.post("/v1/players", json={"name": name})) == [("/name", "invalid")]
    renaming = api.patch(ME, json={"name": "admin"}, headers=bearer(player["token"]))
    assert invalid(renaming) == [("/name", "invalid")]
    assert api.moderate(player, name="admin")["name"] == "admin"


@pytest.mark.parametrize(
    ("ms", "bot", "reason"),
    [(200, False, None), (199, False, "too_fast"), (0, False, "too_fast"), (0, True, None)],
)
def test_a_person_cannot_win_faster_than_the_setting(
    start_api, sqlite_url, monkeypatch, ms, bot, reason
):
    club = Club(start_api(sqlite_url, max_human_speed=10), monkeypatch)
    token = club.join("quick", bot=bot)
    won = club.win(token, ms).read()
    assert (won["result"]["bbbv"], won["unranked_reason"]) == (2, reason)
    assert len(club.top(bots=bot)) == (reason is None)
    club.board = ONE_CLICK
    assert club.start(token).read()["unranked_reason"] == "lucky"
