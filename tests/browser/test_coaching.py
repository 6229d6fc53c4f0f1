"""These tests cover the review and the training in the example page."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    PHONE,
    as_player,
    cell,
    expect_board,
    expect_status,
    marked,
    press,
    puzzle_in,
    stored_token,
)

WALL = "01010/00000/00000"


def next_puzzle(page, service, button):
    """Presses the button, and waits for the puzzle that it leads to."""
    with page.expect_navigation():
        press(page, button)
    expect(page.locator("#question")).to_contain_text("Which")
    return puzzle_in(page, service)


@pytest.mark.full_only
def test_lose_review_practise_and_master_a_theme(service, visit):
    page = visit(service.game(WALL).id)
    cell(page, 2, 2).click()
    expect_board(page, "*****/11211/00000")
    cell(page, 0, 1).click()
    press(page, "Review")

    expect_status(page, "Move 2 of 2: Blunder")
    expect_board(page, "*****/11211/00000")
    expect(page.get_by_text("This loss could have been avoided.")).to_be_visible()
    expect(marked(page, "chosen")).to_have_accessible_name(
        "Row 1, column 2: hidden, the mine that exploded, chosen"
    )
    press(page, "Better")
    expect(marked(page, "hinted")).to_have_accessible_name("Row 1, column 3: hidden, hint")
    expect(marked(page, "evidence")).to_have_text(["1", "2", "1"])
    expect(page.locator("#verdict")).to_contain_text("the 1-2-1 pattern")
    press(page, "Previous")
    expect_status(page, "Move 1 of 2: Forced guess")
    expect_board(page, "*****/*****/*****")
    expect(page.get_by_role("button", name="Practise")).to_be_hidden()
    page.reload()
    expect_status(page, "Move 1 of 2: Forced guess")
    press(page, "Move 2")

    next_puzzle(page, service, "Practise this position")
    expect_status(page, "1-2-1 · 2 mines left")
    expect(marked(page, "right")).to_have_count(0)
    cell(page, 0, 3).click()
    expect_status(page, "Not this time")
    expect(page.locator("#verdict")).to_contain_text("needs a mine")
    expect(marked(page, "right")).to_have_count(3)

    for _ in range(4):
        puzzle = next_puzzle(page, service, "Next puzzle")
        assert puzzle.created["theme"] == "1-2-1"
        safe = puzzle.ask("analysis")["safe"][-1]
        cell(page, safe["row"], safe["col"]).click()
        expect_status(page, "Right!")
    expect(page.locator("#news")).to_have_text("You have mastered 1-2-1!")
    expect(page.get_by_role("button", name="1-2-1 Mastered")).to_be_visible()
    items = service.read("/v1/players/me/training", stored_token(page, service))["items"]
    assert [(each["theme"], each["attempts"]) for each in items if each["attempts"]] == [
        ("1-2-1", 4)
    ]
    assert next_puzzle(page, service, "Next puzzle").created["theme"] == "single"


def test_training_starts_from_the_menu_and_a_flag_is_no_answer(service, visit):
    page = visit(service.game(WALL).id)
    assert next_puzzle(page, service, "Train").created["theme"] == "single"
    puzzle = next_puzzle(page, service, "Reduced patterns")
    page.locator('[data-symbol="#"]').first.click()
    page.locator('[data-symbol="1"]').first.click()
    page.locator('[data-symbol="*"]').first.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("(the dot)")
    row, col = puzzle.read()["answer"].values()
    assert puzzle.created["board"][row][col] == "*"
    expect(page.get_by_role("button", name="Next puzzle")).to_be_focused()
    page.reload()
    expect(marked(page, "chosen")).to_have_count(1)


def test_a_puzzle_with_an_opened_mine_counts_it_as_known(service, new_page, example_url):
    game = service.game("0100/0001/0010", lives=2)
    for point in [(0, 0), (0, 1), (1, 3)]:
        game.do("reveal", *point)
    page = new_page()
    page.goto(f"{example_url}?api={service.base_url}&puzzle={service.puzzle(from_game=game.id).id}")
    expect_board(page, "1X**/****/****")
    expect_status(page, "One number · 2 mines left")
    cell(page, 0, 1).click()
    cell(page, 1, 3).click()
    expect(page.locator("#verdict")).to_contain_text("chance of opening a mine is 25%")


def test_another_players_puzzle_is_only_shown(service, new_page, example_url):
    puzzle = service.puzzle(service.player()["token"], theme="single")
    page = new_page()
    page.goto(f"{example_url}?api={service.base_url}&puzzle={puzzle.id}")
    expect(page.locator("#question")).to_have_text("This is another player's puzzle.")
    cell(page, 0, 0).click()
    assert next_puzzle(page, service, "Next puzzle").id != puzzle.id
    assert puzzle.read()["status"] == "open"


@pytest.mark.full_only
def test_a_mastered_theme_is_left_behind_after_a_reload(service, open_screen):
    player = service.player()
    for _ in range(4):
        puzzle = service.puzzle(player["token"], theme="single")
        puzzle.solve()
    page = open_screen(f"puzzle={puzzle.id}", as_player(service, player))
    assert next_puzzle(page, service, "Next puzzle").created["theme"] == "1-1"


@pytest.mark.full_only
def test_a_fatal_chord_shows_its_mine_and_the_wrong_flag(service, visit):
    game = service.game(WALL)
    for move in [("reveal", 2, 2), ("flag", 0, 2), ("chord", 1, 1)]:
        game.do(*move)
    page = visit(game.id)
    press(page, "Review")
    for words in ("Chorded row 2, column 2 (the dot)", "the chorded number"):
        expect(page.locator("#verdict")).to_contain_text(words)
    expect(marked(page, "hit")).to_have_accessible_name(
        "Row 1, column 2: hidden, the mine that exploded"
    )
    press(page, "Better")
    expect(page.locator("#verdict")).to_contain_text("The flag there is wrong")


@pytest.mark.full_only
def test_on_a_small_phone_the_verdict_stays_in_sight(service, visit):
    page = visit(service.game(WALL).id, **PHONE)
    next_puzzle(page, service, "Train")
    cell(page, 0, 0).tap()
    expect(page.locator("#verdict")).not_to_be_empty()
    expect(page.get_by_role("status")).to_be_in_viewport()
