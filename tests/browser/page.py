"""These helpers find and check the elements of the example page."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.node import TOOLS
from tests.support.api import RemoteGame, RemotePuzzle

# Revealing the top left corner opens everything except the last column, which has both mines.
LAYOUT = "0001/0000/0001"
PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
    ({ id, nodes }) => [id, nodes.map(({ html }) => html)]
)"""
# This returns all that a player can read or hear, whether it is hidden at the moment or not.
_ALL_TEXT = """() => [
    document.title,
    document.body.textContent,
    ...["aria-label", "title", "placeholder", "alt"].flatMap((name) =>
        [...document.querySelectorAll(`[${name}]`)].map((each) => each.getAttribute(name))),
].join("\\n")"""
# This option turns off colour transitions, or axe-core would measure colours in mid-change.
STILL = {"reduced_motion": "reduce"}


def cell(page, row, col):
    """Returns a cell's button. `row` and `col` count from 0, but the label counts from 1."""
    return page.get_by_role("button", name=f"Row {row + 1}, column {col + 1}:")


def marked(page, mark):
    return page.locator(f"td .{mark}")


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_status(page, text):
    expect(page.get_by_role("status")).to_have_text(text)


def expect_board(page, rows):
    page.wait_for_function(
        """rows => rows === [...document.querySelectorAll("tr")].map(
            line => [...line.querySelectorAll("button")].map(cell => cell.dataset.symbol).join("")
        ).join("/")""",
        arg=rows,
    )


def expect_reconnecting(page):
    expect(page.locator("#notice")).to_contain_text("Reconnecting")


def expect_no_message(page):
    expect(page.locator("#messages")).to_have_text("", use_inner_text=True)


def expect_no_fault(page):
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=TOOLS / "axe-core/axe.min.js")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        faults = page.evaluate(_FAULTS)
        assert not faults, faults


def english_in(text):
    # A guest's name ends in four characters of their id. 3BV and file endings have no translation.
    words = re.sub(r"游客 .{4}|3BV|\.(avf|evf|mvf|rmv)", "", text)
    return re.findall(r"[A-Za-z]{2,}|\bs\b", words, re.ASCII)


def expect_chinese(page):
    assert page.locator("html").get_attribute("lang") == "zh-Hans"
    assert english_in(page.evaluate(_ALL_TEXT)) == []


def stored_token(page, service):
    return page.evaluate("api => localStorage.getItem(`token ${api}`)", str(service.base_url))


def as_player(service, player):
    """Returns a `before_loading` function that gives a page the player's token."""
    return lambda page: page.add_init_script(
        f"localStorage['token {service.base_url}'] ??= '{player['token']}'"
    )


def query_of(url):
    return parse_qs(urlsplit(url).query)


def game_in(page, service):
    [game_id] = query_of(page.url)["game"]
    return RemoteGame(service, service.read(f"/v1/games/{game_id}"))


def puzzle_in(page, service):
    [puzzle_id] = query_of(page.url)["puzzle"]
    return RemotePuzzle(service, service.read(f"/v1/puzzles/{puzzle_id}"))


def hold_key(page, key, until):
    """Presses a key, waits by calling `until`, and sends the repeats of a key that is held."""
    page.keyboard.down(key)
    until()
    for _ in range(3):
        page.keyboard.down(key)
    page.keyboard.up(key)


def double_click(page, target, until):
    """Double-clicks the target, and waits between the two clicks by calling `until`."""
    target.click()
    until()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def actions(game):
    return [entry["action"] for entry in game.log()]


def lose_the_reply(route):
    """Lets an intercepted request reach the service, and drops its reply."""
    route.fetch()
    route.abort()
