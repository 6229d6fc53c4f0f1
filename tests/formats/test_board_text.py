from click import style, unstyle

from service.formats.board_text import board_text

WIDE = ["0123*#*****M"]


def test_by_default_it_counts_from_0_and_leaves_zeros_blank():
    assert board_text(["01#*", "012*"]) == (
        "    0 1 2 3\n"
        "  +---------+\n"
        "0 |   1 # * |\n"
        "1 |   1 2 * |\n"
        "  +---------+\n"
    )  # fmt: skip


def test_the_margin_and_the_cells_grow_with_the_last_number():
    lines = board_text(["*" * 10] * 10, first=1).splitlines()
    assert lines[0] == "      1  2  3  4  5  6  7  8  9 10"
    assert lines[2] == " 1 |  *  *  *  *  *  *  *  *  *  * |"
    assert lines[11] == "10 |  *  *  *  *  *  *  *  *  *  * |"


def test_narrow_cells_have_their_numbers_written_downwards():
    assert board_text(WIDE, first=1, cell_width=1).splitlines()[:4] == [
        "                      1 1 1",
        "    1 2 3 4 5 6 7 8 9 0 1 2",
        "  +-------------------------+",
        "1 |   1 2 3 * # * * * * * M |",
    ]


def test_a_strip_of_columns_keeps_their_numbers():
    assert board_text(WIDE, first=1, cols=range(9, 12)).splitlines()[:3] == [
        "    10 11 12",
        "  +----------+",
        "1 |  *  *  M |",
    ]


def test_colour_takes_no_room():
    coloured = board_text(["1" * 11], cell=lambda _row, _col, symbol: style(symbol, fg="red"))
    assert "\x1b[31m" in coloured
    assert unstyle(coloured) == board_text(["1" * 11])


def test_brackets_enclose_runs_and_take_no_room():
    bracketed = {(0, 0), (0, 1), (0, 3)}
    assert "0 |[1 2]3[4]|" in board_text(["1234"], bracketed=bracketed)
    assert "0 | [1  2] 3 [4]|" in board_text(["1234"], cell_width=2, bracketed=bracketed)
