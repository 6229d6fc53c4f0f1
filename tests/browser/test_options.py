"""These tests cover the example page's controls for a new game's size and options."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import cell, expect_status, game_in, press


def options_of(page, service):
    game = game_in(page, service).created
    return game["preset"], game["lives"], game["forgiving"], game["coop"]


def test_an_untouched_board_takes_the_options_and_a_started_one_says_that_they_wait(service, visit):
    page = visit()
    expect_status(page, "Pick a cell")
    page.get_by_label("Lives").select_option("3")
    page.get_by_label("Safe guesses").check()
    expect(page.locator("#rules")).to_be_visible()
    expect(page.locator("#lives-left")).to_have_text("3 lives")
    expect(page.get_by_label("Safe guesses")).to_be_focused()
    expect(page.locator("#options-note")).to_be_empty()
    assert options_of(page, service) == ("beginner", 3, True, False)

    cell(page, 4, 4).click()
    expect(page.get_by_role("status")).not_to_have_text("Pick a cell")
    page.get_by_label("Lives").select_option("5")
    page.get_by_label("Size").select_option("intermediate")
    waiting = "For your next game, not this one: Size and Lives."
    expect(page.locator("#options-note")).to_have_text(waiting)
    page.reload()
    expect(page.locator("#options-note")).to_have_text(waiting)
    expect(page.get_by_label("Lives")).to_have_value("5")
    assert options_of(page, service) == ("beginner", 3, True, False)

    press(page, "New game")
    expect(page.locator("#lives-left")).to_have_text("5 lives")
    assert options_of(page, service) == ("intermediate", 5, True, False)


@pytest.mark.full_only
def test_the_old_board_takes_no_click_while_its_replacement_is_on_the_way(service, visit):
    page = visit()
    expect_status(page, "Pick a cell")
    old = game_in(page, service)
    page.route("**/v1/games", lambda route: route.abort())
    page.get_by_label("Lives").select_option("3")
    page.locator("td button").first.click(force=True)
    page.get_by_label("With friends").check()
    page.unroute("**/v1/games")
    expect(page.get_by_role("button", name="Invite friends")).to_be_visible()
    assert options_of(page, service) == ("beginner", 3, False, True)
    assert old.log() == []

    # A friend may be about to follow the link, so this board stays.
    press(page, "Invite friends")
    page.get_by_label("Lives").select_option("5")
    expect(page.locator("#options-note")).to_contain_text("Lives")
    assert options_of(page, service) == ("beginner", 3, False, True)


@pytest.mark.full_only
def test_a_daily_does_not_show_options_that_it_ignores(service, open_screen):
    page = open_screen(f"challenge={service.daily().id}")
    expect_status(page, "Start at the ring")
    expect(page.get_by_label("Lives")).to_be_hidden()
