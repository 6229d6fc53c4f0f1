"""The example in Chromium, on another origin than the service."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import LAYOUT, actions, cell, expect_board, stored_token
from tests.support.api import bearer, ok

STREAM = "**/v1/events?*"


def without_stream(page):
    page.route(STREAM, lambda route: route.abort())


def is_stream(message):
    return "/v1/events?" in message.url


def ask_for_hint(page):
    with page.expect_response("**/hint") as reply:
        page.get_by_role("button", name="Hint").click()
    hint = reply.value.json()
    expect(page.locator("#explanation")).to_contain_text(hint["explanation"])
    return hint


def test_a_game_is_won_with_a_reveal_flags_and_a_chord(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    cell(page, 0, 0).click()
    expect_board(page, "001*/002*/001*")
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001#/002*/001*")
    expect(page.locator("header span").first).to_have_text("1 mine")
    cell(page, 0, 2).click()

    expect(page.get_by_role("status")).to_have_text("You won")
    expect_board(page, "001#/0022/001#")
    expect(page.locator("header span").first).to_have_text("0 mines")
    assert actions(game) == ["reveal", "flag", "chord"]


def test_a_double_click_on_the_winning_cell_is_no_error(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id)
    cell(page, 1, 3).dblclick()
    expect(page.get_by_role("status")).to_have_text("You won")
    cell(page, 0, 0).click()
    # A later round trip, so that an error would be here by now.
    page.evaluate("url => fetch(url)", f"{service.base_url}/health")
    expect(page.locator("#error")).to_be_empty()


def test_a_game_is_lost_by_keyboard(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    expect_board(page, "****/****/****")
    page.get_by_role("button", name="New race").focus()
    for key in ["Tab", "Enter", "ArrowDown", *["ArrowRight"] * 3, "f"]:
        page.keyboard.press(key)
    expect_board(page, "001*/002#/001*")
    for key in ["ArrowUp", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("You lost")
    expect_board(page, "001X/002!/001M")


def test_a_lost_game_takes_back_its_last_click(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    game.do("flag", 2, 3)
    page = visit(game.id)
    cell(page, 0, 3).click()
    page.get_by_role("button", name="Take back").click()
    expect_board(page, "001*/002*/001#")
    cell(page, 1, 3).click()
    expect(page.get_by_role("status")).to_have_text("You won")
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()


def test_no_click_is_offered_back_where_mines_are_hidden(visit, start_api, tmp_path):
    hiding = start_api(f"sqlite:///{tmp_path}/hiding.db", show_mines=False)
    page = visit(hiding.game(LAYOUT).id, api=hiding.base_url)
    cell(page, 0, 3).click()
    expect(page.get_by_role("status")).to_have_text("You lost")
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()


def test_a_second_page_on_a_new_game_sees_moves_arrive(visit, new_page):
    first = visit()
    expect(first.locator("td")).to_have_count(9 * 9)
    first.get_by_label("Size").select_option("intermediate")
    first.get_by_role("button", name="New game").click()
    expect(first.locator("td")).to_have_count(16 * 16)
    second = new_page()
    second.goto(first.url)

    cell(second, 2, 5).click(button="right")
    expect(cell(first, 2, 5)).to_have_accessible_name("Row 2, column 5: flagged")
    cell(first, 9, 9).click()
    expect(cell(second, 9, 9)).to_have_attribute("data-symbol", re.compile("[0-8]"))


def test_a_hint_shows_its_evidence_until_a_cell_opens(service, visit):
    game = service.game("000/000/101/000")
    game.do("reveal", 0, 0)
    page = visit(game.id)
    expect_board(page, "000/121/***/***")
    hint = ask_for_hint(page)

    expect(page.locator("#explanation")).to_contain_text("Safe.")
    expect(cell(page, hint["row"], hint["col"])).to_have_class("hinted")
    assert hint["evidence"]
    for number in hint["evidence"]:
        expect(cell(page, **number)).to_have_class("evidence")
    page.keyboard.press("Enter")
    expect_board(page, "000/121/*2*/***")
    expect(page.locator(".hinted, .evidence")).to_have_count(0)


def test_a_hint_on_an_expert_board_is_on_the_screen_with_the_whole_board(service, visit):
    game = service.game(preset="expert", seed=1, first_click="opening")
    game.do("reveal", 8, 8)
    page = visit(game.id, viewport={"width": 1280, "height": 800})
    ask_for_hint(page)
    words, board = page.locator("#explanation"), page.get_by_role("grid")
    expect(words).to_be_in_viewport(ratio=1)
    expect(board).to_be_in_viewport(ratio=1)
    assert board.bounding_box()["y"] + board.bounding_box()["height"] < words.bounding_box()["y"]


def test_a_guess_does_not_look_like_a_proof(service, visit):
    game = service.game("001/000")
    game.do("reveal", 0, 0)
    page = visit(game.id)
    hint = ask_for_hint(page)
    expect(cell(page, hint["row"], hint["col"])).to_have_class("guessed")
    expect(page.locator("#explanation")).to_contain_text("A guess: it may be a mine.")


def test_a_hint_can_be_followed_onto_a_wrong_flag(service, visit):
    game = service.game(LAYOUT, protect_flags=True)
    game.do("reveal", 0, 0)
    game.do("flag", 1, 3)
    page = visit(game.id)
    ask_for_hint(page)
    expect(page.locator("#explanation")).to_contain_text("Safe. Take the flag off")
    cell(page, 1, 3).click()
    expect(page.get_by_role("status")).to_have_text("You won")


def test_a_chord_that_overtakes_its_flags_still_wins(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    game.do("flag", 1, 3)
    page = visit(game.id, without_stream)
    held = []

    def pass_only_the_chord(route):
        return route.continue_() if "chord" in route.request.post_data else held.append(route)

    page.route("**/moves", pass_only_the_chord)
    cell(page, 1, 3).click(button="right")
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001#/002*/001*")
    assert actions(game) == ["reveal", "flag"]
    cell(page, 0, 2).click()
    expect(page.get_by_role("status")).to_have_text("You won")
    assert actions(game) == ["reveal", "flag", "unflag", "flag", "chord"]
    for route in held:
        route.abort()


def test_a_paused_game_is_joined_and_resumed(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    game.do("pause")
    page = visit(game.id)
    cell(page, 0, 3).click(button="right")
    expect(page.get_by_role("alert")).to_contain_text("Resume it first")
    expect_board(page, "001*/002*/001*")
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("status")).to_have_text("Playing")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("status")).to_have_text("Paused")


def test_the_start_of_a_no_guess_game_stays_marked_until_it_is_opened(service, visit):
    page = visit(service.game(no_guess=True, start={"row": 2, "col": 3}).id)
    cell(page, 8, 8).click(button="right")
    cell(page, 0, 0).click()
    expect(page.get_by_role("alert")).to_contain_text("start cell")
    expect(cell(page, 2, 3)).to_have_class("start")
    cell(page, 2, 3).click()
    expect(page.locator(".start")).to_have_count(0)
    expect(page.locator("#error")).to_be_empty()


def test_the_clock_runs_between_replies_and_stands_in_a_pause(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id, lambda page: page.clock.install())
    expect(page.get_by_role("status")).to_have_text("Playing")
    page.clock.fast_forward(1_000_000)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^10\d\d\.\d$"))

    paused = game.do("pause")
    expect(page.get_by_role("status")).to_have_text("Paused")
    page.clock.fast_forward(1_000_000)
    shown = float(page.get_by_role("timer").inner_text())
    assert shown == pytest.approx(paused["elapsed_ms"] / 1000, abs=0.06)


def test_a_deleted_game_stops_its_clock_and_cannot_be_joined(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id, lambda page: page.clock.install())
    expect(page.get_by_role("status")).to_have_text("Playing")
    ok(game.delete(), 204)
    expect(page.get_by_role("status")).to_have_text("Deleted")
    stopped_at = page.get_by_role("timer").inner_text()
    page.clock.fast_forward(1_000_000)
    assert page.get_by_role("timer").inner_text() == stopped_at

    page.reload()
    expect(page.get_by_role("alert")).to_have_text(service.get(game.path).json()["detail"])
    expect(page.get_by_role("timer")).to_be_hidden()
    page.get_by_role("button", name="New game").click()
    expect(page.locator("td")).to_have_count(9 * 9)


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_when_shown(service, visit):
    # A headless page is always visible, so the test stands in for the browser.
    set_hidden = """value => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    game = service.game(LAYOUT)
    page = visit(game.id)
    expect_board(page, "****/****/****")
    game.do("flag", 0, 0)
    expect_board(page, "#***/****/****")

    with page.expect_event("requestfailed", is_stream):
        page.evaluate(set_hidden, True)
    game.do("flag", 0, 1)
    page.evaluate(set_hidden, False)
    expect_board(page, "##**/****/****")


