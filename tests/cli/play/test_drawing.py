import pytest
from click import unstyle

from service.cli.play.drawing import draw_board, draw_odds
from service.features.coach.schemas import Analysis

ODDS = Analysis(
    probabilities=[[None, 0, 1, 0.001, 0.1, 0.5, 0.999]],
    safe=[{"row": 0, "col": 1}],
    mines=[{"row": 0, "col": 2}],
    board=["1******"],
)


def test_odds_are_percentages_that_never_round_to_a_certainty():
    board, _ = draw_odds(["1******"], ODDS, width=33)
    assert "1 |   1   .   M  1% 10% 50% 99% |" in unstyle(board)


def test_odds_are_letters_where_percentages_would_not_fit():
    board, key = draw_odds(["1******"], ODDS, width=32)
    assert "1 | 1 . M a b f j |" in unstyle(board)
    assert "a under 10%" in str(key)


@pytest.mark.parametrize(("cols", "strips"), [(24, 1), (25, 1), (37, 1), (38, 2), (100, 3)])
def test_every_cell_is_drawn_within_80_columns(cols, strips):
    drawn = unstyle(draw_board(["*" * (cols - 1) + "#"] * 16, width=80))
    assert max(map(len, drawn.splitlines())) <= 80
    assert (drawn.count("*"), drawn.count("#")) == (16 * (cols - 1), 16)
    assert drawn.count("16 |") == strips
