"""These tests cover players, their tokens and watchers in the example page."""

import re

import pytest
from playwright.sync_api import expect

from service.engine.status import UnrankedReason
from tests.browser.page import (
    LAYOUT,
    cell,
    expect_board,
    expect_no_message,
    expect_status,
    lose_the_reply,
    press,
    stored_token,
)
from tests.support.api import bearer, ok
from tests.support.example_site import OPENAPI


def test_a_token_goes_only_to_the_service_that_gave_it(service, visit, start_api, tmp_path):
    page = visit()
    expect(page.locator("#ranking")).to_have_text("Not ranked: you have not signed up.")
    press(page, "Sign up")
    expect(page.locator("#ranking")).to_contain_text("Ranked.")
    own_game = page.url

    other = start_api(f"sqlite:///{tmp_path}/other.db")
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(f"{own_game.partition('?')[0]}?api={other.base_url}")
    expect(page.locator("#ranking")).to_have_text("Not ranked: you have not signed up.")
    sent = [request for request in requests if request.url.startswith(f"{other.base_url}/")]
    assert sent
    assert [request.url for request in sent if "authorization" in request.headers] == []

    page.goto(own_game)
    cell(page, 0, 0).click()
    expect(cell(page, 0, 0)).to_have_attribute("data-symbol", re.compile("[0-8]"))


def test_a_watcher_is_told_so_and_is_offered_no_play(service, visit):
    game = service.game(LAYOUT, service.player(name="Ada")["token"])
    page = visit(game.id)
    expect_status(page, "Watching")
    expect(page.locator("#ranking")).to_have_text("You are watching Ada.")
    expect(page.get_by_role("button", name=re.compile("Hint|Pause|Flag mode"))).to_have_count(0)
    cell(page, 0, 3).click(button="right")
    game.do("reveal", 0, 0)
    expect_board(page, "001*/002*/001*")
    expect_no_message(page)


@pytest.mark.full_only
def test_an_owner_whose_player_cannot_be_read_still_plays(service, visit):
    page = visit_as(visit, service, service.player())
    page.route("**/v1/players/me", lambda route: route.fulfill(status=500, json={}))
    page.reload()
    cell(page, 0, 0).click()
    expect_board(page, "001*/002*/001*")


@pytest.mark.full_only
def test_signing_up_asks_before_it_leaves_a_game(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id)
    expect_status(page, "Playing")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Sign up")
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001#/002*/001*")
    assert stored_token(page, service) is None

    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Sign up")
    expect(page.locator("#ranking")).to_contain_text("Ranked.")


@pytest.mark.full_only
def test_a_name_that_is_too_long_gets_words_for_a_player(service, visit):
    page = visit_as(visit, service, service.player())
    page.get_by_label("Name").fill("Ada" * 20)
    press(page, "Save name")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^A name .*\d+ characters.*\.$"))


def test_every_reason_for_an_unranked_game_has_words():
    words = (OPENAPI / "example/src/text/en.ts").read_text("utf-8")
    table = re.search(r"unrankedReasons: {.*?}", words, re.DOTALL)[0]
    assert set(re.findall(r"^    (\w+):", table, re.MULTILINE)) == set(UnrankedReason)


def visit_as(visit, service, player):
    """Opens a new game of the player's, in a page that has their token."""
    page = visit(service.game(LAYOUT, player["token"]).id)
    store = "([api, token]) => localStorage.setItem(`token ${api}`, token)"
    page.evaluate(store, [str(service.base_url), player["token"]])
    page.reload()
    expect(page.locator("#player")).not_to_be_empty()
    return page


@pytest.mark.full_only
def test_a_signed_out_player_is_asked_before_becoming_a_new_guest(service, visit):
    player = service.player(name="Sweeper")
    page = visit_as(visit, service, player)
    ok(service.delete("/v1/players/me/tokens/current", headers=bearer(player["token"])), 204)
    cell(page, 0, 0).click()
    expect(page.get_by_role("alert")).to_contain_text("signed out")

    page.goto(page.url.partition("&game=")[0])
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    assert stored_token(page, service) == player["token"]
    assert len(ok(service.admin("GET", "/players"))["items"]) == 1

    press(page, "Start as a new guest")
    expect(page.locator("#player")).to_contain_text("A guest")
    assert service.read("/v1/players/me", stored_token(page, service))["id"] != player["id"]


@pytest.mark.full_only
def test_lost_replies_to_signing_up_and_naming_cost_no_name(service, visit):
    service.player(name="Taken")
    page = visit()
    page.route("**/v1/players", lose_the_reply, times=1)
    press(page, "Sign up")
    page.get_by_label("Name").fill("taken")
    press(page, "Save name")
    expect(page.get_by_role("alert")).to_contain_text("name")

    page.route("**/v1/players/me", lose_the_reply, times=1)
    page.get_by_label("Name").fill("<b>Sweeper</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#player")).to_have_text("Playing as <b>Sweeper</b>.")
    assert service.read("/v1/players/me", stored_token(page, service))["name"] == "<b>Sweeper</b>"
    names = [each["name"] for each in ok(service.admin("GET", "/players"))["items"]]
    assert names == ["<b>Sweeper</b>", "Taken"]


def test_a_banned_player_is_told_and_is_offered_no_new_guest(service, visit):
    player = service.player()
    page = visit_as(visit, service, player)
    service.moderate(player, banned=True)
    cell(page, 0, 0).click(button="right")
    expect(page.get_by_role("alert")).to_contain_text("banned")
    expect_board(page, "****/****/****")

    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("banned")
    expect(page.get_by_role("button", name=re.compile("guest|Sign up|Save"))).to_have_count(0)
    assert stored_token(page, service) == player["token"]