def test_markup_in_a_problem_stays_text(visit):
    problem = {"detail": "<b>bold</b>"}

    def refuse(page):
        page.route("**/v1/games", lambda route: route.fulfill(status=422, json=problem))

    expect(visit(before_loading=refuse).get_by_role("alert")).to_have_text(problem["detail"])


def test_a_token_goes_only_to_the_service_that_gave_it(service, visit, start_api, tmp_path):
    page = visit()
    expect(page.locator("#ranking")).to_have_text("Not ranked: anonymous.")
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator("#ranking")).to_contain_text("Ranked.")
    own_game = page.url

    other = start_api(f"sqlite:///{tmp_path}/other.db")
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(f"{own_game.partition('?')[0]}?api={other.base_url}")
    expect(page.locator("#ranking")).to_have_text("Not ranked: anonymous.")
    sent = [request for request in requests if request.url.startswith(f"{other.base_url}/")]
    assert sent
    assert [request.url for request in sent if "authorization" in request.headers] == []

    page.goto(own_game)
    cell(page, 0, 0).click()
    expect(cell(page, 0, 0)).to_have_attribute("data-symbol", re.compile("[0-8]"))


def test_a_watcher_cannot_play(service, visit):
    game = service.game(LAYOUT, service.player()["token"])
    page = visit(game.id)
    cell(page, 0, 0).click(button="right")
    expect(page.get_by_role("alert")).to_have_text(
        service.post(f"{game.path}/pause").json()["detail"]
    )
    expect_board(page, "****/****/****")


