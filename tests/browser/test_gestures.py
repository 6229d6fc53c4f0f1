"""These tests check that one gesture in the example page causes one action, and no more."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    LAYOUT,
    actions,
    cell,
    double_click,
    expect_board,
    expect_status,
    game_in,
    hold_key,
)

pytestmark = pytest.mark.full_only


@pytest.mark.parametrize("gesture", ["held key", "double click"])
def test_taking_back_does_not_open_the_mine_again(service, visit, gesture):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id)
    mine, take_back = cell(page, 0, 3), page.get_by_role("button", name="Take back")
    mine.click()
    take_back.focus()

    def is_back_on_the_mine():
        expect(mine).to_be_focused()
        mine.hover()

    if gesture == "held key":
        hold_key(page, "Enter", until=is_back_on_the_mine)
    else:
        double_click(page, take_back, until=is_back_on_the_mine)
    # Moves are played in order, so this one can win only if no other came before it.
    cell(page, 1, 3).click()
    expect_status(page, "You won")
    assert actions(game_in(page, service)) == ["reveal", "reveal"]


def test_a_held_enter_key_does_not_skip_a_puzzles_verdict(service, open_screen):
    page = open_screen(f"puzzle={service.puzzle(theme='single').id}")
    next_puzzle = page.get_by_role("button", name="Next puzzle", include_hidden=True)
    next_puzzle.evaluate("button => button.addEventListener('click', () => window.skipped = true)")
    page.locator('[data-symbol="*"]').first.focus()
    address = page.url
    hold_key(page, "Enter", until=expect(next_puzzle).to_be_focused)
    assert (page.evaluate("window.skipped"), page.url) == (None, address)


def test_a_held_f_key_sets_one_flag(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    cell(page, 0, 3).focus()
    hold_key(page, "f", until=lambda: expect_board(page, "***#/****/****"))
    cell(page, 0, 0).click()
    expect_board(page, "001#/002*/001*")
    assert actions(game) == ["flag", "reveal"]


def test_quick_clicks_on_two_cells_are_both_played(service, visit):
    page = visit(service.game("000/000/101/000").id)
    # A phone counts quick taps on neighbouring cells as a double click.
    double_click(page, cell(page, 0, 0), until=cell(page, 2, 1).hover)
    expect_board(page, "000/121/*2*/***")


def test_a_right_click_between_two_cells_opens_no_menu(service, visit):
    page = visit(service.game(LAYOUT).id)
    box = cell(page, 0, 0).bounding_box()
    page.evaluate("addEventListener('contextmenu', (event) => window.menu = event)")
    page.mouse.click(box["x"] + box["width"] + 1, box["y"] + 10, button="right")
    assert page.evaluate("[menu.target.tagName, menu.defaultPrevented]") == ["TABLE", True]
