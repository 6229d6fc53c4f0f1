"""These tests play games in the example page, in Chromium, with the service on another origin."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    LAYOUT,
    actions,
    cell,
    expect_board,
    expect_no_message,
    expect_status,
    press,
)
from tests.support.api import ok

STREAM = "**/v1/events?*"


def without_stream(page):
    page.route(STREAM, lambda route: route.abort())


def is_stream(message):
    return "/v1/events?" in message.url


def ask_for_hint(page):
    with page.expect_response("**/hint") as reply:
        press(page, "Hint")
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
    expect(page.locator("#mines-left")).to_have_text("1 mine")
    cell(page, 0, 2).click()

    expect_status(page, "You won")
    expect_board(page, "001#/0022/001#")
    expect(page.locator("#mines-left")).to_have_text("0 mines")
    assert actions(game) == ["reveal", "flag", "chord"]


def test_a_double_click_on_the_winning_cell_is_no_error(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id)
    cell(page, 1, 3).dblclick()
    expect_status(page, "You won")
    cell(page, 0, 0).click()
    # Wait for one more round trip, so that any error from the click has arrived.
    page.evaluate("url => fetch(url)", f"{service.base_url}/health")
    expect(page.locator("#error")).to_be_empty()


def test_a_game_is_lost_by_keyboard(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    expect_board(page, "****/****/****")
    for key in ["ArrowLeft", "Enter", "ArrowDown", *["ArrowRight"] * 3, "f"]:
        page.keyboard.press(key)
    expect_board(page, "001*/002#/001*")
    for key in ["ArrowUp", "Space"]:
        page.keyboard.press(key)
    expect_status(page, "You lost")
    expect_board(page, "001X/002!/001M")


def test_a_lost_game_takes_back_its_last_click(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    game.do("flag", 2, 3)
    page = visit(game.id)
    cell(page, 0, 3).click()
    press(page, "Take back")
    expect_board(page, "001*/002*/001#")
    cell(page, 1, 3).click()
    expect_status(page, "You won")
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()
    expect(page.locator("#ranking")).to_have_text(re.compile(r"^Not ranked: \w+ \w+"))


@pytest.mark.full_only
def test_no_click_is_offered_back_where_mines_are_hidden(visit, start_api, tmp_path):
    hiding = start_api(f"sqlite:///{tmp_path}/hiding.db", show_mines=False)
    page = visit(hiding.game(LAYOUT).id, api=hiding.base_url)
    cell(page, 0, 3).click()
    expect_status(page, "You lost")
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()


def test_a_second_page_on_a_new_game_sees_moves_arrive(visit, new_page):
    first = visit()
    expect(first.locator("td")).to_have_count(9 * 9)
    first.get_by_label("Size").select_option("intermediate")
    expect(first.locator("td")).to_have_count(16 * 16)
    second = new_page()
    second.goto(first.url)

    cell(second, 2, 5).click(button="right")
    expect(cell(first, 2, 5)).to_have_accessible_name("Row 3, column 6: flagged")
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


@pytest.mark.full_only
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
    expect_status(page, "You won")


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
    expect_status(page, "You won")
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
    press(page, "Resume")
    expect_status(page, "Playing")
    press(page, "Pause")
    expect_status(page, "Paused")


@pytest.mark.full_only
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
    expect_status(page, "Playing")
    page.clock.fast_forward(1_000_000)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^10\d\d\.\d$"))

    paused = game.do("pause")
    expect_status(page, "Paused")
    page.clock.fast_forward(1_000_000)
    shown = float(page.get_by_role("timer").inner_text())
    assert shown == pytest.approx(paused["elapsed_ms"] / 1000, abs=0.06)


@pytest.mark.full_only
def test_a_deleted_game_stops_its_clock_and_cannot_be_joined(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id, lambda page: page.clock.install())
    expect_status(page, "Playing")
    ok(game.delete(), 204)
    expect_status(page, "Deleted")
    stopped_at = page.get_by_role("timer").inner_text()
    page.clock.fast_forward(1_000_000)
    assert page.get_by_role("timer").inner_text() == stopped_at

    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    expect(page.get_by_role("timer")).to_be_hidden()
    press(page, "New game")
    expect(page.locator("td")).to_have_count(9 * 9)


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_when_shown(service, visit):
    # A headless page is always visible, so this script fakes the browser's visibility change.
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
    problem = {"code": "from_a_later_release", "detail": "<b>bold</b>"}

    def refuse(page):
        page.route("**/v1/games", lambda route: route.fulfill(status=422, json=problem))

    expect(visit(before_loading=refuse).get_by_role("alert")).to_have_text(problem["detail"])


@pytest.mark.full_only
def test_the_timer_catches_up_after_the_device_slept(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    # Simulate a computer that sleeps: the date advances, but `performance.now` does not.
    page = visit(game.id, lambda page: page.add_init_script("performance.now = () => 0"))
    expect_status(page, "Playing")
    timer = page.get_by_role("timer")
    behind = float(timer.inner_text())
    page.wait_for_function(
        "behind => Number(document.querySelector('[role=timer]').textContent) > behind + 1.5",
        arg=behind,
    )
    assert game.read()["version"] == 1


@pytest.mark.full_only
def test_a_reload_asks_first_only_while_clicks_are_on_their_way(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.route("**/moves", lambda route: route.abort())
    cell(page, 0, 0).click()
    page.evaluate("location.reload()")
    page.unroute("**/moves")
    expect_board(page, "001*/002*/001*")
    # Wait until the page may be left. The stream may show the click before its reply arrives.
    page.wait_for_function("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    page.reload()
    assert asked == ["beforeunload"]


@pytest.mark.full_only
def test_a_screen_reader_hears_what_each_click_did(service, visit):
    page = visit(service.game("0001/0000/0000/0001").id)
    spoken = page.locator("#spoken[aria-live]")
    expect(page.get_by_role("gridcell").first).to_have_accessible_name("Row 1, column 1: hidden")
    for place, button, words in [
        ((0, 0), "left", "Opened 12 cells. 2 left to open."),
        ((0, 3), "right", "Row 1, column 4: flagged."),
        ((1, 3), "left", "Row 2, column 4: 1. 1 left to open."),
        ((3, 3), "left", "Row 4, column 4: exploded mine."),
    ]:
        cell(page, *place).click(button=button)
        expect(spoken).to_have_text(words)


def test_the_first_flag_is_drawn_while_offline(service, visit):
    page = visit(service.game(LAYOUT).id)
    expect_status(page, "Pick a cell")
    page.context.set_offline(True)
    cell(page, 0, 3).click(button="right")
    expect_board(page, "***#/****/****")
    image = cell(page, 0, 3).evaluate("cell => getComputedStyle(cell, '::after').maskImage")
    assert image.startswith('url("data:image/svg+xml')


@pytest.mark.full_only
def test_a_pause_that_waits_for_the_service_shows_and_takes_no_clicks(service, visit):
    game = service.game(LAYOUT)
    game.do("reveal", 0, 0)
    page = visit(game.id)
    page.route("**/pause", lambda route: route.abort())
    press(page, "Pause")
    expect_status(page, "Pausing…")
    expect(page.locator("#cover")).to_have_text("Pausing…")
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001*/002*/001*")
    page.unroute("**/pause")
    expect_status(page, "Paused")
    expect_no_message(page)
    press(page, "Resume")
    expect_status(page, "Playing")
    assert actions(game) == ["reveal", "pause", "resume"]


@pytest.mark.full_only
def test_a_hint_for_a_cell_that_was_opened_meanwhile_marks_nothing(service, visit):
    game = service.game("000/000/101/000")
    game.do("reveal", 0, 0)
    page = visit(game.id)
    held = []
    page.route("**/hint", lambda route: held.append((route, route.fetch())))
    press(page, "Hint")
    while not held:
        page.wait_for_timeout(20)
    route, reply = held[0]
    game.do("reveal", reply.json()["row"], reply.json()["col"])
    expect_board(page, "000/121/*2*/***")
    route.fulfill(response=reply)
    expect(page.locator("#explanation")).to_contain_text("Ask again")
    expect(page.locator(".hinted, .evidence")).to_have_count(0)


@pytest.mark.full_only
def test_an_error_is_dismissed_by_its_button_or_by_escape(service, visit):
    page = visit(service.game(no_guess=True).id)
    for dismiss in (lambda: press(page, "Dismiss"), lambda: page.keyboard.press("Escape")):
        cell(page, 0, 0).click()
        expect(page.get_by_role("alert")).to_contain_text("start cell")
        dismiss()
        expect_no_message(page)


@pytest.mark.full_only
def test_an_invalid_address_of_the_service_is_reported(browser, example_url):
    # This page throws on purpose, so it cannot come from `new_page`.
    with browser.new_page() as page:
        page.goto(f"{example_url}?api=ftp://127.0.0.1")
        expect(page.get_by_role("alert")).to_contain_text("baseUrl")
