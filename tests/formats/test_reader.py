"""These tests give the board reader single cases.

`test_reader_properties.py` gives it random boards, and `test_board_forms.py` tests it over HTTP.
"""

import re

import pytest

from service.formats.board_text import board_text
from service.formats.reader.cells import BoardError
from service.formats.reader.layouts import read_layout
from service.formats.reader.positions import read_position
from tests.formats.test_reader_properties import full_width, keycaps

FRAME = board_text(["01*", "01#"])


def framed(*rows):
    border = f"+{'-' * len(rows[0])}+"
    return "\n".join([border, *(f"|{row}|" for row in rows), border])


@pytest.mark.parametrize(
    ("written", "layout"),
    [
        ("001/000", "001/000"),
        (["001\n", "000\r\n"], "001/000"),
        ("\ufeff0\u00a00\u00a01 \r\r\n0 0 0\t", "001/000"),
        ("```text\n  001\n  000\n```", "001/000"),
        ("```001\n000```", "001/000"),
        ('"0";"0";"1";\n"0";"0";"0";\n;;;', "001/000"),
        ("0.0,0.0,1.0\n0.0,0.0,0.0", "001/000"),
        ("FALSE\tFALSE\tTRUE\nFALSE\tFALSE\tFALSE", "001/000"),
        (",,x\n,,", "001/000"),
        ("\t1\t\n\t\t", "010/000"),
        ("[[0 0 1]\n [0 0 0]]", "001/000"),
        ([[False, False, True], [0.0, 0, "0"]], "001/000"),
        ([[0, 1, -1], [0, 1, 1]], "001/000"),
        ("019\n011", "001/000"),
        ("00*\n000", "001/000"),
        (".1*\n.11", "001/000"),
        ("..#\n\u2026", "001/000"),
        ("3x2x1\n\n--m\n---", "001/000"),
        ("2,3,\n0,0,1\n0,0,0", "001/000"),
        ("2 2\n* .\n. .", "10/00"),
        ("1 1\n0 1", "11/01"),
        ("* *\n* *", "101/101"),
        ("2 3\n   \n * ", "000/010"),
        ("0a 01 00 01\n09 00\n", "0000000001"),
        (board_text(["01#", "011"]), "001/000"),
        (framed("  *", "   "), "001/000"),
        (framed(" * ", "   "), "010/000"),
        (framed(" . . * ", " . . . "), "001/000"),
        (framed("0 0 1", "0 0 0"), "001/000"),
        (framed(" 001 ", " 000 "), "001/000"),
        (framed("   1 # ", "   1 1 "), "001/000"),
        (keycaps("01\N{BOMB}/011"), "001/000"),
        ("0\u20e31\u20e3\N{BOMB}\ufe0f/0\u20e31\u20e31\u20e3", "001/000"),
        (full_width("001/000"), "001/000"),
        (full_width("[[0,0,1],[0,0,0]]"), "001/000"),
        ([full_width("  *"), full_width("   ")], "001/000"),
        ([[0, keycaps("0"), full_width("1")], [0, 0, 0]], "001/000"),
        ("\u3002\u3002*/\u3002\u3002\u3002", "001/000"),
        ("0,0,1\n\n0,0,0", "001/000"),
        ("001\r\n \r\n000", "001/000"),
        ("3 3\n001\n\n000\n000", "001/000/000"),
        ("* *\n   \n* *", "101/000/101"),
        ("  *\n   \n\nMSG:one\nmsg: two", "001/000"),
        ("Puzzle 3\n0,0,1\n0,0,0", "001/000"),
        ("\ufeff第三题,,\r\n,,\r\n0,0,1\r\n0,0,0\r\n", "001/000"),
        ("Puzzle 3\nTRUE,FALSE\nFALSE,FALSE", "10/00"),
        ("Puzzle 3\n[[0,0,1],[0,0,0]]", "001/000"),
        ("0,0,1\n\n0,0,0\n0,0,0", "001/000/000"),
        ("0,0,1\n   \n0,0,0\n0,0,0", "001/000/000"),
        ("1;1\n0;1\n\n\n1;0", "11/01/10"),
        ("0,1\n0,0\n\n1,0\n0,0\n0,0", "01/00/10/00/00"),
        ("  1 2 3\n1 . . *\n2 . . .", "001/000"),
        ("   00 01 02 03\n00  .  .  .  *", "0001"),
    ],
)
def test_layouts(written, layout):
    assert "/".join(read_layout(written)) == layout


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("", "Row 0 is empty."),
        ("001\n00", "Row 1 has 2 cells, but row 0 has 3."),
        (" * \n  ", "Row 1 has 2 cells, but row 0 has 3."),
        ("001\n000\n\n010\n000", "Row 2 is empty. It could be a lost row, or the start of"),
        ("*  \n\n  *", "could be a row of blank cells"),
        ("1*1\n\n111\n\n   ", "could be a row of blank cells"),
        (",,x\n\nx,,", "could be a row of blank cells"),
        ("0,0,1\n,,\n0,0,0", "Row 1 is empty."),
        ("0,1\n0,0\n\n1,0\n0,0", "the start of another board"),
        ("001\n\n000\n000", "Row 1 is empty."),
        (",,x\n\nx,,\nx,,", "could be a row of blank cells"),
        ("EEWE\nEMEE", "a title or a row"),
        ("EEWEE\nEMEE", "a title or a row"),
        ("EWWMEE\nEMEE", "a title or a row"),
        ("*雷  \n ** ", "a title or a row"),
        ("TRUE,FLASE\nTRUE,FALSE", "a title or a row"),
        ("TRUE,FAL SE\nTRUE,FALSE", "a title or a row"),
        ("0,mine,0\n0,0,1", "a title or a row"),
        ("#DIV/0!,0,1\n0,1,0\n0,0,0", "a title or a row"),
        ("#REF!;#REF!;1\n0;1;0\n0;0;0", "a title or a row"),
        ("NaN,0,1\n0,0,0", "The words above the board were skipped as a title."),
        ("row,left,right\n0,0,1\n1,0,0", "a title or a row"),
        ("Puzzle 3,,\n,,\n,,x", "below the title could be a row"),
        ("Puzzle 3\n0,1\n0,0\nPuzzle 4\n1,0\n0,0", "Row 2 has"),
        ("Puzzle 3", "Row 0 has"),
        ("A long story\n" * 170 + "001", "A title has at most 2,000 characters."),
        ("001\n\n0q0", "Row 1 has `q` at col 1."),
        (framed("   * ", "     "), "could be cells or lie between cells"),
        (framed("  *", "  "), "Row 1 does not line up"),
        (framed("0|1", "0|0"), "Row 0 must be its cells between two `|`."),
        ("2 mines\n" + framed("  *", "   "), "mine count is 2"),
        ("01U\n01F", "Row 0 has `U` at col 2, a hidden cell."),
        (keycaps("001/0q0"), "Row 1 has `q` at col 1."),
        ("001/00\u00b9", "Row 1 has `\u00b9` at col 2."),
        ("001/00\u2460", "Row 1 has `\u2460` at col 2."),
        ("..*/..x\u20e3", "Row 1 has U+20E3 at col 3."),
        ("001/0\u03010", "Row 1 has U+0301 at col 1."),
        ("001/0\u31640", "Row 1 has U+3164 at col 1."),
        ("001/0\u28000", "Row 1 has U+2800 at col 1."),
        ("001/000" + "\ufe0f" * 22_000, "at most 64,000 bytes."),
        ("001\n0q0", "Row 1 has `q` at col 1."),
        ("001\n0é0", "Row 1 has `é` at col 1."),
        ("001\n0\x1b0", "Row 1 has U+001B at col 1."),
        ("001\n0\u202e0", "Row 1 has U+202E at col 1."),
        ("0,1\n0," + "w" * 500, "Row 1 has a long word that starts `wwwwwwww` at col 1."),
        ("001\n0,0\n000", "Row 1 has `,` at col 1."),
        ("001 000", "Row 0 has `001` at col 0. That is several cells."),
        ("0,,1\n0,0,0", "Row 0 has a blank at col 1."),
        ([[0, 1], [0, None]], "Row 1 has `null` at col 1."),
        ([[0, 1], [0, [1]]], "Row 1 has an array at col 1."),
        ([[0, 0.5]], "Row 0 has `0.5` at col 1."),
        (["01", [0, 1]], "Row 1 is not a string."),
        ("002\n001", "Row 0 has `2` at col 2, but no cell is a mine"),
        ("01.\n01.", "Row 0 has `.` at col 2, and `0` comes before it."),
        ("01*\n01#", "Row 1 has `#` at col 2, and `*` comes before it."),
        ("*10\n120", "Row 1 has `2` at col 1, but that cell touches 1 mine."),
        ("*1.\n...", "Row 1 has `.` at col 0, but that cell touches 1 mine."),
        ("01H\n01F", "Row 0 has `H` at col 2, a hidden cell."),
        ("3 4\n*...\n....", "it says 3 by 4, above 2 rows of 4 cells."),
        ("3x2x2\n001\n000", "mine count is 2, but the rows have 1."),
        ("2 2\n* *\n2 2", "size or its row 0"),
        (" 1*1\n 111", "zeros or padding"),
        ("...", "at least one mine"),
        ("03 02 00 02 02 00", "MBF with 2 mines has 8 bytes, and this has 6."),
        ("03 02 00 01 00 02", "off the board, at row 2, col 0."),
        ("03 02 00 02 02 00 02 00", "row 0, col 2 twice."),
        ("ff 02 00 01 02 00", "255 by 2"),
        ("03 02 00 01 0g 00", "`0g` where two hex digits belong."),
        ("01\n" * 101, "at most 100 rows."),
        ("0 " * 100 + "1", "Row 0 has more than 100 cells."),
        ("01\n" + "0" * 1_001, "Line 2 is too long"),
        ("0" * 64_001, "at most 64,000 bytes."),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refused_layout_names_the_cause(written, cause):
    with pytest.raises(BoardError, match=re.escape(cause)):
        read_layout(written)


