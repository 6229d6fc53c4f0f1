"""PostgreSQL fails under a running service."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from tests.support.api import refused
from tests.support.load import Load
from tests.support.postgres import running_cluster
from tests.support.server import Server, wait_for

pytestmark = pytest.mark.process


@pytest.fixture
def cluster(postgres_programs):
    with running_cluster() as own:
        yield own


@contextmanager
def stopped(cluster):
    cluster.stop_hard()
    yield
    cluster.start()


@contextmanager
def frozen(cluster):
    """Connections stay open and nothing answers, as when a network drops packets."""

    def signal_all(number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    pids = cluster.process_ids()
    signal_all(signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(signal.SIGCONT)


@pytest.mark.parametrize("fault", [stopped, frozen])
def test_requests_get_a_503_in_time_and_the_service_recovers(cluster, fault):
    with Server(cluster.new_database()) as server:
        api = server.api
        game = api.game("00100")
        requests = [
            ("GET", "/health", None),
            ("GET", game.path, None),
            ("POST", "/v1/games", None),
            ("POST", f"{game.path}/flag", {"row": 0, "col": 0}),
        ]

        def send(method, path, body):
            return api.request(method, path, json=body, timeout=5)

        with game.events() as events, Load([server], games=3) as load:
            next(events)
            load.wait_for_moves()
            with fault(cluster), ThreadPoolExecutor(len(requests)) as clients:
                for response in clients.map(send, *zip(*requests, strict=True)):
                    refused(response, 503, "unavailable")
            wait_for(lambda: api.get("/health").status_code == 200)
            load.wait_for_moves()
            version = game.do("flag", 0, 2)["version"]
            assert any(event["version"] == version for event in events)
        assert set(load.statuses) == {200, 503}
        load.check(api)


def test_a_restart_while_idle_fails_no_request(cluster):
    with Server(cluster.new_database()) as server:
        game = server.api.game("00100")
        with stopped(cluster):
            pass
        assert game.do("flag", 0, 0)["version"] == 1
        with stopped(cluster):
            pass
        assert game.read()["version"] == 1


def test_sigterm_ends_in_time_while_the_database_is_frozen(cluster):
    with Server(cluster.new_database()) as server, Load([server]) as load:
        load.wait_for_moves()
        with frozen(cluster):
            wait_for(lambda: load.statuses[503])
            assert server.stop() == 1
