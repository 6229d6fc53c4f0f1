"""These tests run the axe-core accessibility checker on every screen, in light and dark mode."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import LAYOUT, PHONE, STILL, cell, expect_no_fault, expect_status, press
from tests.support.server import wait_for


def test_a_game_from_its_hint_to_its_end(service, visit):
    # This board shows every number. The upper rows have 1 to 5, and 6, 7 and 8 lie below.
    game = service.game("0000111/0000101/1111111/1010101/0111110/0000000")
    opened = [(0, 0), (1, 5), (3, 1), (3, 3), (3, 5), (4, 0), (4, 6), (5, 0)]
    for place in opened:
        game.do("reveal", *place)
    game.do("flag", 5, 6)
    page = visit(game.id, **PHONE, **STILL)
    press(page, "Hint")
    expect(page.locator("#explanation")).not_to_be_empty()
    expect_no_fault(page)
    press(page, "Pause")
    expect_status(page, "Paused")
    expect_no_fault(page)
    press(page, "Resume")
    cell(page, 0, 4).tap()
    expect_status(page, "You lost")
    expect_no_fault(page)


def test_a_watched_win_and_an_error(service, visit):
    game = service.game(LAYOUT, service.player()["token"])
    game.do("reveal", 0, 0)
    game.do("reveal", 1, 3)
    page = visit(game.id, **STILL)
    expect_status(page, "Won")
    expect_no_fault(page)
    page.goto(f"{page.url}x")
    expect(page.get_by_role("alert")).not_to_be_empty()
    expect_no_fault(page)


def test_a_race_from_its_lobby_to_its_start(service, new_page, example_url):
    race = service.challenge(service.player(name="Host")["token"], kind="race")
    race.enter(race.host_token)
    race.enter(service.player()["token"])
    page = new_page(**STILL)
    page.add_init_script(f"localStorage['token {service.base_url}'] = '{race.host_token}'")
    page.goto(f"{example_url}?api={service.base_url}&challenge={race.id}")
    expect(page.locator(".own")).to_be_visible()
    expect_no_fault(page)
    race.start(countdown_s=60)
    expect_status(page, "Get ready")
    expect_no_fault(page)


@pytest.mark.full_only
def test_the_daily_of_a_player_who_was_signed_out(service, visit):
    store = f"localStorage['token {service.base_url}'] ??= 'old'"
    page = visit(service.game(LAYOUT).id, lambda page: page.add_init_script(store), **STILL)
    press(page, "Today's challenge")
    expect(page.get_by_role("heading", name="Daily")).to_be_visible()
    expect_no_fault(page)
    press(page, "Start as a new guest")
    expect(page.locator(".own")).to_be_visible()
    expect_no_fault(page)


@pytest.mark.full_only
def test_a_review_and_its_puzzle(service, visit):
    game = service.game("01010/00000/00000")
    game.do("reveal", 2, 2)
    game.do("reveal", 0, 1)
    page = visit(game.id, **PHONE, **STILL)
    press(page, "Review")
    expect_status(page, "Move 2 of 2: Blunder")
    expect_no_fault(page)
    press(page, "Practise")
    expect(page.get_by_role("button", name="One number")).to_be_visible()
    expect_no_fault(page)
    cell(page, 0, 0).tap()
    expect_status(page, "Right!")
    expect_no_fault(page)


def test_a_coop_game_with_lives(service, visit):
    host = service.player(name="Host")["token"]
    game = service.game("01010/00000/00000", host, coop=True, lives=3)
    friend = game.played_by(service.player()["token"])
    friend.join(game.invite())
    friend.batch(("reveal", 2, 2), ("reveal", 0, 1))
    store = f"localStorage['token {service.base_url}'] = '{host}'"
    page = visit(game.id, lambda page: page.add_init_script(store), **PHONE, **STILL)
    press(page, "Invite friends")
    expect(page.get_by_label("Send this link")).to_be_focused()
    expect(page.get_by_role("button", name="Remove Guest")).to_be_visible()
    expect_no_fault(page)


@pytest.mark.full_only
@pytest.mark.usefixtures("known_boards")
def test_the_queue_a_match_and_the_profile(service, visit):
    own, rival = (service.player()["token"] for _ in range(2))
    service.daily().enter(own).win_by_logic()
    store = f"localStorage['token {service.base_url}'] = '{own}'"
    page = visit(
        service.game(LAYOUT).id, lambda page: page.add_init_script(store), **PHONE, **STILL
    )
    press(page, "Find an opponent")
    expect_status(page, "Looking for an opponent…")
    expect_no_fault(page)
    wait_for(lambda: service.queue(rival)["challenge_id"])
    expect_status(page, "Playing")
    expect_no_fault(page)
    service.match(rival).game_of(rival).win_by_logic()
    expect(page.locator("#rating-change")).to_contain_text("1394")
    expect_no_fault(page)
    press(page, "Profile")
    expect(page.locator("#streak")).to_be_visible()
    expect_no_fault(page)


@pytest.mark.full_only
def test_options_that_wait_for_the_next_game(service, visit):
    page = visit(service.game(LAYOUT).id, **STILL)
    expect_status(page, "Pick a cell")
    page.get_by_label("Lives").select_option("3")
    expect(page.locator("#options-note")).not_to_be_empty()
    expect_no_fault(page)


def test_the_check_finds_a_fault(service, visit):
    page = visit(service.game(LAYOUT).id)
    page.get_by_label("Size").evaluate("select => select.removeAttribute('aria-label')")
    with pytest.raises(AssertionError, match="select-name"):
        expect_no_fault(page)
