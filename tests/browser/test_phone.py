"""These tests use the example page on a narrow touch screen."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.page import LAYOUT, PHONE, actions, cell, expect_board, press


@contextmanager
def finger_on(page, target):
    box = target.bounding_box()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    yield
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_game_is_won_by_taps_long_presses_and_flag_mode(service, visit):
    game = service.game(LAYOUT)
    # The test stops the page's clock, so that a slow machine cannot turn a tap into a long press.
    page = visit(game.id, lambda page: page.clock.install(time=0), **PHONE)
    expect_board(page, "****/****/****")
    expect(page.get_by_text("Hold to flag")).to_be_visible()
    page.clock.pause_at(3600)
    cell(page, 0, 0).tap()
    expect_board(page, "001*/002*/001*")

    with finger_on(page, cell(page, 1, 3)):
        page.clock.run_for(400)
        expect_board(page, "001*/002#/001*")
        # Android also sends this event during a long press, while the finger is still down.
        cell(page, 1, 3).dispatch_event("contextmenu")

    flag_mode = page.get_by_role("button", name="Flag mode")
    flag_mode.tap()
    expect(flag_mode).to_have_attribute("aria-pressed", "true")
    for place in [(1, 3), (0, 3), (0, 2)]:
        cell(page, *place).tap()
    expect(page.get_by_role("status")).to_have_text("You won")
    assert actions(game) == ["reveal", "flag", "unflag", "flag", "chord"]


@pytest.mark.parametrize(("preset", "board_fits"), [("beginner", True), ("expert", False)])
@pytest.mark.full_only
def test_the_page_never_scrolls_sideways(service, visit, preset, board_fits):
    page = visit(service.game(preset=preset, no_guess=True).id, **PHONE)
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator("#explanation")).to_contain_text("Start here")
    expect(page.locator("#explanation")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    fits = "box => box.scrollWidth === box.clientWidth"
    assert page.locator(".scroller").evaluate(fits) == board_fits


@pytest.mark.full_only
def test_the_start_of_a_wide_daily_is_in_sight(service, visit):
    page = visit(service.game(preset="expert").id, **PHONE)
    expect(page.get_by_label("Size")).to_have_value("expert")
    page.get_by_role("button", name="Today's challenge").tap()
    expect(page.locator(".start")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_words_of_a_hint_do_not_cover_its_cell(service, visit):
    game = service.game("0000/" * 7 + "0001/0000/0001")
    game.do("reveal", 0, 0)
    page = visit(game.id, **PHONE)
    page.get_by_role("button", name="Hint").tap()
    hinted, words = page.locator(".hinted").bounding_box(), page.locator("#explanation")
    assert hinted["y"] + hinted["height"] <= words.bounding_box()["y"]


# This returns the labels of the hint's cells that are covered or outside the window.
OUT_OF_SIGHT = """cells => cells.filter((cell) => {
    const { left, right, top, bottom } = cell.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const edges = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
    return edges.some((point) => document.elementFromPoint(...point) !== cell);
}).map((cell) => cell.ariaLabel)"""


@pytest.mark.full_only
@pytest.mark.parametrize("preset", ["beginner", "expert"])
def test_a_hint_shows_its_cell_its_numbers_and_its_words_together(service, visit, preset):
    game = service.game(preset=preset, seed=1, first_click="opening")
    game.do("reveal", 4, 4)
    page = visit(game.id, **PHONE)
    marked = page.locator(".hinted, .guessed, .evidence")
    hint = page.get_by_role("button", name="Hint", exact=True)
    for _ in range(4):
        # The test clicks, because the browser would take taps at this speed for double taps.
        hint.click()
        for edge in ("start", "end"):
            # With the cell at the edge of a wide board, the numbers on one side are out of sight.
            page.locator(".hinted").evaluate("(it, inline) => it.scrollIntoView({ inline })", edge)
            hint.click()
            expect(page.locator(".hinted")).to_be_focused()
            assert marked.evaluate_all(OUT_OF_SIGHT) == []
            expect(page.locator("#explanation")).to_be_in_viewport(ratio=0.99)
        if preset == "beginner":
            # The words stay below a small board, wherever the player scrolls.
            page.evaluate("scrollTo(0, 0)")
            board, words = (page.locator(it).bounding_box() for it in ("table", "#explanation"))
            assert board["y"] + board["height"] <= words["y"]
        page.locator(".hinted").click()
        expect(marked).to_have_count(0)


@pytest.mark.full_only
def test_the_status_does_not_cover_the_cell_that_gets_the_focus(service, visit):
    page = visit(wide_game(service).id, **PHONE)
    cell(page, 1, 0).focus()
    # The top row is then inside the window, but behind the status.
    cell(page, 0, 0).evaluate("cell => scrollBy(0, cell.getBoundingClientRect().top)")
    page.keyboard.press("ArrowUp")
    bar = page.locator(".status-bar").bounding_box()
    assert bar["y"] + bar["height"] <= cell(page, 0, 0).bounding_box()["y"]


def test_taking_back_a_loss_on_a_wide_board_keeps_the_view_and_the_focus(service, visit):
    rows = [["0"] * 30 for _ in range(16)]
    rows[13][27] = rows[15][27] = "1"
    for row in rows:
        row[26] = "1"
    game = service.game("/".join(map("".join, rows)))
    game.do("reveal", 0, 0)
    page = visit(game.id, **PHONE)
    mine = cell(page, 15, 27)
    mine.tap()
    take_back = page.get_by_role("button", name="Take back")
    take_back.scroll_into_view_if_needed()
    place = mine.bounding_box()
    take_back.tap()
    expect(mine).to_have_attribute("data-symbol", "*")
    expect(mine).to_be_focused()
    expect(mine).to_be_in_viewport()
    assert mine.bounding_box()["x"] == place["x"]


def wide_game(service):
    """Returns an expert-sized game whose only closed cells are in its bottom right corner."""
    rows = ["0" * 30] * 14 + ["0" * 26 + "1010", "0" * 26 + "1001"]
    game = service.game("/".join(rows))
    game.do("reveal", 0, 0)
    return game


@pytest.mark.full_only
def test_the_status_stays_in_sight_on_a_tall_board(service, visit):
    page = visit(wide_game(service).id, **PHONE)
    page.get_by_role("button", name="Hint").scroll_into_view_if_needed()
    expect(cell(page, 0, 0)).not_to_be_in_viewport()
    expect(page.locator(".counters")).to_be_in_viewport(ratio=0.99)


@pytest.mark.full_only
def test_a_wide_review_and_its_puzzle_open_on_the_cells_and_words_that_matter(service, open_screen):
    game = wide_game(service)
    game.do("reveal", 14, 28)
    page = open_screen(f"review={game.id}", **PHONE)
    for part in ("[role=status]", ".chosen", "#verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    press(page, "Better")
    expect(page.locator(".hinted")).to_be_in_viewport(ratio=0.99)

    press(page, "Practise")
    for part in (page.locator("#question"), cell(page, 14, 27), page.get_by_role("status")):
        expect(part).to_be_in_viewport(ratio=0.99)
    # Without the review's pointer, the puzzle finds the closed cells itself.
    page.goto(page.url.partition("&near=")[0])
    expect(cell(page, 14, 27)).to_be_in_viewport(ratio=0.99)
