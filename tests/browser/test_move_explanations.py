"""These tests check how a review and an answered puzzle say why a move was good or bad."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import (
    STILL,
    as_player,
    cell,
    expect_no_fault,
    expect_status,
    marked,
    press,
)

pytestmark = pytest.mark.full_only
WALL = "01010/00000/00000"
MARKS = ("chosen", "proof", "hinted", "guessed", "evidence")


def places(cells):
    return sorted([each["row"], each["col"]] for each in cells)


def expect_explained(page, explanation, **marks):
    """Checks the words, and that the board marks exactly the given cells."""
    expect(page.locator("#verdict")).to_contain_text(explanation)
    read = "all => all.map((each) => [each.closest('tr').rowIndex, each.closest('td').cellIndex])"
    assert {mark: marked(page, mark).evaluate_all(read) for mark in MARKS} == {
        mark: places(marks.get(mark, [])) for mark in MARKS
    }


def review(service, open_screen, layout, *reveals, **fields):
    """Plays a lost game, and returns the page of its review and the reviewed moves."""
    game = service.game(layout, **fields)
    for place in reveals:
        game.do("reveal", *place)
    return open_screen(f"review={game.id}", **STILL), service.read(f"{game.path}/review")["moves"]


def test_the_played_move_and_the_better_one_are_never_marked_together(service, open_screen):
    page, [_, move] = review(service, open_screen, WALL, (2, 2), (0, 1))
    best = move["best"]
    expect_explained(page, move["explanation"], chosen=[move], proof=move["evidence"])
    expect_no_fault(page)
    press(page, "Better")
    expect_explained(page, best["explanation"], hinted=[best], evidence=best["evidence"])
    expect(page.locator("#verdict")).not_to_contain_text(move["explanation"])
    expect_no_fault(page)
    press(page, "Previous")
    press(page, "Next")
    expect_explained(page, move["explanation"], chosen=[move], proof=move["evidence"])


def test_a_safe_move_names_its_technique(service, open_screen):
    page, moves = review(service, open_screen, WALL, (2, 2), (0, 2), (0, 1))
    expect(page.locator("#figures")).to_contain_text("Lost")
    press(page, "Previous")
    expect_status(page, "Move 2 of 3: Safe")
    expect_explained(page, "Comparing two numbers proves", chosen=[moves[1]])
    for name in ("Better", "Practise"):
        expect(page.get_by_role("button", name=name)).to_be_hidden()


def test_the_review_keeps_stepping_when_the_browser_refuses_to_change_the_url(service, open_screen):
    page, _ = review(service, open_screen, WALL, (2, 2), (0, 1))
    expect_status(page, "Move 2 of 2: Blunder")
    page.evaluate(
        "() => { history.replaceState = () => { throw new DOMException('', 'SecurityError') } }"
    )
    page.get_by_role("slider").press("ArrowLeft")
    expect_status(page, "Move 1 of 2: Forced guess")


def test_a_poor_guess_shows_both_chances_to_win_and_can_be_practised(service, open_screen):
    page, _ = review(service, open_screen, "01000/10000/00000/00001", (0, 0), (0, 1))
    expect_status(page, "Move 2 of 2: Poor guess")
    sides = page.get_by_role("group", name="Move to explain").get_by_role("button")
    expect(sides).to_have_text(["Played wins 31%", "Better wins 92%"])
    expect_no_fault(page)
    press(page, "Practise")
    expect(page.locator("#question")).to_contain_text("best chance to win")


def test_a_poor_guess_that_makes_no_puzzle_offers_no_practice(service, open_screen):
    layout, reveals = "01000/10000/00000/00001", [(0, 0), (0, 1), (1, 0)]
    page, moves = review(service, open_screen, layout, *reveals, lives=2)
    assert not moves[1]["can_practise"]
    press(page, "Move 2: Poor guess")
    expect_status(page, "Move 2 of 3: Poor guess")
    expect(page.get_by_role("button", name="Practise")).to_be_hidden()


@pytest.mark.parametrize(
    ("mines", "words", "figure"), [(1, "under 1%", "<1%"), (119, "over 99%", ">99%")]
)
def test_an_extreme_risk_is_listed_as_it_is_explained(service, open_screen, mines, words, figure):
    cells = ("1" * mines).ljust(120, "0")
    layout = "/".join(cells[start : start + 12] for start in range(0, 120, 12))
    page, _ = review(service, open_screen, layout, (0, 0))
    expect(page.locator("#verdict")).to_contain_text(f"opening a mine is {words}")
    expect(page.get_by_role("button", name="Move 1:")).to_contain_text(figure)


def test_a_wrong_answer_is_explained_and_joins_the_last_five(service, open_screen):
    player = service.player()
    for is_right in (False, True, False, True, True):
        earlier = service.puzzle(player["token"], theme="1-2-1")
        earlier.solve() if is_right else earlier.fail()
    puzzle = service.puzzle(player["token"], theme="1-2-1")
    board, mines = puzzle.created["board"], puzzle.ask("analysis")["mines"]
    mine = next(each for each in mines if board[each["row"]][each["col"]] == "*")
    page = open_screen(f"puzzle={puzzle.id}", as_player(service, player), **STILL)
    cell(page, **mine).click()
    expect_status(page, "Not this time")

    verdict, advice = (puzzle.read()[name] for name in ("answer_verdict", "advice"))
    expect_explained(page, verdict["explanation"], chosen=[mine], proof=verdict["evidence"])
    expect(page.get_by_role("img", name="Last answers")).to_have_accessible_name(
        "Last answers, oldest first: right, wrong, right, right, wrong"
    )
    symbols = "all => all.map((each) => getComputedStyle(each, '::before').content[1]).join('')"
    assert page.locator(".recent span").evaluate_all(symbols) == "✓✗✓✓✗"
    expect_no_fault(page)
    press(page, "Solution")
    expect_explained(page, advice["explanation"], hinted=[advice], evidence=advice["evidence"])
