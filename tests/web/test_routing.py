"""These tests check that a route written as in FastAPI's docs behaves as those docs say."""

from typing import Annotated

import httpx
import pytest
from fastapi import APIRouter, Depends, Header, HTTPException, Path, Response
from pydantic import BaseModel
from starlette.testclient import TestClient

from service import app
from service.db.migrate import migrate
from service.db.urls import parse_url
from service.features.games import move_routes
from service.features.players.auth import CurrentCaller
from service.settings import Settings
from service.web.fast_path import on_fast_path
from service.web.routing import JsonRoute, long_running
from tests.support.api import RemoteGame, bearer, invalid, ok, refused


class Note(BaseModel):
    text: str


async def refuse():
    raise HTTPException(403, "Not you.")


async def page(skip: int = 0):
    return skip


@pytest.fixture
def router(monkeypatch):
    added = APIRouter(route_class=JsonRoute)
    monkeypatch.setattr(app, "ROUTERS", [*app.ROUTERS, added])
    return added


def test_a_dependency_runs_on_a_route_with_a_body(router, start_api, sqlite_url):
    @router.post("/refused", dependencies=[Depends(refuse)])
    async def never(note: Note) -> Note:
        return note

    @router.put("/notes/{number}")
    def echo(number: int, note: Note, skip: Annotated[int, Depends(page)]) -> list[str]:
        return [note.text[skip:]] * number

    api = start_api(sqlite_url)
    problem = refused(api.post("/refused", json={"text": ""}), 403, "forbidden")
    assert problem["detail"] == "Not you."
    assert ok(api.put("/notes/2?skip=1", content='{"text": "abc"}')) == ["bc", "bc"]
    assert invalid(api.put("/notes/x", json={"text": ""})) == [("/path/number", "wrong_type")]
    assert invalid(api.put("/notes/1?skp=1")) == [("/query/skp", "unknown_field")]
    assert "put" in api.read("/openapi.json")["paths"]["/notes/{number}"]


def test_declaring_auth_enforces_it_and_shows_in_the_spec(router, start_api, sqlite_url):
    @router.post("/signed")
    async def signed(note: Note, caller: CurrentCaller) -> Note:
        return Note(text=note.text + caller.player.name)

    api = start_api(sqlite_url)
    for token in (None, "unknown"):
        refused(api.post("/signed", json={"text": ""}, headers=bearer(token)), 401, "unauthorized")
    assert invalid(api.post("/signed")) == [("/text", "missing")]
    headers = bearer(api.player(name="me")["token"])
    assert ok(api.post("/signed", json={"text": "by "}, headers=headers)) == {"text": "by me"}
    operation = api.read("/openapi.json")["paths"]["/signed"]["post"]
    assert (operation["security"], "401" in operation["responses"]) == ([{"bearer": []}], True)


@pytest.mark.parametrize(
    ("status", "code"),
    [(401, "unauthorized"), (404, "not_found"), (409, "conflict"), (429, "rate_limited")],
)
def test_an_http_exception_is_a_problem_with_its_status(
    router, start_api, sqlite_url, status, code
):
    @router.get("/raises")
    async def raises() -> None:
        raise HTTPException(status, "The cause.", {"X-Cause": "1"})

    response = start_api(sqlite_url).get("/raises")
    assert refused(response, status, code)["detail"] == "The cause."
    assert response.headers["x-cause"] == "1"


def test_a_fast_route_answers_as_it_would_without_the_fast_path(router, start_api, sqlite_url):
    @router.get("/fast/{count}")
    @on_fast_path
    async def fast(count: Annotated[int, Path(le=3)], text: str = "a") -> Note:
        return Note(text=text * count)

    api = start_api(sqlite_url)
    assert api.read("/fast/2") == {"text": "aa"}
    assert api.read("/fast/2", text="b") == {"text": "bb"}
    assert invalid(api.get("/fast/4")) == [("/path/count", "out_of_range")]
    assert invalid(api.get("/fast/1?txt=")) == [("/query/txt", "unknown_field")]
    assert (api.head("/fast/1").status_code, api.post("/fast/1").status_code) == (200, 405)


@pytest.mark.slow
def test_a_game_is_played_through_starlettes_test_client(sqlite_url):
    migrate(parse_url(sqlite_url))
    with TestClient(app.create_app(Settings(database_url=sqlite_url))) as client:
        game = RemoteGame(client, ok(client.post("/v1/games", json={"layout": ["00100"]}), 201))
        assert game.do("reveal", 0, 0)["status"] == "playing"
        assert game.do("pause")["status"] == "paused"


@pytest.mark.anyio
@pytest.mark.slow
async def test_a_game_is_played_through_httpxs_asgi_transport(sqlite_url):
    migrate(parse_url(sqlite_url))
    served = app.create_app(Settings(database_url=sqlite_url))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(served), base_url="http://service")
    async with served.router.lifespan_context(served), client:
        created = await client.post("/v1/games", json={"layout": ["001"]})
        played = await client.post(
            f"{created.headers['location']}/reveal", json={"row": 0, "col": 0}
        )
    assert ok(played)["status"] == "won"


async def plain(note: Note) -> Note: ...
def not_async(note: Note) -> Note: ...
async def no_body() -> Note: ...
async def with_query(note: Note, skip: int) -> Note: ...
async def with_header(note: Note, agent: Annotated[str, Header()]) -> Note: ...
async def with_response(note: Note, response: Response) -> Note: ...
async def with_nested_dependency(note: Note, skip: Annotated[int, Depends(page)]) -> Note: ...
async def returning_a_list(note: Note) -> list[Note]: ...
@long_running
async def taking_turns(note: Note) -> Note: ...


@pytest.mark.parametrize(
    ("endpoint", "options"),
    [
        (plain, {"dependencies": [Depends(refuse)]}),
        (plain, {"status_code": 201}),
        (plain, {"response_model_exclude": {"text"}}),
        (not_async, {}),
        (no_body, {}),
        (with_query, {}),
        (with_header, {}),
        (with_response, {}),
        (with_nested_dependency, {}),
        (returning_a_list, {}),
        (taking_turns, {}),
    ],
)
@pytest.mark.slow
def test_misusing_the_fast_path_fails_at_start_up(router, endpoint, options):
    router.post("/fine")(on_fast_path(plain))
    app.create_app(Settings())
    router.post("/fast/{name}", **options)(on_fast_path(endpoint))
    with pytest.raises(TypeError, match=r"/fast/\{name} cannot be on the fast path"):
        app.create_app(Settings())


def test_a_dependency_around_the_move_routes_is_not_skipped_silently(router):
    router.include_router(move_routes.router, prefix="/v2", dependencies=[Depends(refuse)])
    with pytest.raises(TypeError, match="does not support a dependency"):
        app.create_app(Settings())


def test_a_204_has_no_content_type(api):
    response = api.delete("/v1/players/me", headers=bearer(api.player()["token"]))
    assert (response.status_code, response.headers.get("content-type")) == (204, None)
