import pytest

from service.formats.mbf import write_mbf
from tests.engine.boards import game_on, winding


def test_columns_come_before_rows():
    assert write_mbf(game_on("0010/0000/0001")).hex(" ") == "04 03 00 02 02 00 03 02"


@pytest.mark.parametrize(
    "rows",
    [["01"], ["1", "0"], winding(), ["0" + "1" * 99, *["1" * 100] * 99]],
    ids=["one row", "one column", "winding", "the most mines"],
)
def test_every_mine_is_listed_once(rows):
    file = write_mbf(game_on("/".join(rows)))
    mines = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "1"]
    assert (file[0], file[1], int.from_bytes(file[2:4])) == (len(rows[0]), len(rows), len(mines))
    assert list(zip(file[4::2], file[5::2], strict=True)) == mines
