import pytest

from tests.support.arena import LAYING, Arena, lay_board


@pytest.fixture
def arena(club, monkeypatch):
    for name in LAYING:
        monkeypatch.setattr(name, lay_board)
    return Arena(club)
