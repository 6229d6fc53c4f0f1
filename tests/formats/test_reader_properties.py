"""These tests give the board reader random boards in every form, both intact and damaged."""

import json
import re
from random import Random

import pytest

from service.engine.view import SYMBOLS
from service.formats.board_text import board_text
from service.formats.reader.cells import BoardError
from service.formats.reader.layouts import read_layout
from service.formats.reader.positions import read_position
from service.web.body import MAX_BODY_BYTES
from tests.support.sizes import sized

# Most sides are small, because small boards look most like headers and like each other. Sides
# around 10 are included because cells get wider beyond 10 columns.
SIDES = [1, 2, 2, 3, 3, 4, 5, 5, 9, 10, 11, 16]
AMBIGUOUS = ("size or its row 0", "zeros or padding")


def sizes(random, count):
    yield 100, 100
    for _ in range(count):
        yield random.choice(SIDES), random.choice(SIDES)


def random_rows(random, height, width, symbols):
    return ["".join(random.choices(symbols, k=width)) for _ in range(height)]


def layouts(random, count):
    for height, width in sizes(random, count):
        rows = random_rows(random, height, width, random.choice(["01", "00001"]))
        if set("".join(rows)) == {"0", "1"}:
            yield rows


def positions(random, count):
    for height, width in sizes(random, count):
        yield random_rows(random, height, width, random.choice(["012345678*#", "0011**"]))


def respelt(rows, old, new):
    return [row.translate(str.maketrans(old, new)) for row in rows]


def solved(rows, mine):
    def number(row, col):
        near = rows[max(row - 1, 0) : row + 2]
        return str(sum(each[max(col - 1, 0) : col + 2].count("1") for each in near))

    return [
        "".join(mine if cell == "1" else number(row, col) for col, cell in enumerate(cells))
        for row, cells in enumerate(rows)
    ]


def mbf_hex(rows):
    mines = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "1"]
    head = bytes([len(rows[0]), len(rows)]) + len(mines).to_bytes(2)
    return (head + b"".join(map(bytes, mines))).hex(" ")


def separated(random, rows):
    separator = random.choice([" ", "\u00a0", ",", ", ", ";", "\t"])
    return [separator.join(row) for row in rows]


def full_width(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000})


def keycaps(text):
    return re.sub("[0-9#*]", "\\g<0>\ufe0f\u20e3", text)


def dressed(random, rows):
    """Yields rows without blank cells in each form that both layouts and positions may have."""
    border = f"+{'-' * len(rows[0])}+"
    yield [border, *(f"|{row}|" for row in rows), border]
    yield "\n\n".join(separated(random, rows)).split("\n")
    yield [*rows, "MSG: 50/50"]
    # In these forms, the largest boards would exceed the limit on bytes.
    if len(rows) < 100:
        yield list(map(full_width, separated(random, rows)))
        yield list(map(keycaps, rows))


def sent(random, lines):
    """Returns the lines as a list or as one text, with random changes that must not matter."""
    lines = list(map(random.choice([str, str.lower, str.upper]), lines))
    lines = [""] * random.randrange(3) + lines + [""] * random.randrange(3)
    if random.random() < 0.3:
        return lines
    text = random.choice(["\n", "\r\n"]).join(lines)
    return random.choice(["{}", "\ufeff{}", "```\n{}\n```"]).format(text)


def layout_forms(random, rows):
    height, width, mines = len(rows), len(rows[0]), "".join(rows).count("1")
    drawn = respelt(rows, "01", random.choice(["01", ".*", ".x", "EM", "-#"]))
    grid = solved(rows, random.choice("*#x9"))
    yield [list(map(int, row)) for row in rows]
    yield json.dumps([list(map(int, row)) for row in rows])
    yield [list(row) for row in drawn]
    yield [[-1 if cell == "*" else int(cell) for cell in row] for row in solved(rows, "*")]
    for lines in (
        drawn,
        separated(random, drawn),
        [f"{height} {width}", *drawn],
        [f"{width}x{height}x{mines}", *separated(random, drawn)],
        grid,
        separated(random, grid),
        [mbf_hex(rows)],
        board_text(solved(rows, "#")).splitlines(),
        *dressed(random, drawn),
    ):
        yield sent(random, lines)
    yield respelt(rows, "01", " *")


