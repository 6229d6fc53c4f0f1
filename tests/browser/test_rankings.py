"""These tests cover the leaderboards and the ratings in the example page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE, STILL, as_player, expect_chinese, expect_no_fault, press
from tests.support.arena import Arena
from tests.support.club import DAY_MS, FIVE_CLICKS, LONE_NUMBERS, Club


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
    expect(rows.first).to_have_text(
        "1<b>Old</b>0.22 3BV/s · 100.0% eff. · no flags · Jan 15, 20279.00 s"
    )

    page.get_by_label("Name").fill("Ada")
    press(page, "Save name")
    expect(rows.last).to_have_text(re.compile(r"^13Ada \(you\).*Jan 17, 202730.00 s$"))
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


@pytest.fixture
def ada(service, monkeypatch):
    """Returns a player who is on the leaderboards with two rivals. Each leads by one measure."""
    club, ada = Club(service, monkeypatch), service.player(name="阿达")
    club.win(ada["token"], 4_000)
    club.win(club.join("阿波"), 2_000, ("flag", 0, 4))
    club.board = FIVE_CLICKS
    club.win(club.join("阿琪"), 2_500, ("flag", 0, 4), *LONE_NUMBERS)
    return ada


@pytest.mark.full_only
def test_the_leaderboard_follows_the_measure_and_keeps_it_in_the_url(ada, service, open_screen):
    page = open_screen("rankings=beginner&by=unknown", as_player(service, ada), **PHONE, **STILL)

    def expect_scores(heading, *scores):
        expect(rows_of(page, heading).locator("b")).to_have_text(list(scores))

    expect_scores("Fastest wins", "2.00 s", "2.50 s", "4.00 s")
    press(page, "Speed")
    expect_scores("Highest speed", "2.00 3BV/s", "1.00 3BV/s", "0.50 3BV/s")
    press(page, "Efficiency")
    expect_scores("Most efficient wins", "100.0% eff.", "83.3% eff.", "66.7% eff.")
    expect_no_fault(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_label("No flags").check()
    press(page, "Expert")
    press(page, "Beginner")
    page.reload()
    expect_scores("Most efficient wins", "100.0% eff.")
    expect(page.locator(".own")).to_contain_text("4.00 s · 0.50 3BV/s · no flags")
    page.get_by_role("link", name="100.0% eff.: review").click()
    expect(page.locator("#figures")).to_have_text(
        "Won · 4.00 s · 3BV 2 · 0.50 3BV/s · 100.0% eff. · no flags"
    )


@pytest.mark.full_only
def test_a_figure_that_a_win_lacks_is_left_out(service, open_screen, monkeypatch):
    club = Club(service, monkeypatch)
    club.win(club.join("Old"), 9_000)

    def without_figures(route):
        reply = route.fetch()
        board = reply.json()
        board["items"][0] |= dict.fromkeys(["bbbv_per_second", "efficiency", "no_flags"])
        route.fulfill(response=reply, json=board)

    page = open_screen(
        "rankings=beginner",
        lambda page: page.route("**/leaderboards/*", without_figures),
    )
    expect(rows_of(page, "Fastest wins")).to_have_text("1OldJan 15, 20279.00 s")


@pytest.mark.full_only
def test_the_profile_and_the_leaderboard_have_each_measure_in_chinese(ada, service, open_screen):
    page = open_screen("profile=me", as_player(service, ada), locale="zh-CN", **STILL)
    record = page.get_by_role("figure")
    expect(record).to_contain_text("第 3 名")
    press(page, "效率")
    page.reload()
    expect(record).to_contain_text("第 1 名")
    page.get_by_label("盲扫").check()
    expect(record).to_contain_text("共 1 人")
    expect_chinese(page)
    expect_no_fault(page)
    press(page, "排行榜")
    expect(rows_of(page, "最快成绩")).to_have_count(3)
    press(page, "速度")
    expect(rows_of(page, "最高速度").first).to_contain_text("2.00 3BV/秒")
    expect_chinese(page)
