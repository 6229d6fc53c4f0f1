"""These tests check that the example tells the truth while replies are late or lost."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    LAYOUT,
    as_player,
    cell,
    expect_board,
    expect_no_message,
    expect_status,
    lose_the_reply,
    press,
)
from tests.support.arena import win
from tests.support.server import wait_for

pytestmark = pytest.mark.full_only
HISTORY = "**/v1/players/me/challenges?*"


def test_a_cell_looks_pressed_until_its_click_is_answered(service, visit):
    page = visit(service.game(LAYOUT).id)
    page.route("**/moves", lambda route: route.abort())
    cell(page, 0, 0).click()
    expect(page.locator("[data-pressed]")).to_have_accessible_name("Row 1, column 1: hidden")
    page.unroute("**/moves")
    expect_board(page, "001*/002*/001*")
    expect(page.locator("[data-pressed]")).to_have_count(0)


def test_removing_a_friend_succeeds_although_the_reply_is_lost(service, visit):
    host = service.player()
    game = service.game(LAYOUT, host["token"], coop=True)
    game.played_by(service.player()["token"]).join(game.invite())
    page = visit(game.id, as_player(service, host))
    page.route("**/members/*", lose_the_reply, times=1)
    press(page, "Remove")
    expect(page.get_by_role("listitem")).to_have_count(1)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect_no_message(page)


def test_the_clients_own_errors_are_in_the_pages_language(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id, locale="zh-CN")

    def hide_the_hint(route):
        route.fetch()
        game.do("flag", 0, 3)
        route.abort()

    page.route("**/hint", hide_the_hint, times=1)
    press(page, "提示")
    expect(page.get_by_role("alert")).to_contain_text("没有收到服务器的回复")

    def hide_the_refusal(route):
        game.do("pause")
        route.fetch()
        game.do("resume")
        route.abort()

    page.route("**/moves", hide_the_refusal, times=1)
    page.get_by_role("button", name="第 2 行第 4 列").click()
    expect(page.get_by_role("alert")).to_contain_text("这一步没有生效")


@pytest.fixture
def waiting(open_screen, known_boards):
    """Returns a page that is in the queue."""
    page = open_screen("queue=beginner")
    expect(page.get_by_role("timer")).not_to_have_text("0 s")
    return page


@pytest.mark.parametrize("is_paired", [True, False])
def test_a_cancel_that_is_not_confirmed_waits_for_the_truth(service, waiting, is_paired):
    waiting.route("**/v1/queue", lambda route: route.abort())
    waiting.route(HISTORY, lambda route: route.abort())
    if is_paired:
        rival = service.player()["token"]
        wait_for(lambda: service.queue(rival)["challenge_id"])
    press(waiting, "Cancel")
    expect(waiting.get_by_role("status")).to_contain_text("You may be in a match.")
    waiting.unroute_all()
    truth = "Playing" if is_paired else "you are not in a match"
    expect(waiting.get_by_role("status")).to_contain_text(truth)


def test_a_match_that_ended_during_an_outage_is_reported(service, waiting):
    waiting.route("**/v1/queue", lambda route: route.abort())
    waiting.route(HISTORY, lambda route: route.abort())
    rival = service.player()["token"]
    wait_for(lambda: service.queue(rival)["challenge_id"])
    win(service.match(rival).game_of(rival))
    waiting.unroute_all()
    waiting.get_by_role("link", name="See the result").click()
    expect_status(waiting, "You lost the match")
