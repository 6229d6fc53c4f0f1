from contextlib import suppress
from types import SimpleNamespace

import pytest

from service.errors import Refusal
from service.settings import Settings
from service.web import rate_limits
from service.web.client_address import client_of
from service.web.rate_limits import RateLimit, RateLimiter
from tests.support.api import ok, refused
from tests.support.server import wait_for


def test_each_allowance_runs_out_alone_and_moves_never_do(start_api, sqlite_url):
    api = start_api(sqlite_url, games_per_minute=2, players_per_minute=1, solver_calls_per_minute=3)
    game, _ = api.game("00100"), api.game()
    api.player()
    game.do("reveal", 0, 0)
    game.do("hint")
    game.do("analysis")
    position = {"board": ["1*"], "mines": 1}
    ok(api.post("/v1/analysis", json=position))
    for response in (
        api.post("/v1/games"),
        api.post("/v1/players"),
        game.send("hint"),
        game.send("analysis"),
        api.post("/v1/analysis", json=position),
        api.get(f"{game.path}/review"),
    ):
        refused(response, 429, "rate_limited")
        assert 1 <= int(response.headers["retry-after"]) <= 60
    for _ in range(10):
        game.do("flag", 0, 2)


def test_a_closed_stream_frees_its_place(start_api, sqlite_url):
    api = start_api(sqlite_url, streams_per_client=1)
    game = api.game()
    with game.events() as events:
        next(events)
        refused(api.get(f"{game.path}/events"), 429, "rate_limited")
    wait_for(lambda: api.head(f"{game.path}/events").status_code == 200)


def test_limits_are_published_and_can_be_turned_off(start_api, sqlite_url):
    assert start_api(sqlite_url).read("/v1/config")["rate_limits"] == {
        "games_per_minute": 6_000,
        "players_per_minute": 120,
        "solver_calls_per_minute": 60_000,
        "streams_per_client": 500,
    }
    api = start_api(sqlite_url, rate_limits=False, games_per_minute=1, streams_per_client=1)
    with api.game().events() as first, api.game().events() as second:
        assert next(first)["id"] != next(second)["id"]


# These addresses only ever appear in a header.
@pytest.mark.parametrize(
    ("proxies", "first", "second", "same_client"),
    [
        ("none", ["192.0.2.1"], ["192.0.2.2"], True),
        ("192.0.2.9", ["192.0.2.1"], ["192.0.2.2"], True),
        ("", ["192.0.2.1"], ["192.0.2.2"], False),
        ("127.0.0.1", ["192.0.2.1"], ["192.0.2.2"], False),
        ("127.0.0.1", ["192.0.2.8, 192.0.2.1"], ["192.0.2.9", "192.0.2.1"], True),
        ("127.0.0.0/8, 192.0.2.9", ["192.0.2.1, 192.0.2.9"], ["192.0.2.2, 192.0.2.9"], False),
        ("127.0.0.1", ["192.0.2.1:5000"], ["::ffff:192.0.2.1"], True),
        ("127.0.0.1", ["[2001:db8::1]:5000"], ["2001:DB8:0::1"], True),
        ("127.0.0.1", ["2001:db8::1"], ["2001:db8::ffff:0:0:2"], True),
        ("127.0.0.1", ["2001:db8::1"], ["2001:db8:0:1::1"], False),
        ("127.0.0.1, 2001:db8::1", ["192.0.2.1, 2001:db8::2"], ["192.0.2.2, 2001:db8::3"], True),
        ("127.0.0.1", ["192.0.2.1, junk"], [], True),
    ],
)
def test_who_counts_as_the_client(start_api, sqlite_url, proxies, first, second, same_client):
    api = start_api(sqlite_url, games_per_minute=1, trusted_proxies=proxies)
    statuses = [
        api.post("/v1/games", headers=[("X-Forwarded-For", hops) for hops in lines]).status_code
        for lines in (first, second)
    ]
    assert statuses == [201, 429 if same_client else 201]


def test_a_peers_ipv6_network_is_one_client_too():
    peers = ["2001:db8::1", "2001:db8::2%eth0", "2001:db8:0:1::1", "::ffff:192.0.2.1"]
    assert [client_of({"client": (peer, 1), "headers": []}, ()) for peer in peers] == [
        "2001:db8::/64",
        "2001:db8::/64",
        "2001:db8:0:1::/64",
        "192.0.2.1",
    ]


def test_a_reservation_takes_what_is_left_and_gives_back_what_it_does_not_use():
    limiter = RateLimiter(Settings(games_per_minute=10))

    def reserve(wanted):
        return limiter.reserve(RateLimit.GAMES, wanted)

    limiter.hit(RateLimit.GAMES)
    with reserve(6) as first, reserve(6) as second:
        assert (first.unused, second.unused) == (6, 3)
        with pytest.raises(Refusal) as refusal, reserve(1):
            pass
        assert refusal.value.code == "rate_limited"
        first.unused -= 4
    with suppress(TimeoutError), reserve(100) as failed:
        failed.unused -= 1
        raise TimeoutError
    with reserve(100) as last:
        assert last.unused == 4
    unlimited = RateLimiter(Settings(games_per_minute=10, rate_limits=False))
    with unlimited.reserve(RateLimit.GAMES, 100) as whole:
        assert whole.unused == 100


def test_a_window_lasts_a_minute_whatever_the_wall_clock_does(monkeypatch):
    now = 100.0
    fake_time = SimpleNamespace(monotonic=lambda: now, time=lambda: 2e9 - 1e6 * now)
    monkeypatch.setattr(rate_limits, "time", fake_time)
    limiter = RateLimiter(Settings(games_per_minute=1))
    limiter.hit(RateLimit.GAMES)
    now += 15
    with pytest.raises(Refusal) as refusal:
        limiter.hit(RateLimit.GAMES)
    assert refusal.value.retry_after_s == 45
    now += 45
    limiter.hit(RateLimit.GAMES)
