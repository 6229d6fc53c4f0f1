"""These tests cover the `Idempotency-Key` header. `tests/faults/` adds crashes and more nodes."""

from uuid import uuid4

import pytest

from tests.support.api import RemoteGame, bearer, invalid, ok, refused
from tests.support.concurrency import at_once
from tests.support.keyed import OPERATIONS, answer_of, keyed_request
from tests.support.provider import running_provider
from tests.support.server import wait_for
from tests.support.sql import query

HOUR_MS = 3_600_000


@pytest.fixture(scope="module")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def request_for(club, provider):
    return lambda operation: keyed_request(operation, club.api, provider)


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_the_spec_offers_the_header_on_these_routes_and_shows_no_key(api):
    offered = {
        operation["operationId"]: parameter
        for methods in api.read("/openapi.json")["paths"].values()
        for operation in methods.values()
        for parameter in operation.get("parameters", ())
        if parameter["name"] == "Idempotency-Key"
    }
    assert sorted(offered) == sorted(OPERATIONS)
    for parameter in offered.values():
        assert parameter.keys() == {"name", "in", "required", "schema", "description"}
        assert (parameter["required"], parameter["schema"]) == (False, {"type": "string"})


@pytest.mark.sqlite_only
def test_a_key_has_22_to_255_visible_characters_with_or_without_quotes(api):
    def create(*keys):
        return api.post("/v1/games", headers=[(b"Idempotency-Key", key) for key in keys])

    for key in (uuid4().hex[:20].encode() + b"!~", uuid4().hex.encode().ljust(255, b"x")):
        assert ok(create(key), 201)["id"] == ok(create(b'"%s"' % key), 201)["id"]
    good = b"a" * 22
    bad = [b"", b"a" * 21, b'"%s"' % good[1:], b"a" * 256, good + b" b", good + "é".encode()]
    for keys in [*([key] for key in bad), (good, good)]:
        assert invalid(create(*keys)) == [("/header/Idempotency-Key", "invalid")]
    ignored = api.post(f"{api.game().path}/hint", headers={"Idempotency-Key": "short"})
    assert ok(ignored)["version"] == 1


def test_a_repeat_gives_the_resource_as_it_is_now_and_then_its_404(club, request_for):
    api, request = club.api, request_for("createGame")
    game = RemoteGame(api, ok(request.send(api), 201), request.token)
    game.do("flag", 0, 0)
    assert answer_of(request.send(api)) == (201, game.path, game.read())
    ok(game.delete(), 204)
    refused(request.send(api), 404, "game_not_found")

    request = request_for("createPlayer")
    player = ok(request.send(api), 201)
    assert ok(request.send(api), 201) == player
    api.change(player, name="Renamed")
    assert ok(request.send(api), 201) == player | {"name": "Renamed"}
    ok(api.delete("/v1/players/me", headers=bearer(player["token"])), 204)
    refused(request.send(api), 404, "player_not_found")


def test_a_revoked_token_and_a_replaced_invitation_are_not_found(club, request_for):
    api, request = club.api, request_for("createToken")
    ok(request.send(api), 201)
    ok(api.delete(request.path, headers=bearer(request.token)), 204)
    refused(request.send(api), 404, "not_found")

    request = request_for("createInvitation")
    ok(request.send(api), 201)
    ok(api.post(request.path, headers=bearer(request.token)), 201)
    refused(request.send(api), 404, "not_found")
    ok(api.delete(request.path.removesuffix("/invitation"), headers=bearer(request.token)), 204)
    refused(request.send(api), 404, "game_not_found")


def test_a_late_repeat_does_not_make_a_profile_public_again(club, request_for):
    request = request_for("updateMe")._replace(body={"public": True})
    assert ok(request.send(club.api))["public"] is True
    club.api.change({"token": request.token}, public=False)
    assert ok(request.send(club.api))["public"] is False


def test_another_route_or_body_is_refused_but_another_spelling_is_not(club, request_for):
    api, request = club.api, request_for("createGame")._replace(body={"rows": 5, "cols": 6})
    request.body["mines"] = 1
    first = ok(request.send(api), 201)
    assert ok(request._replace(body=dict(reversed(request.body.items()))).send(api), 201) == first
    for other in ({"body": {}}, {"path": "/v1/challenges"}):
        refused(request._replace(**other).send(api), 422, "idempotency_key_reused")
    assert len(api.read("/v1/players/me/games", request.token)["items"]) == 1


def test_a_key_belongs_to_the_player_or_to_nobody(club, request_for):
    api, request = club.api, request_for("createGame")
    same_player = ok(api.post("/v1/players/me/tokens", headers=bearer(request.token)), 201)["token"]
    tokens = [request.token, same_player, club.join(), None, None]
    ids = [ok(request._replace(token=token).send(api), 201)["id"] for token in tokens]
    assert [ids.index(each) for each in ids] == [0, 0, 2, 3, 3]
    refused(request._replace(token="mst_wrong").send(api), 401, "unauthorized")

    sign_up = request_for("createPlayer")
    assert ok(sign_up._replace(token="mst_wrong").send(api), 201) == ok(sign_up.send(api), 201)


def test_a_refused_request_does_not_use_its_key_up(club, request_for):
    club.join("Taken")
    request = request_for("createPlayer")
    refused(request._replace(body={"name": "Taken"}).send(club.api), 409, "name_taken")
    assert ok(request.send(club.api), 201)["name"] == request.body["name"]


@pytest.mark.slow
def test_a_key_is_remembered_for_an_hour(club, request_for):
    api, request = club.api, request_for("createToken")
    first = ok(request.send(api), 201)
    club.now += HOUR_MS - 1
    assert ok(request.send(api), 201) == first
    club.now += 1
    second = ok(request.send(api), 201)
    assert ok(request.send(api), 201) == second != first
    club.now += HOUR_MS + 60_000
    wait_for(lambda: query(api.database_url, "SELECT hash FROM idempotency_keys") == [])


@pytest.mark.parametrize(
    "operation",
    ["createGame", "createPlayer", "signIn", "createPuzzle", "createChallenge", "createTournament"],
)
def test_no_rate_limit_refuses_a_repeat(start_api, sqlite_url, provider, operation):
    api = start_api(sqlite_url, games_per_minute=1, players_per_minute=1, **provider.settings)
    request = keyed_request(operation, api, provider)
    answers = at_once(lambda _: answer_of(request.send(api)), range(5))
    assert answers == [(request.status, *answer_of(request.send(api))[1:])] * 5
    refused(request._replace(key=str(uuid4())).send(api), 429, "rate_limited")
