import csv
import io

import pytest

from service.features.tournaments.standings import wilson_interval
from service.settings import Settings
from tests.support.api import ok
from tests.support.club import ONE_CLICK

WINNING_MOVES = [("reveal", 0, 0), ("reveal", 0, 8)]


def test_more_wins_rank_first_then_the_lower_time_then_the_earlier_entry(cup):
    tournament = cup.create(boards=5, counted=2)
    times = {
        "idle": [],
        "one fast win": [10],
        "many wins": [900, 500, 800, 400],
        "early": [300, 400],
        "late": [400, 300],
    }
    tokens = {name: cup.entrant(tournament, name) for name in times}
    for name in reversed(times):
        cup.win_next(tournament, tokens[name], *times[name])
    assert tournament.table("rank", "name", "won", "time_ms") == [
        (1, "early", 2, 700),
        (2, "late", 2, 700),
        (3, "many wins", 4, 900),
        (4, "one fast win", 1, 10),
        (5, "idle", 0, 0),
    ]


def test_pages_hold_every_entrant_once_and_me_is_on_each(cup):
    tournament = cup.create()
    tokens = [cup.entrant(tournament, f"player {number}") for number in range(5)]
    cup.win_next(tournament, tokens[3], 100)
    whole = tournament.standings()
    assert [each["name"][-1] for each in whole["items"]] == list("30124")
    assert (whole["total"], whole["me"], whole["next_cursor"]) == (5, None, None)
    for limit in (1, 2, 5):
        assert cup.api.all_pages(f"{tournament.path}/standings", limit=limit) == whole["items"]
    page = tournament.standings(tokens[4], limit=2)
    assert (page["total"], page["me"]) == (5, whole["items"][4])
    assert tournament.standings(tokens[3], cursor=page["next_cursor"])["me"]["rank"] == 1
    assert tournament.standings(cup.host["token"])["me"] is None


def test_the_win_rate_counts_every_dealt_board_and_an_earned_win_stays(cup):
    tournament = cup.create()
    won, lost, deleted, *_ = tournament.deal(cup.entrant(tournament), 10)
    for game in (cup.win(won, 250), cup.lose(lost), deleted):
        ok(game.delete(), 204)
    assert tournament.table("dealt", "finished", "won", "win_rate", "time_ms") == [
        (10, 3, 1, 0.1, 250)
    ]
    [bounds] = tournament.table("win_rate_low", "win_rate_high")
    assert bounds == pytest.approx((0.0179, 0.4042), abs=5e-5)


