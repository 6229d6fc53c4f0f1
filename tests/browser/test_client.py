"""These tests install the client package outside the checkout, and run it without a DOM."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from service.engine.layout import Layout
from tests.browser.node import (
    bundle,
    compile_strictly,
    copy_scripts,
    declared_members,
    escape_hatches,
    node,
)
from tests.browser.page import stored_token
from tests.support.api import RemoteGame
from tests.support.club import TWO_CLICKS
from tests.support.example_site import OPENAPI, PACKAGES, serving
from tests.support.recipes import blocks, recipe

HERE = Path(__file__).parent
GUIDE = "front-end.md"


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("client*.test.mjs")))
def test_the_client_against_a_scripted_network(site, name):
    copy_scripts(site)
    cases = site / name
    said = node(site, "--test-reporter=tap", cases)
    passed = int(re.search(r"^# pass (\d+)", said, re.MULTILINE)[1])
    assert passed >= cases.read_text().count("\ntest(")


def test_a_program_plays_from_node_and_then_ends_by_itself(site, service):
    bot = Path(shutil.copy(HERE / "bot.ts", site))
    # Compile with a web worker's types, because the package's declarations must not need the DOM.
    compile_strictly(bot, "--lib", "es2022,webworker", "--skipDefaultLibCheck", "--noEmit", "false")
    script = f"import('./bot.js').then(({{ play }}) => play('{service.base_url}'))"
    assert json.loads(node(site, "--eval", script)) == {
        "board": "001#/0022/001#",
        "pages": [["won"], ["lost"]],
        "text": True,
        "exported": True,
        "refusal": [422, "invalid_request", "/name"],
    }


@pytest.mark.parametrize("what_to_close", ["live", "service"])
def test_closing_ends_the_stream_even_after_a_garbage_collection(site, service, what_to_close):
    copy_scripts(site)
    arguments = str(service.base_url), service.game().id, what_to_close
    node(site, "--expose-gc", "client-exit.mjs", *arguments)


def test_an_editor_can_complete_every_error_code(site):
    schemas = json.loads((OPENAPI / "openapi.json").read_text("utf-8"))["components"]["schemas"]
    codes = schemas["Problem"]["properties"]["code"]["x-extensible-enum"]
    declared = (site / "node_modules/minesweeper-client/dist/error-codes.d.ts").read_text()
    # If this fails, add the new code to openapi/client/src/error-codes.ts.
    assert set(re.findall(r'"(\w+)"', declared)) == {*codes, "move_not_played"}


@pytest.mark.full_only
def test_the_client_does_not_compile_until_a_new_write_has_a_repeat_rule(example, tmp_path):
    client = shutil.copytree(example.parent / "client", tmp_path / "client")
    (tmp_path / "node_modules").symlink_to(PACKAGES)
    schema, opening = client / "src/schema.ts", "export interface paths {"
    novelty = '"/v1/novelties": paths["/v1/puzzles"];'
    schema.write_text(schema.read_text("utf-8").replace(opening, opening + novelty), "utf-8")
    command = ["node", PACKAGES / "typescript/bin/tsc", "--noEmit"]
    done = subprocess.run(command, cwd=client, capture_output=True, text=True, timeout=120)
    assert re.search("repeat-rules.ts.*POST /v1/novelties.* is missing", done.stdout)


@pytest.mark.usefixtures("example")
def test_the_types_are_those_of_the_spec():
    scripts = json.loads((OPENAPI / "client/package.json").read_text())["scripts"]
    command, *arguments = scripts["types"].split()
    # If this fails, run `npm run types` in openapi.
    node(OPENAPI / "client", PACKAGES / ".bin" / command, *arguments, "--check")


def test_the_surface_is_what_was_promised(site):
    """Names may be added to these lists, but none may ever be removed."""
    listed = "import('minesweeper-client').then((all) => console.log(...Object.keys(all)))"
    exported = ["ApiError", "Connection", "OutcomeUnknownError", "isOver"]
    assert node(site, "--eval", listed).split() == exported
    promised = {
        "connection": "constructor connected token ensurePlayer call pages follow followChallenge "
        "findMatch setStreaming subscribe close closed",
        "errors": "constructor code status errors game retryAfterMs move",
        "live-game": "id game closed unconfirmed elapsedMs move settled control hint close "
        "subscribe pending",
        "live-challenge": "id challenge standings me status opensInMs closesInMs close "
        "subscribe closed elapsedMs",
    }
    for module, names in promised.items():
        assert declared_members(site, module) == set(names.split())


def test_the_packages_readme_has_a_program_that_plays(site, service):
    readme = (site / "node_modules/minesweeper-client/README.md").read_text("utf-8")
    [code] = re.findall(r"```js\n(.*?)```", readme, re.DOTALL)
    (site / "play.js").write_text(code.replace("http://127.0.0.1:8000", str(service.base_url)))
    assert re.fullmatch(r"([0-8*#]{9}\n){9}", node(site, "play.js"))


@pytest.mark.full_only
def test_the_code_in_the_guide_compiles_as_printed(site):
    source = site / "guide.ts"
    source.write_text("\n".join(blocks(GUIDE, "ts")), encoding="utf-8")
    compile_strictly(source, "--skipDefaultLibCheck")
    assert escape_hatches(source) == []


def test_the_guides_live_board_protects_flags_and_keeps_its_player(
    site, service, new_page, monkeypatch
):
    monkeypatch.setattr("service.engine.moves.place_mines", lambda *_: Layout.of(TWO_CLICKS))
    code = recipe("function draw", GUIDE).replace("http://127.0.0.1:8000", str(service.base_url))
    assert len(code.splitlines()) <= 40
    (site / "main.ts").write_text(code, encoding="utf-8")
    bundle(site / "main.ts", site / "main.js")
    (site / "index.html").write_text(re.search("echo '(.*)'", recipe("index.html", GUIDE))[1])
    page = new_page()
    with serving(site) as url:
        page.goto(url)
        first, mine, number = (page.locator("td").nth(col) for col in (0, 4, 5))
        first.click()
        mine.click(button="right")
        mine.click()
        number.click()
        expect(number).to_have_text("2")
        expect(page.locator("p")).to_have_text("Guest: playing, 9 mines left")
        token = stored_token(page, service)
        [game] = service.read("/v1/players/me/games", token)["items"]
        RemoteGame(service, game, token).do("flag", 1, 4)
        expect(page.locator("p")).to_contain_text("8 mines left")
        page.reload()
        expect(page.locator("p")).to_contain_text("10 mines left")
        assert len(service.read("/v1/players/me/games", token)["items"]) == 2
