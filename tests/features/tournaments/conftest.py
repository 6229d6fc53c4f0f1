import pytest

from tests.support.api import bearer, ok
from tests.support.club import Club


class Cup:
    """A cup runs tournaments on a `Club`, whose clock and boards the test controls."""

    def __init__(self, club):
        self.club = club
        self.api = club.api
        self.host = club.api.player(name="host")

    def create(self, **fields):
        return self.api.tournament(self.host["token"], **fields)

    def entrant(self, tournament, name=None, *, code=None, **fields):
        """Signs a player up, enters them, and returns their token."""
        token = self.club.join(name, **fields)
        tournament.enter(token, code=code)
        return token

    def win(self, game, ms=1_000):
        game.do("reveal", 0, 0)
        self.club.now += ms
        assert game.do("reveal", 0, 8)["status"] == "won"
        return game

    def lose(self, game):
        game.do("reveal", 0, 0)
        assert game.do("reveal", 0, 4)["status"] == "lost"
        return game

    def win_next(self, tournament, token, *times_ms):
        return [self.win(*tournament.deal(token), ms) for ms in times_ms]

    def id_of(self, token):
        return self.api.read("/v1/players/me", token)["id"]

    def delete_player(self, token):
        ok(self.api.delete("/v1/players/me", headers=bearer(token)), 204)


@pytest.fixture
def cup(club):
    return Cup(club)


@pytest.fixture
def start_cup(start_api, database_url, monkeypatch):
    """Returns a function that makes a `Cup` on a server of its own, with the given settings."""
    return lambda **settings: Cup(Club(start_api(database_url, **settings), monkeypatch))