def visit_as(visit, service, player):
    """Opens a game of that player's, with their token."""
    page = visit(service.game(LAYOUT, player["token"]).id)
    store = "([api, token]) => localStorage.setItem(`token ${api}`, token)"
    page.evaluate(store, [str(service.base_url), player["token"]])
    page.reload()
    expect(page.locator("#player")).not_to_be_empty()
    return page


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

    page.get_by_role("button", name="Start as a new guest").click()
    expect(page.locator("#player")).to_contain_text("A guest")
    assert service.read("/v1/players/me", stored_token(page, service))["id"] != player["id"]


def test_lost_replies_to_signing_up_and_naming_cost_no_name(service, visit):
    service.player(name="Taken")
    page = visit()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/v1/players", lose_the_reply, times=1)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_label("Name").fill("taken")
    page.get_by_role("button", name="Save name").click()
    expect(page.get_by_role("alert")).to_contain_text("name")

    page.route("**/v1/players/me", lose_the_reply, times=1)
    page.get_by_label("Name").fill("<b>Sweeper</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#player")).to_have_text("Playing as <b>Sweeper</b>.")
    assert service.read("/v1/players/me", stored_token(page, service))["name"] == "<b>Sweeper</b>"
    names = [each["name"] for each in ok(service.admin("GET", "/players"))["items"]]
    assert names == ["<b>Sweeper</b>", None, "Taken"]


def test_a_banned_player_is_told_and_is_offered_no_new_guest(service, visit):
    player = service.player()
    page = visit_as(visit, service, player)
    service.moderate(player, banned=True)
    cell(page, 0, 0).click(button="right")
    expect(page.get_by_role("alert")).to_contain_text("banned")
    expect_board(page, "****/****/****")

    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("banned")
    expect(page.get_by_role("button", name=re.compile("guest|Sign up|name"))).to_have_count(0)
    assert stored_token(page, service) == player["token"]