def position_forms(random, rows):
    """Yields each form of a position, with the mine count that the form states, or None."""
    drawn = respelt(rows, "*#", random.choice(["*#", "HF", "xF"]))
    yield [[int({"*": 10, "#": 11}.get(cell, cell)) for cell in row] for row in rows], None
    yield [list(row) for row in drawn], None
    yield sent(random, drawn), None
    yield sent(random, separated(random, drawn)), None
    yield sent(random, [f"{len(rows[0])}x{len(rows)}x7", *respelt(rows, "*#", "HF")]), 7
    yield sent(random, board_text(rows).splitlines()), None
    for lines in dressed(random, respelt(rows, "*", "U")):
        yield sent(random, lines), None
    if {"0", "*"} <= set("".join(rows)):
        yield sent(random, respelt(drawn, "0", ".")), None
        yield sent(random, respelt(rows, "*", ".")), None


def outcome(read, written):
    try:
        return read(written)
    except BoardError as error:
        return str(error)


@pytest.mark.slow
def test_a_layout_reads_back_from_every_form():
    random = Random(1)
    for rows in layouts(random, sized(30, full=150)):
        for written in layout_forms(random, rows):
            result = outcome(read_layout, written)
            # A narrow board may be refused as ambiguous. In `2 2/* */2 2`, the first line could be
            # a header, although a row like `* *` could not.
            assert result == rows or (len(rows[0]) <= 3 and AMBIGUOUS[0] in result), written


@pytest.mark.slow
def test_a_position_reads_back_from_every_form():
    random = Random(2)
    for rows in positions(random, sized(30, full=150)):
        for written, mines in position_forms(random, rows):
            result = outcome(read_position, written)
            assert result == (rows, mines) or (len(rows[0]) <= 5 and AMBIGUOUS[0] in result), (
                written
            )


