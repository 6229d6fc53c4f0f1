"""The example in Chromium, on another origin than the service."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import ok

# Revealing the top left corner leaves the last column and both mines shut.
LAYOUT = "0001/0000/0001"


@pytest.fixture
def visit(new_page, example_url, service):
    def open_example(game_id="", before_loading=lambda page: None):
        page = new_page()
        before_loading(page)
        page.goto(f"{example_url}?api={service.base_url}&game={game_id}")
        return page

    return open_example


def cell(page, row, col):
    return page.get_by_role("button", name=f"Row {row}, column {col}:")


def expect_board(page, rows):
    page.wait_for_function(
        """rows => rows === [...document.querySelectorAll("tr")].map(
            line => [...line.querySelectorAll("button")].map(cell => cell.dataset.symbol).join("")
        ).join("/")""",
        arg=rows,
    )


def without_stream(page):
    page.route("**/events", lambda route: route.abort())


def test_a_game_is_won_with_a_reveal_flags_and_a_chord(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    cell(page, 0, 0).click()
    expect_board(page, "001*/002*/001*")
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001#/002*/001*")
    expect(page.locator("#mines-left")).to_have_text("1")
    cell(page, 0, 2).click()

    expect(page.get_by_role("status")).to_have_text("You won")
    expect_board(page, "001#/0022/001#")
    assert [entry["action"] for entry in game.log()] == ["reveal", "flag", "chord"]


def test_a_game_is_lost_by_keyboard_and_a_further_move_shows_the_problem(service, visit):
    game = service.game(LAYOUT)
    page = visit(game.id)
    expect_board(page, "****/****/****")
    page.get_by_role("button", name="expert").focus()
    for key in ["Tab", "Enter", "ArrowDown", *["ArrowRight"] * 3, "f"]:
        page.keyboard.press(key)
    expect_board(page, "001*/002#/001*")
    for key in ["ArrowUp", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("You lost")
    expect_board(page, "001X/002!/001M")

    cell(page, 2, 3).click()
    problem = game.send("reveal", 2, 3).json()
    assert problem["code"] == "game_over"
    expect(page.get_by_role("alert")).to_have_text(problem["detail"])


def test_a_second_page_on_a_new_game_sees_moves_arrive(visit, new_page):
    first = visit()
    expect(first.locator("td")).to_have_count(9 * 9)
    first.get_by_role("button", name="intermediate").click()
    expect(first.locator("td")).to_have_count(16 * 16)
    second = new_page()
    second.goto(first.url)

    cell(second, 2, 5).click(button="right")
    expect(cell(first, 2, 5)).to_have_accessible_name("Row 2, column 5: flagged")
    cell(first, 9, 9).click()
    expect(cell(second, 9, 9)).to_have_attribute("data-symbol", re.compile("[0-8]"))


def test_a_hint_shows_its_evidence_until_the_next_move(service, visit):
    game = service.game("000/000/101/000")
    game.do("reveal", 0, 0)
    page = visit(game.id)
    expect_board(page, "000/121/***/***")
    with page.expect_response("**/hint") as reply:
        page.get_by_role("button", name="Hint").click()
    hint = reply.value.json()

    expect(page.locator("#explanation")).to_have_text(hint["explanation"])
    expect(cell(page, hint["row"], hint["col"])).to_have_class("hinted")
    assert hint["evidence"]
    for number in hint["evidence"]:
        expect(cell(page, **number)).to_have_class("evidence")
    page.keyboard.press("Enter")
    expect_board(page, "000/121/*2*/***")
    expect(page.locator(".hinted, .evidence")).to_have_count(0)


def test_a_late_reply_does_not_undo_a_newer_one(service, visit):
    page = visit(service.game(LAYOUT).id, without_stream)
    held = []
    page.route("**/reveal", lambda route: held.append((route, route.fetch())))
    cell(page, 0, 0).click()
    while not held:
        page.wait_for_timeout(20)
    cell(page, 0, 3).click(button="right")
    expect_board(page, "001#/002*/001*")

    route, older = held[0]
    with page.expect_request_finished():
        route.fulfill(response=older)
    # This failure comes after the late reply and draws no board, so it shows that one was handled.
    page.route("**/hint", lambda route: route.abort())
    page.get_by_role("button", name="Hint").click()
    expect(page.get_by_role("alert")).to_contain_text("No answer")
    expect_board(page, "001#/002*/001*")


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


def test_a_refused_stream_is_opened_again_and_ends_with_its_game(service, visit):
    def refuse_once(page):
        page.route("**/events", lambda route: route.fulfill(status=503), times=1)

    game = service.game(LAYOUT)
    page = visit(game.id, refuse_once)
    page.wait_for_event("response", lambda reply: reply.url.endswith("/events") and reply.ok)
    game.do("flag", 0, 0)
    expect_board(page, "#***/****/****")

    ok(game.delete(), 204)
    expect(page.get_by_role("alert")).to_have_text(service.get(game.path).json()["detail"])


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

    with page.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
        page.evaluate(set_hidden, True)
    game.do("flag", 0, 1)
    page.evaluate(set_hidden, False)
    expect_board(page, "##**/****/****")


def test_markup_in_a_problem_stays_text(visit):
    problem = {"detail": "<b>bold</b>"}

    def refuse(page):
        page.route("**/v1/games", lambda route: route.fulfill(status=422, json=problem))

    expect(visit(before_loading=refuse).get_by_role("alert")).to_have_text(problem["detail"])
