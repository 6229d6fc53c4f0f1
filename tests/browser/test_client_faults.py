"""This test drives the whole client package against a real server, through a faulty proxy."""

import json

import pytest

from service.engine.layout import Layout
from tests.browser.node import copy_scripts, declared_members, node
from tests.support.api import ADMIN_KEY
from tests.support.arena import LAYING, lay_board
from tests.support.club import TWO_CLICKS
from tests.support.example_site import OPENAPI
from tests.support.provider import running_provider
from tests.support.sizes import sized

CLASSES = {"Connection": "connection", "LiveGame": "live-game", "LiveChallenge": "live-challenge"}


def write_routes():
    paths = json.loads((OPENAPI / "openapi.json").read_text("utf-8"))["paths"]
    return {f"{how.upper()} {path}" for path in paths for how in paths[path] if how != "get"}


@pytest.mark.parametrize("seed", range(sized(1, full=4)))
def test_no_write_happens_twice_and_every_call_tells_the_truth(
    site, start_api, sqlite_url, monkeypatch, seed
):
    for name in LAYING:
        monkeypatch.setattr(name, lay_board)
    monkeypatch.setattr("service.engine.moves.place_mines", lambda *_: Layout.of(TWO_CLICKS))
    copy_scripts(site)
    with running_provider() as provider:
        api = start_api(sqlite_url, rate_limits=False, **provider.settings)
        settings = {
            "serviceUrl": str(api.base_url).rstrip("/"),
            "seed": seed,
            "adminKey": ADMIN_KEY,
            "idToken": provider.id_token("someone"),
        }
        used = json.loads(node(site, "client-faults.mjs", json.dumps(settings)))

    assert {"hang", "cut", "delay", "drop"} <= set(used["faults"])
    # If either of these fails, add a scenario to client-scenarios.mjs.
    assert write_routes() - set(used["routes"]) == set()
    public = {
        f"{name}.{member}"
        for name, module in CLASSES.items()
        for member in declared_members(site, module) - {"constructor"}
    }
    assert public - set(used["members"]) == set()
