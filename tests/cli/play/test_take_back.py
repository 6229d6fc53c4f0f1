"""These tests cover the menu entry that takes back the last loss."""

import re

import pytest

LAYOUT = "01010/00000/00000"
LOSE = "1\n3 3\nf 1 4\n1 2\n"
ENTRY = "6) Take back the last loss"


def offers(output):
    """Returns, for each time that the menu was shown, whether it offered to take back a loss."""
    return [ENTRY in line for line in re.findall(r"4\) Custom size.*Quit\n.*", output)]


@pytest.mark.slow
def test_a_loss_is_taken_back_twice_and_then_won(play):
    output = play(f"{LOSE}6\n1 4\n6\n1 1\n1 3\n1 5\n0\n", LAYOUT, COLUMNS="80")
    for resumed in output.split("Your last move is taken back.")[1:]:
        assert "1 | * * * # * |\n2 | 1 1 2 1 1 |" in resumed.partition("Move>")[0]
    assert (output.count("Boom!"), output.count("You win!")) == (2, 1)
    assert offers(output) == [False, True, True, False]
    assert max(map(len, output.splitlines())) <= 80


@pytest.mark.slow
def test_a_start_that_is_open_already_is_not_opened_again(play, relay):
    # This imitates a random board, whose first reveal becomes the `start` of the next game.
    with_start = {"layout": LAYOUT.split("/"), "start": {"row": 2, "col": 2}}
    first = iter([relay.service.post("/v1/games", json=with_start).json()])
    relay.edits["games"] = lambda game: next(first, game)
    resumed = play("1\n1 2\n6\n").partition("taken back.")[2]
    assert "1 | * * * * * |\n2 | 1 1 2 1 1 |" in resumed
    assert "open" not in resumed


@pytest.mark.slow
def test_taking_back_a_forgiving_game_says_that_it_forgives_no_more(play):
    warning = "From here on, a forced guess can lose."
    assert [warning in play(f"{rule}{LOSE}6\n", LAYOUT) for rule in ("", "g\n")] == [False, True]


def test_a_loss_on_the_first_click_is_taken_back(play):
    assert "You win!" in play("1\n1 1\n6\n1 2\n", "10")


@pytest.mark.parametrize(
    ("then", "is_offered"), [("1\nq", True), ("5\n0", True), ("1\n3 3\nq", False), ("6\nq", False)]
)
def test_the_offer_stands_until_another_game_has_begun(play, then, is_offered):
    assert offers(play(f"{LOSE}{then}\n", LAYOUT))[-1] == is_offered


def test_without_a_loss_the_key_is_refused_as_before(play):
    output = play("6\n1\n3 3\nq\n6\n", LAYOUT)
    assert output.count("Type a number from 0 to 5, or t, l, g.") == 2


def test_a_server_that_hides_mines_gets_no_offer(play, relay, start_api, sqlite_url):
    relay.service = start_api(sqlite_url, show_mines=False)
    assert offers(play(LOSE, LAYOUT)) == [False, False]


@pytest.mark.slow
def test_a_deleted_game_ends_the_offer(play, relay):
    def delete_it(game):
        if game["status"] == "lost":
            relay.service.delete(f"/v1/games/{game['id']}")
        return game

    relay.edits["moves"] = delete_it
    output = play(f"{LOSE}6\n", LAYOUT)
    assert "Choice> \nThe server no longer has this game." in output
    assert offers(output) == [False, True, False]


def test_a_busy_server_keeps_the_offer(play, relay):
    def be_busy(review):
        relay.refuse("games", 503, "unavailable", "Busy.")
        return review

    relay.edits["review"] = be_busy
    output = play(f"{LOSE}6\n", LAYOUT)
    assert "Choice> \nBusy." in output
    assert offers(output) == [False, True, True]
