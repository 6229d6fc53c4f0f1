"""These tests check that the `departures` benchmark still fits the code that it patches."""

import pytest

from tests.benchmarks.departures import DEPARTURES, command_without
from tests.support.server import Server

pytestmark = [pytest.mark.process, pytest.mark.full_only]


@pytest.mark.parametrize("name", DEPARTURES)
def test_a_server_without_a_departure_saves_moves(sqlite_url, name):
    with Server(sqlite_url, command=command_without(name)) as server:
        game = server.api.game(preset="expert", seed=1)
        game.do("reveal", 0, 0)
        assert [entry["action"] for entry in game.log()] == ["reveal"]
