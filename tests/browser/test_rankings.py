"""These tests cover the leaderboards and the ratings in the example page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE, STILL, as_player, expect_no_fault, press
from tests.support.arena import Arena
from tests.support.club import DAY_MS, Club


@pytest.fixture
def service(start_api, sqlite_url):
    return start_api(sqlite_url, rate_limits=False)


def rows_of(page, name):
    return page.get_by_role("list", name=name).get_by_role("listitem")


@pytest.mark.full_only
def test_a_leaderboard_loads_in_pages_and_always_has_your_row(service, open_screen, monkeypatch):
    club, guest = Club(service, monkeypatch), service.player()
    club.win(club.join("<b>Old</b>", public=True), 9_000)
    club.now += 2 * DAY_MS
    for number in range(11):
        club.win(club.join(f"Player {number}"), 10_000 + number * 100)
    club.win(guest["token"], 30_000)
    page = open_screen("rankings=beginner", as_player(service, guest), **PHONE, **STILL)
    rows = rows_of(page, "Fastest wins")
    expect(rows).to_have_count(10)
    expect(rows.first).to_have_text("1<b>Old</b>Jan 15, 20279.00 s")

    page.get_by_label("Name").fill("Ada")
    press(page, "Save name")
    expect(rows.last).to_have_text("13Ada (you)Jan 17, 202730.00 s")
    expect(page.get_by_text("13 players")).to_be_visible()
    expect_no_fault(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    press(page, "Show more")
    expect(rows).to_have_count(13)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()

    press(page, "24 hours")
    page.reload()
    expect(rows.first).to_contain_text("1Player 0")
    page.get_by_label("No-guess boards").check()
    expect(page.get_by_text("Nobody has a ranked win")).to_be_visible()
    page.get_by_label("No-guess boards").uncheck()
    press(page, "All time")
    page.get_by_role("link", name="review the game of <b>Old</b>").click()
    expect(page.get_by_role("status")).to_contain_text("Move")


@pytest.mark.full_only
@pytest.mark.usefixtures("known_boards")
def test_the_ratings_follow_the_chosen_size(service, open_screen, monkeypatch):
    arena = Arena(Club(service, monkeypatch))
    ada, bob = arena.players("Ada", "Bob")
    arena.beat(ada, bob, times=10)
    page = open_screen("profile=me", as_player(service, bob), **STILL)
    press(page, "Leaderboards")
    expect(rows_of(page, "Ratings")).to_have_text(
        [
            f"1Ada10 matches{arena.rating(ada)[0]}",
            f"2Bob (you)10 matches{arena.rating(bob)[0]}",
        ]
    )
    expect_no_fault(page)
    press(page, "Expert")
    expect(page.get_by_text("Nobody has a rating")).to_be_visible()
    expect(page).to_have_url(re.compile("rankings=expert"))