@pytest.mark.parametrize(
    ("written", "board", "mines"),
    [
        ("5x2x1\n001HH\n001HH", "001**/001**", 1),
        (["5X2X1", "001HH", "001HH"], "001**/001**", 1),
        (["5X2X1", "001**", "001**"], "5X2X1/001**/001**", None),
        ("1x1\n111", "1*1/111", None),
        ("1 2 1\n* * *", "121/***", None),
        ("10 10\n1 11", "**/1#", None),
        ("01.\n01#", "01*/01#", None),
        ("--1?\n--1?", "001?/001?", None),
        (" 1*\n11*", "01*/11*", None),
        (",1,x\n,1,x", "01*/01*", None),
        ("  01*  \n  01*", "01*/01*", None),
        (f"Playing, 3x2 with 1 mine.\n\n{FRAME}", "01*/01#", 1),
        (f"mines: 2, flags: 1\n{FRAME}", "01*/01#", 2),
        (f"7 mines left\n{FRAME}* hidden, # flag, 1 to 8 mines around, M a mine", "01*/01#", None),
        (board_text(["0" * 11 + "1*"], first=1, cell_width=1), "0" * 11 + "1*", None),
        ([[0, 1, 15], [0, 1, 14]], "01*/01*", None),
        ("[[0,1,15],[0,1,14]]", "01*/01*", None),
        ("16 2\n10 10", "*2/**", None),
        ("16 2" + "\n1 *" * 16, "/".join(["1*"] * 16), None),
        (" 1*/", "1*", None),
        ("01U/01u", "01*/01*", None),
        ("5x2x1/001UU/001UU", "001**/001**", 1),
        ("3x2x1/01H/01H/MSG:toss", "01*/01*", 1),
        (f"{FRAME}MSG: 1 mine", "01*/01#", 1),
        (framed(" 1*", " 1*"), "01*/01*", None),
        ("1 mine\n" + framed("   1 * ", "   1 # "), "01*/01#", 1),
        (keycaps("01*/01#"), "01*/01#", None),
        (full_width("3x2x1/0,1,H/0,1,F"), "01*/01#", 1),
        ("\u30001*\n\u30001*", "1*/1*", None),
        (f"{full_width('7')} mines\n{FRAME}", "01*/01#", None),
        ("01*\n\n01*", "01*/01*", None),
        ("1 2\n\n1 *", "1*", None),
        ("Puzzle 3\n01*\n01*", "01*/01*", None),
        (["第三题", "01*", "01*"], "01*/01*", None),
        ("第3题/01*/01*", "01*/01*", None),
        ("Puzzle 12\n01*/01*", "01*/01*", None),
        ("# Puzzle 3\r\n\r\nFind a safe cell.\r\n```text\r\n01*\r\n01*\r\n```", "01*/01*", None),
        ("```\n**Puzzle 3**\n0 1 *\n0 1 *\n```", "01*/01*", None),
        ("Beginner 9x9, 10 mines\n01**\n01**", "01**/01**", None),
        ("Задача 3\n3x2x1\n01H\n01H", "01*/01*", 1),
        ("HUE\n111", "***/111", None),
        (full_width("HUE/111"), "***/111", None),
        ("  0 1 2\n0 0 1 .\n1 1 2 .\n2 . . .", "01*/12*/***", None),
        (["Puzzle 3", "  1 2 3", "1 0 1 .", "2 1 2 .", "3 . . ."], "01*/12*/***", None),
        ("  | 0 1 2\n--+------\n0 |   1 *\n1 |   1 *", "01*/01*", None),
        ("   123\n1: 01*\n2: 01*", "01*/01*", None),
        ("\t0\t1\t2\n0\t0\t1\t*", "01*", None),
        ("   1 2 3 4 5 6 7 8 91011\n 1 0 0 0 0 0 0 0 0 0 1 *", "0000000001*", None),
        ("0 1 2\n0 1 *\n1 2 *", "012/01*/12*", None),
        ("  0 1 2\n0 1 *\n1 2 *", "012/01*/12*", None),
    ],
)
def test_positions(written, board, mines):
    assert read_position(written) == (board.split("/"), mines)


