"""These tests cover the terminal game's advice after a loss, its training and its languages."""

import re

import pytest
from rich.cells import cell_len

from service.cli.play.terminal import wrap
from service.generator.puzzles import find_exercise
from service.solver.puzzles import Theme
from tests.contract.tour import SAME_PUZZLES

WALL = "01010/00000/00000"
BLUNDER = "1\n3 3\n1 2\n"


def after_the_loss(output):
    return output.partition("Boom!")[2]


def test_a_loss_shows_the_better_move_on_the_board_before_it(play):
    shown = after_the_loss(play(BLUNDER, WALL))
    assert "1 | * * @ * * |\n2 | 1[1 2 1]1 |" in shown
    assert "The better move was row 1, column 3 (@). The numbers along this wall" in shown


def test_a_poor_guess_is_named_and_a_coin_toss_has_no_better_move(play):
    poor = after_the_loss(play("1\n1 1\n1 2\n", "01000/10000/00000/00001"))
    assert "you had to guess, but the risk was 67%" in poor
    assert "The better move was" in poor
    toss = after_the_loss(play("1\n1 1\n1 3\n", "001/000"))
    assert "Bad luck" in toss
    assert "better move" not in toss
    assert "Practise" in poor
    assert "Practise" not in toss


def test_a_safe_cell_is_not_called_better_than_a_coin_toss(play):
    shown = after_the_loss(play("1\n1 4\n1 6\n1 5\n", "110010/100001"))
    assert "playing on could not have avoided that guess" in shown
    assert "better move" not in shown


def test_a_puzzle_with_an_opened_mine_counts_it_as_known(play):
    output = play("l\n2\n1\n1 1\n1 2\n2 4\np\n1 2\n2 4\n0\n", "0100/0001/0010")
    assert "Mines left: 2.\nWhich cell" in output
    assert "Answer> \nRow 1, column 2 is a mine that you have already hit." in output
    assert "Not this time.\nYour cell's chance of a mine is 25%." in output


def test_the_mistake_of_a_loss_is_practised(play):
    output = play(f"{BLUNDER}p\n2 2\n9 9\nwhat\n1 1\np\n1 4\np\nq\n0\n", WALL)
    assert "Theme: 1-2-1. Mines left: 2.\nWhich cell is certain to be safe?" in output
    assert re.findall(r"Answer> \n(.*)", output)[:3] == [
        "Row 2, column 2 is already open.",
        "That is off the board: rows go from 1 to 3, columns from 1 to 5.",
        "Type a row and a column, like 3 4, or q to go back.",
    ]
    assert re.findall("Right!|Not this time", output) == ["Right!", "Not this time"]
    assert "Not this time.\nYour cell is certain to be a mine." in output
    assert output.count("1 | + * @ * + |") == 2


def test_a_blunder_that_makes_no_puzzle_is_not_offered(play):
    far = "/".join(["0" * 12] * 5 + ["010101010101"] * 3)
    shown = after_the_loss(play("1\n1 1\n2 2\n", f"010000000000/110000000000/{far}"))
    assert ("the numbers proved" in shown, "Practise" in shown) == (True, False)


@pytest.mark.slow
def test_a_theme_is_mastered_and_the_path_moves_on(play, monkeypatch):
    monkeypatch.setattr("service.features.puzzles.service.secrets", SAME_PUZZLES)
    row, col = find_exercise(Theme.SINGLE, bytes(32)).solution.advice.point
    output = play("t\nn\n" + f"{row + 1} {col + 1}\n\n" * 4 + "q\n10\nq\n0\n0\n", COLUMNS="80")
    assert output.count("Mastered: One number!") == 1
    assert re.findall(r"Theme: (.*?)\.", output) == ["One number"] * 4 + ["1-1", "The best guess"]
    assert re.search(r" 1\) One number +4 of 4 right, mastered", output)
    assert "n) Train the next theme: 1-1" in output
    assert max(map(len, output.splitlines())) <= 80


def test_a_refused_puzzle_leads_back_to_the_menu(play, relay):
    relay.refuse("puzzles", 503, "unavailable", "The server is busy.")
    assert "The server is busy.\n\n1) Beginner" in play("t\nn\n0\n")


@pytest.mark.parametrize(
    ("variables", "flags", "title"),
    [
        ({"LANG": "zh_CN.UTF-8"}, (), "扫雷"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_TW.Big5"}, (), "扫雷"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, (), "Minesweeper"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, (), "扫雷"),
        ({"LANG": "de_DE@euro"}, (), "Minesweeper"),
        ({}, (), "Minesweeper"),
        ({"LANG": "zh_CN.UTF-8"}, ("--language", "EN"), "Minesweeper"),
        ({}, ("--language", "zh-Hans"), "扫雷"),
    ],
)
def test_the_locale_or_the_flag_chooses_the_language(play, variables, flags, title):
    unset = dict.fromkeys(["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"])
    assert play("0\n", flags=flags, **unset | variables).startswith(f"{title}\n")


def test_an_unknown_language_is_told_the_choices(play):
    assert "give one of en, zh-Hans." in play("", flags=("--language", "klingon"), exit_code=2)


@pytest.mark.slow
def test_in_chinese_no_english_is_left_and_lines_fit(play):
    # The input has the full-width digits and commas of a Chinese keyboard.
    typed = "1\n?\n\uff13，\uff13\nh\no\nc 2 3\nx\n1、2\np\n1 1\nt\n10\n1 1\nq\n0\n5\n5\n4\n0\n0\n"
    output = play(typed, WALL, flags=("--language", "zh"), COLUMNS="80")
    assert "更好的一步是第 1 行第 3 列（@）。这几个连成一线的数字" in output
    assert re.findall("[A-Za-z]{2,}", output) == []
    assert max(map(cell_len, output.splitlines())) <= 80


def test_chinese_wraps_by_columns_and_no_line_starts_with_a_stop():
    assert wrap("所以这一格安全。请看（高亮）的 1-2-1 定式", 14) == [
        "所以这一格安",
        "全。请看（高",
        "亮）的 1-2-1",
        "定式",
    ]
    assert wrap("a well-known abcdefghijklmno", 10) == ["a", "well-known", "abcdefghij", "klmno"]
