"""This test runs the guide's React board in Chromium, exactly as it is printed."""

import re

import pytest
from playwright.sync_api import expect

from service.engine.layout import Layout
from tests.browser.node import TOOLS, bundle, compile_strictly, escape_hatches
from tests.browser.page import stored_token
from tests.support.api import RemoteGame
from tests.support.club import TWO_CLICKS
from tests.support.example_site import serving
from tests.support.recipes import recipe

GUIDE = "front-end.md"


@pytest.mark.full_only
def test_the_guides_react_board_plays_a_game_under_strict_mode(
    site, service, new_page, monkeypatch
):
    monkeypatch.setattr("service.engine.moves.place_mines", lambda *_: Layout.of(TWO_CLICKS))
    for package in ("react", "react-dom", "@types"):
        (site / "node_modules" / package).symlink_to(TOOLS / package)
    code = recipe("<StrictMode>", GUIDE).replace("http://127.0.0.1:8000", str(service.base_url))
    source = site / "main.tsx"
    source.write_text(code, encoding="utf-8")
    compile_strictly(source, "--jsx", "react-jsx", "--skipDefaultLibCheck")
    assert escape_hatches(source) == []
    built = bundle(source, site / "main.js", "--jsx=automatic")
    # StrictMode runs effects twice only in React's development build.
    assert "react-dom-client.development.js" in built.read_text("utf-8")
    (site / "index.html").write_text(re.search("echo '(.*)'", recipe("index.html", GUIDE))[1])

    page, complaints, held = new_page(), [], []
    # React logs an error for an unstable snapshot. A missing icon would be logged as one too.
    page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
    page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    with serving(site) as url:
        page.goto(url)
        status, cells = page.locator("p"), page.get_by_role("button")
        expect(status).to_have_text("ready, 10 mines left")
        token = stored_token(page, service)
        [created] = service.read("/v1/players/me/games", token)["items"]
        game = RemoteGame(service, created, token)

        page.route("**/moves", lambda route: held.append(route))
        cells.first.click()
        expect(cells.first).to_have_text("·")
        page.unroute("**/moves")
        expect(status).to_have_text("playing, 10 mines left")

        cells.nth(4).click(button="right")
        cells.nth(4).click()
        expect(cells.nth(4)).to_have_text("#")
        game.do("flag", 1, 4)
        expect(status).to_have_text("playing, 8 mines left")
        cells.nth(8).click()
        expect(status).to_contain_text("won")
    assert [entry["action"] for entry in game.log()] == ["reveal", "flag", "flag", "reveal"]
    assert complaints == []