def numbered(random, rows):
    """Returns the lines of a board with row and column numbers, in one of the usual styles."""
    first, gap = random.randrange(2), random.choice([" ", " | ", ": "])
    numbers = range(first, first + len(rows[0]))
    tens, units = [str(n // 10 or " ") for n in numbers], [str(n % 10) for n in numbers]
    step, headings = random.choice(
        [(3, [numbers]), (3, [[f"{n:02}" for n in numbers]]), (2, [units]), (2, [tens, units])]
    )

    def line(start, cells):
        return (start.rjust(6) + "".join(str(cell).rjust(step) for cell in cells)).rstrip()

    lines = [line(f"{first + index}{gap}", row) for index, row in enumerate(rows)]
    return [*(line("", heading) for heading in headings), *lines]


def small_boards(random):
    """Yields a function that reads a board, the board's rows, and the same rows in letters."""
    for _ in range(sized(40, full=200)):
        height, width = random.choice(SIDES), random.choice([3, 4, 5, 9, 10, 11, 16, 30])
        rows = ["01".ljust(width, "0"), *random_rows(random, height, width, "0001")]
        random.shuffle(rows)
        yield read_layout, rows, respelt(rows, "01", "EM")
        rows = random_rows(random, height + 1, width, "0012**#")
        yield (lambda written: read_position(written).rows), rows, respelt(rows, "*#", "HF")


def test_titles_and_numbers_do_not_change_a_board():
    random = Random(5)
    for read, rows, drawn in small_boards(random):
        title = random.choice(["Puzzle 3", "第三题", "# Daily board"])
        with_numbers = numbered(random, drawn)
        for lines in (drawn, separated(random, drawn), with_numbers):
            assert outcome(read, sent(random, [title, *lines])) == rows, (title, lines)
        assert outcome(read, sent(random, with_numbers)) == rows, with_numbers


def test_a_damaged_first_row_is_not_taken_for_a_title():
    random = Random(6)
    for read, _, drawn in small_boards(random):
        for top, *rest in (drawn, separated(random, drawn)):
            at = random.randrange(len(top))
            typo = top[:at] + random.choice("wq雷") + top[at + random.randrange(2) :]
            for line in (typo, f"{top} look here", f"Puzzle: {top}"):
                assert isinstance(outcome(read, [line, *rest]), str), [line, *rest]


def test_what_the_first_release_took_means_what_it_meant():
    """The first release accepted rectangles of `01` or of a game's symbols, and read them as is."""
    random = Random(3)
    for rows in layouts(random, sized(200, full=1_000)):
        assert read_layout(rows) == rows
    for height, width in sizes(random, sized(200, full=1_000)):
        rows = random_rows(random, height, width, random.choice([SYMBOLS, "123X", "01"]))
        header = f"{width}X{height - 1}X1"[:width]
        for board in (rows, [header.ljust(width, "0").replace("9", "8"), *rows[1:]]):
            has_hidden = {"*", "?"} & set("".join(board))
            assert read_position(board) == (board if has_hidden else respelt(board, "X", "*"), None)


JUNK = [*'019*#.x \t\n\r,;/|+-[]`"\0\x1b\x85\u2028\u0663é\ufeff', "10", "2 2\n", "w" * 300]
JUNK += [*"\ufe0f\u20e3\u3000\uff11\ufdfa", "\n\n", "MSG:"]
ODD_CELLS = [None, True, 0.5, float("inf"), -2, 10**400, "", "10", [], [[0]], {}, "w" * 300]


def damaged(random, written):
    at = random.randrange(len(written) + 1)
    rest = written[at + random.choice([0, 1, 1, 5, len(written)]) :]
    if isinstance(written, str):
        return written[:at] + random.choice(["", *JUNK]) + rest
    if at < len(written) and isinstance(written[at], str | list) and random.random() < 0.7:
        return [*written[:at], damaged(random, written[at]), *written[at + 1 :]]
    return [*written[:at], random.choice(ODD_CELLS), *rest]


def assert_board_or_short_refusal(written):
    for read, symbols in ((read_layout, "01"), (lambda w: read_position(w).rows, SYMBOLS)):
        result = outcome(read, written)
        if isinstance(result, str):
            assert result.isprintable()
            assert len(result) < 250
        else:
            assert 1 <= len(result) <= 100
            assert 1 <= len(result[0]) <= 100
            assert {len(row) for row in result} == {len(result[0])}
            assert set("".join(result)) <= set(symbols)


@pytest.mark.slow
def test_damaged_text_gives_a_board_or_a_refusal():
    random, count = Random(4), sized(10, full=40)
    forms = [form for rows in layouts(random, count) for form in layout_forms(random, rows)]
    forms += [form for rows in positions(random, count) for form, _ in position_forms(random, rows)]
    for written in forms:
        for _ in range(3):
            written = damaged(random, written)
            assert_board_or_short_refusal(written)


@pytest.mark.timeout(60)
@pytest.mark.parametrize("start", ["", "1", "1 1", "```", "[[0]", "+", "01 01 00 01", "0\n+-+\n0"])
def test_a_long_run_of_anything_does_not_hang(start):
    """A parsing step with quadratic running time would need minutes for these inputs."""
    for unit in [*" \t\n,/-0`]|", "0 ", "00 ", "] ", "\nMSG:"]:
        for length in (63_900, MAX_BODY_BYTES):
            run = start + unit * (length // len(unit))
            assert_board_or_short_refusal(f"{run}]]\n+-+" if "+" in start else f"{run}\n1]]")