@pytest.mark.parametrize(
    ("written", "board"),
    [
        (["X1*", "11#"], "X1*/11#"),
        ("X1?/M!#", "X1?/M!#"),
        ("X 1 *\n1 1 *", "X1*/11*"),
        ([["X", 1, "*"], [1, 1, "*"]], "X1*/11*"),
        ("3x2x1\nX1*\n11*", "X1*/11*"),
        (board_text(["X10", "110", "***"]), "X10/110/***"),
        (full_width("X1*/11*"), "X1*/11*"),
        # If a board has no other symbol for a hidden cell, `X` means a hidden cell.
        (["X1X", "11#"], "*1*/11#"),
        ("X1X/11#", "*1*/11#"),
        ("X1./X1.", "*10/*10"),
        # Each of these boards has a symbol that the service never writes.
        ("x1*/11*", "*1*/11*"),
        ("X1*/11x", "*1*/11*"),
        ("X1*/11m", "*1*/11M"),
        ("X1*/11H", "*1*/11*"),
        ("X1*/11F", "*1*/11#"),
        ("X1./11./***", "*10/110/***"),
        ([["X", 1, "*"], [1, 1, 10]], "*1*/11*"),
    ],
)
def test_an_x_is_an_opened_mine_only_among_a_games_own_symbols(written, board):
    assert read_position(written).rows == board.split("/")


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01.\n01*", "Row 0 has `.` at col 2, which could be either"),
        ("..1#\n..1#", "Row 0 has `.` at col 0, which could be either"),
        (".1-\n.1*", "could be either"),
        ("2 3 2\n* * *\n* * *", "size or its row 0"),
        (" 1*\n 1*", "zeros or padding"),
        ("5x3x1\n001HH\n001HH", "it says 5 by 3, above 2 rows of 5 cells."),
        ([[1, "", "*"]], "Row 0 has a blank at col 1, next to an unopened cell."),
        ([[0, True]], "Row 0 has `true` at col 1."),
        ([[0, 12]], "Row 0 has `12` at col 1."),
        (FRAME * 2, "one whole frame"),
        (FRAME[: FRAME.rindex("|") + 1], "one whole frame"),
        (FRAME.partition("\n")[2], "column numbers"),
        (FRAME.replace("1 |", "2 |"), "Row 1 is numbered 2."),
        (FRAME.replace("|   1 #", "| 1 #"), "Row 1 does not line up"),
        (f"1 mine\n{FRAME}2 mines", "several counts"),
        ("16 2" + "\n1 15" * 16, "size or its row 0"),
        ("2 2\n\n1 *\n\n1 *", "size or its row 0"),
        (" 1*\n\n 1*", "could be a row of blank cells"),
        ("01H/MSG:toss/01H", "Row 1 has `S` at col 1."),
        ("Puzzle 3: 01*\n01*", "a title or a row"),
        ("0 1 * <- this row\n0 1 *", "a title or a row"),
        ("01 note **\n01**", "a title or a row"),
        ("01雷\n01*", "a title or a row"),
        ("row 0 1 2\n0 0 1 *\n1 0 1 *", "a title or a row"),
        ("Puzzle\n---\n121\n***", "below the title could be a row"),
        ("0,1,*\n\n0,1,*\n0,1,*", "Row 1 is empty."),
        ("0 1 2\n0 0 1 *\n1 1 2 *", "Row 1 has 4 cells, but row 0 has 3."),
        ("  0 1 2\n0 0 1 *\n2 1 2 *", "Row 1 must start with its number, 1."),
        ("  0 1 2\n0 0 1 *\n1 1 2 * *", "Row 1 does not line up"),
        ("  0 1 2\n0 0 1 *\n1 1 2", "Row 1 has a blank at col 2"),
        ("\t1\t2\n1\t2\t*", "the numbers of the columns and rows"),
        (framed(" 1*1 ", " 111 "), "could be cells or lie between cells"),
        (framed("\u30001*1\u3000", "\u3000111\u3000"), "could be cells or lie between cells"),
    ],
)
def test_a_refused_position_names_the_cause(written, cause):
    with pytest.raises(BoardError, match=re.escape(cause)):
        read_position(written)