# These are the examples of the score method in Newcombe, "Two-sided confidence intervals for the
# single proportion", Statistics in Medicine 17 (1998).
@pytest.mark.parametrize(
    ("won", "dealt", "bounds"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_the_bounds_are_the_published_wilson_intervals(won, dealt, bounds):
    assert wilson_interval(won, dealt) == pytest.approx(bounds, abs=5e-5)


def test_the_bounds_reach_exactly_0_and_1_at_the_extremes():
    for dealt in range(1, 10_001):
        assert (wilson_interval(0, dealt)[0], wilson_interval(dealt, dealt)[1]) == (0, 1)


@pytest.mark.parametrize("bot", [False, True])
def test_only_a_bots_batches_count(cup, bot):
    tournament = cup.create(bots=True)
    token = cup.entrant(tournament, bot=bot)
    alone, *together = tournament.deal(token, 3)
    assert ok(alone.batch(*WINNING_MOVES))["status"] == "won"
    played = ok(cup.api.bulk(*((game.id, WINNING_MOVES) for game in together), token=token))
    assert [each["game"]["status"] for each in played["items"]] == ["won", "won"]
    assert tournament.table("finished", "won") == [(3, 3 if bot else 0)]


def test_one_bulk_request_counts_in_each_of_its_tournaments(cup):
    tournaments, token = [cup.create(bots=True, counted=2) for _ in "ab"], cup.club.join(bot=True)
    for tournament in tournaments:
        tournament.enter(token)
    games = [game for tournament in tournaments for game in tournament.deal(token, 3)]
    for game in games:
        game.do("reveal", 0, 0)
        cup.club.now += 100
    ok(cup.api.bulk(*((game.id, WINNING_MOVES) for game in games), token=token))
    assert [each.table("won", "time_ms") for each in tournaments] == [[(3, 900)], [(3, 300)]]


def test_an_early_foul_is_remembered_until_the_win(cup):
    tournament = cup.create()
    batched, rewound = tournament.deal(cup.entrant(tournament), 2)
    ok(batched.batch(("reveal", 0, 0)))
    cup.win(batched)
    rewound.do("reveal", 0, 0)
    cup.club.now -= 2_000
    rewound.do("flag", 0, 4)
    cup.win(rewound, 5_000)
    assert tournament.table("finished", "won", "time_ms") == [(2, 0, 0)]


@pytest.mark.sqlite_only
def test_the_default_speed_limit_spares_bots_and_a_lucky_click(start_cup):
    cup = start_cup(max_human_speed=Settings().max_human_speed)
    tournament = cup.create(bots=True)
    # The board's 3BV is 2, so a person needs 134 ms at 15 a second.
    for name, ms in {"too fast": 133, "fast": 134, "bot": 1}.items():
        cup.win_next(tournament, cup.entrant(tournament, name, bot=name == "bot"), ms)
    cup.club.board = ONE_CLICK
    [lucky] = tournament.deal(cup.entrant(tournament, "lucky"))
    assert lucky.do("reveal", 0, 8)["status"] == "won"
    assert tournament.table("name", "won", "time_ms") == [
        ("lucky", 1, 0),
        ("bot", 1, 1),
        ("fast", 1, 134),
        ("too fast", 0, 0),
    ]


def test_a_banned_player_is_left_out_until_the_ban_is_lifted(cup):
    tournament, ada = cup.create(), cup.api.player(name="Ada")
    tournament.enter(ada["token"])
    cup.entrant(tournament, "Bob")
    cup.win_next(tournament, ada["token"], 100)
    before = tournament.standings(ada["token"])
    cup.api.moderate(ada, banned=True)
    page = tournament.standings(ada["token"])
    assert (page["total"], page["me"], tournament.read()["entrants"]) == (1, None, 1)
    assert tournament.table("rank", "name") == [(1, "Bob")]
    assert "Ada" not in cup.api.get(f"{tournament.path}/standings.csv").text
    cup.api.moderate(ada, banned=False)
    assert tournament.standings(ada["token"]) == before


def test_the_csv_has_all_the_standings_with_their_fields_as_its_header(cup):
    tournament = cup.create(bots=True)

    def download():
        response = cup.api.get(f"{tournament.path}/standings.csv")
        assert response.headers["content-type"] == "text/csv; charset=utf-8"
        assert response.headers["content-disposition"] == 'attachment; filename="standings.csv"'
        return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))

    [header] = download()
    cup.win_next(tournament, cup.entrant(tournament, "张伟"), 1_234)
    cup.entrant(tournament, "=1+1", bot=True)
    # With these guests, the standings are longer than a default page.
    for _ in range(19):
        cup.entrant(tournament)
    _, *rows = download()
    standings = tournament.standings(limit=100)["items"]
    assert header == list(standings[0])
    assert [row.pop(1).removeprefix("'") for row in rows] == [s["player_id"] for s in standings]
    low = str(standings[0]["win_rate_low"])
    assert rows[:3] == [
        ["1", "张伟", "false", "1", "1", "1", "1.0", low, "1.0", "1234"],
        ["2", "'=1+1", "true", "0", "0", "0", "", "", "", "0"],
        ["3", "", "false", "0", "0", "0", "", "", "", "0"],
    ]
